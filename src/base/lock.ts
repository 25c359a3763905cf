import { truncateSync } from 'node:fs';
import { messageOf } from './errors.js';
import { Database, isCorruption } from './sqlite.js';

export interface Lock {
  close(): void;
}

/** Undefined while another process has it. It is an empty database, whose lock the system frees if the holder is killed. */
export function tryLockFile(path: string, waitMs = 0): Lock | undefined {
  try {
    return take(path, waitMs);
  } catch (error) {
    if (!isCorruption(error)) throw error;
    // It holds nothing worth keeping, and emptying it leaves another process's lock in place.
    truncateSync(path);
    return take(path, waitMs);
  }
}

function take(path: string, waitMs: number): Lock | undefined {
  const lock = new Database(path, { waitMs });
  try {
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE');
    return lock;
  } catch (error) {
    lock.close();
    if (messageOf(error).includes('database is locked')) return undefined;
    throw error;
  }
}
