import { chownSync, closeSync, fchmodSync, fsyncSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs';

export interface Ownership {
  readonly mode: number;
  readonly uid?: number;
  readonly gid?: number;
}

/** Readers, and the disk after a power cut, have either the old content or all of the new. Private by default. */
export function replaceFile(
  path: string,
  content: string | Uint8Array,
  { mode, uid, gid }: Ownership = { mode: 0o600 },
): void {
  const draft = `${path}.${Math.random().toString(36).slice(2)}.new`;
  const file = openSync(draft, 'wx', 0o600);
  try {
    writeFileSync(file, content);
    fchmodSync(file, mode);
    if (uid !== undefined && gid !== undefined && process.getuid?.() === 0) chownSync(draft, uid, gid);
    fsyncSync(file);
    renameSync(draft, path);
  } finally {
    closeSync(file);
    rmSync(draft, { force: true });
  }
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
