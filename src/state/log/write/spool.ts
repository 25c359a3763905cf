// Keeps events while the database cannot be written.

import { randomUUID } from 'node:crypto';
import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '../../../base/atomic-write.js';
import type { AuditEvent } from '../../../core/model/event.js';
import { NO_SESSION } from '../derived.js';
import { spoolPathOf } from '../files.js';
import type { LogKey } from '../head.js';
import { gapEvent, markedGaps } from './gaps.js';

/** So that no single hook pays for a long outage. */
const FILES_PER_APPEND = 200;

/** Signed, or anyone who can write a file could have events chained. */
export function spool(logPath: string, key: LogKey, events: readonly AuditEvent[]): void {
  const path = join(spoolPathOf(logPath), `${process.hrtime.bigint().toString().padStart(20, '0')}-${randomUUID()}`);
  const text = JSON.stringify(events);
  mkdirSync(spoolPathOf(logPath), { recursive: true, mode: 0o700 });
  writeAtomically(`${path}.v1`, key.sign('spool', text) + text, { flush: 'nothing' });
}

export interface Backlog {
  readonly events: readonly AuditEvent[];
  /** To delete once the events are safely stored. */
  readonly files: readonly string[];
}

/** `session` is the one that learns of a gap that names none. Call it under the write lock. */
export function readBacklog(logPath: string, key: LogKey, session = NO_SESSION): Backlog {
  const events: AuditEvent[] = [];
  const files: string[] = [];
  const folder = spoolPathOf(logPath);
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.v1')) : [];
  for (const path of names
    .sort()
    .slice(0, FILES_PER_APPEND)
    .map((name) => join(folder, name))) {
    const content = readFileSync(path, 'utf8');
    if (content.startsWith(key.sign('spool', content.slice(64)))) events.push(...JSON.parse(content.slice(64)));
    else events.push(gapEvent(session, lstatSync(path).mtime.toISOString()));
    files.push(path);
  }

  const marked = markedGaps(logPath, session);
  if (marked) {
    events.push(...marked.events);
    files.push(marked.file);
  }
  return { events, files };
}
