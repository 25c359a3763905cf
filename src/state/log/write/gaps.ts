// Remembers that events were lost. The marker is outside the state folder, which may be full or read-only.
import {
  closeSync,
  constants,
  existsSync,
  fstatSync,
  lstatSync,
  openSync,
  readFileSync,
  type Stats,
  writeSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sha256 } from '../../../base/hash.js';
import type { AuditEvent } from '../../../core/model/event.js';
import { prepareEvent } from '../prepare.js';

const markerOf = (logPath: string): string => join(tmpdir(), `curfew-gap-v1-${sha256(logPath).slice(0, 16)}`);

/** Other users can put anything in the temp folder. */
const isOwnFile = (stats: Stats): boolean => stats.isFile() && stats.uid === process.getuid?.();

export const gapEvent = (session: string, since: string): AuditEvent =>
  prepareEvent({ id: `gap-${sha256(session + since)}`, kind: 'gap', session, since });

/** On a full disk only the empty file may get made, which is enough to record that there was a gap. */
export function markGap(logPath: string, session = ''): void {
  const { O_WRONLY, O_CREAT, O_APPEND, O_NOFOLLOW, O_NONBLOCK } = constants;
  let file: number | undefined;
  try {
    file = openSync(markerOf(logPath), O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_NONBLOCK, 0o600);
    if (isOwnFile(fstatSync(file))) writeSync(file, `${new Date().toISOString()} ${session.slice(0, 400)}\n`);
  } catch {
    // There is nowhere left to write. The user is told all the same.
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

/** One event for each session that lost any, so that none of their reports looks complete. */
export function markedGaps(
  logPath: string,
  fallbackSession: string,
): { events: AuditEvent[]; file: string } | undefined {
  const file = markerOf(logPath);
  const stats = existsSync(file) ? lstatSync(file) : undefined;
  if (!stats || !isOwnFile(stats)) return undefined;
  const lines = [...readFileSync(file, 'utf8').matchAll(/^(\S{24}) (.*)\n/gm)];
  const firstLoss = new Map(lines.reverse().map(([, since = '', session = '']) => [session, since]));
  if (firstLoss.size === 0) firstLoss.set(fallbackSession, stats.mtime.toISOString());
  return { events: [...firstLoss].map(([session, since]) => gapEvent(session, since)), file };
}
