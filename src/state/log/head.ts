// The key, and the keyed note of the log's last event. Both live outside the database.

import { createHmac, randomBytes } from 'node:crypto';
import { closeSync, constants, existsSync, openSync, renameSync, writeSync } from 'node:fs';
import { asideName, writeAtomically } from '../../base/atomic-write.js';
import type { Fields } from '../../base/fields.js';
import { readStateFile, stateFileText, writeStateFile } from '../../base/state-file.js';
import type { Mark } from './chain.js';
import { headPathOf, keyPathOf } from './files.js';

/** One fixed-size write within a sector: neither a kill nor a power cut can tear it. */
const HEAD_BYTES = 256;
const DURABLY = { flush: 'content and name' } as const;

export class LogKey {
  constructor(private readonly secret: string) {}

  static random(): LogKey {
    return new LogKey(randomBytes(32).toString('hex'));
  }

  static read(logPath: string): LogKey | undefined {
    const secret = readStateFile<Fields>(keyPathOf(logPath))?.secret;
    return typeof secret === 'string' ? new LogKey(secret) : undefined;
  }

  /** Names the log to sinks, and tells nothing about the key. */
  get logId(): string {
    return this.sign('id', '').slice(0, 32);
  }

  /** A fingerprint that is still equal for equal calls, but confirms no guess at a redacted secret. */
  conceal(fingerprint: string): string {
    return this.sign('fingerprint', fingerprint).slice(0, 32);
  }

  /** A file that is in the way is a damaged key, which someone may yet repair. */
  save(logPath: string): void {
    const path = keyPathOf(logPath);
    if (existsSync(path)) renameSync(path, asideName(path));
    writeStateFile(path, { secret: this.secret }, DURABLY);
  }

  /** A signature made for one purpose is worthless for another. */
  sign(purpose: 'id' | 'event' | 'head' | 'fingerprint' | 'secret' | 'spool' | 'export', text: string): string {
    return createHmac('sha256', this.secret).update(`${purpose}:${text}`).digest('hex');
  }
}

export interface Head extends Mark {
  readonly mac: string;
}

export function readHead(logPath: string): Head | undefined {
  const { seq, hash, mac } = readStateFile<Fields>(headPathOf(logPath)) ?? {};
  return Number.isInteger(seq) && typeof hash === 'string' && typeof mac === 'string'
    ? { seq: Number(seq), hash, mac }
    : undefined;
}

const macOf = (key: LogKey, { seq, hash }: Mark): string => key.sign('head', `${seq}:${hash}`);

export const isSignedBy = (key: LogKey, head: Head): boolean => head.mac === macOf(key, head);

const headText = (key: LogKey, mark: Mark): string =>
  stateFileText({ seq: mark.seq, hash: mark.hash, mac: macOf(key, mark) }).padEnd(HEAD_BYTES);

export const createHead = (logPath: string, key: LogKey, mark: Mark): void =>
  writeAtomically(headPathOf(logPath), headText(key, mark), DURABLY);

/** Not synced: a head that lags behind the log is no sign of tampering. */
export function advanceHead(logPath: string, key: LogKey, mark: Mark): void {
  const file = openSync(headPathOf(logPath), constants.O_WRONLY);
  try {
    writeSync(file, headText(key, mark), 0);
  } finally {
    closeSync(file);
  }
}
