import { chownSync, closeSync, fchmodSync, fsyncSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

export interface WriteOptions {
  /** Private by default. */
  readonly mode?: number;
  readonly uid?: number;
  readonly gid?: number;
  /** What to wait for the disk to take. With `content`, the default, a power cut leaves the old file or the new. */
  readonly flush?: 'nothing' | 'content' | 'content and name';
}

/** For a file that is needed only for a moment. If a kill leaves it behind, its name shows that it can go. */
export const draftName = (path: string): string => `${path}.draft-${Math.random().toString(36).slice(2)}.new`;

export const isDraftName = (name: string): boolean => /\.draft-[a-z\d]*\.new$/.test(name);

/** Readers find either the old content or all of the new. */
export function writeAtomically(path: string, content: string | Uint8Array, options: WriteOptions = {}): void {
  const { mode = 0o600, uid, gid, flush = 'content' } = options;
  const draft = draftName(path);
  const file = openSync(draft, 'wx', 0o600);
  try {
    writeFileSync(file, content);
    fchmodSync(file, mode);
    if (uid !== undefined && gid !== undefined && process.getuid?.() === 0) chownSync(draft, uid, gid);
    if (flush !== 'nothing') fsyncSync(file);
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  } finally {
    closeSync(file);
  }
  if (flush === 'content and name') syncToDisk(dirname(path));
}

export function syncToDisk(path: string): void {
  const file = openSync(path, 'r');
  try {
    fsyncSync(file);
  } finally {
    closeSync(file);
  }
}

/** Where a damaged file or folder is kept. */
export const asideName = (path: string): string =>
  `${path}.damaged-${new Date().toISOString().replaceAll(':', '')}-${process.pid}`;

export const isAsideName = (name: string): boolean => /\.damaged-\d{4}-/.test(name);
