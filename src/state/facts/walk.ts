// Lists what is on disk below a path, without following symlinks.
import { closeSync, constants, lstatSync, openSync, readdirSync, readFileSync, readlinkSync, readSync } from 'node:fs';
import { basename } from 'node:path';
import { attempt } from '../../base/errors.js';
import { assertSafeToOpen } from '../../base/locked-files.js';
import type { Contents, DiskEntry, Search } from '../../core/model/work.js';

const MAX_ENTRIES = 50_000;
/** Passing over a name costs far less than weighing a file. */
const NAMES_PER_ENTRY = 10;
const MAX_HASHED_BYTES = 32 * 2 ** 20;
const OPENING_BYTES = 1024;

/** Undefined if it is missing, or is a socket, pipe or device. */
export function entryAt(path: string): DiskEntry | undefined {
  const stats = attempt(() => lstatSync(path, { throwIfNoEntry: false }));
  const kind = stats?.isFile() ? 'file' : stats?.isDirectory() ? 'directory' : stats?.isSymbolicLink() && 'symlink';
  if (!stats || !kind) return undefined;
  return { path, kind, size: stats.size, mode: stats.mode & 0o7777, modified: stats.mtimeMs, born: stats.birthtimeMs };
}

/** Changes whenever the file is written or replaced. */
export const stampOf = (entry: DiskEntry | undefined): string =>
  entry ? `${entry.size}:${entry.modified}:${entry.born}` : '';

export function blobOf(entry: DiskEntry): string {
  const read = (): Buffer =>
    entry.kind === 'symlink' ? readlinkSync(entry.path, 'buffer') : readFileSync(assertSafeToOpen(entry.path));
  const bytes = entry.size <= MAX_HASHED_BYTES ? attempt(read) : undefined;
  if (!bytes) return stampOf(entry);
  return process
    .getBuiltinModule('node:crypto')
    .createHash('sha1')
    .update(`blob ${bytes.length}\0`)
    .update(bytes)
    .digest('hex');
}

export function openingOf(path: string): string | undefined {
  if (entryAt(path)?.kind !== 'file') return undefined;
  return attempt(() => {
    // It may have become a FIFO since, and opening one would wait for a writer.
    const descriptor = openSync(assertSafeToOpen(path), constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      const bytes = Buffer.alloc(OPENING_BYTES);
      return bytes.toString('utf8', 0, readSync(descriptor, bytes));
    } finally {
      closeSync(descriptor);
    }
  });
}

/** `skips` is asked about each entry before it is listed or entered. */
export function walk(
  path: string,
  skips: (entry: DiskEntry) => boolean,
  search: Search & { readonly entersGit?: boolean } = {},
): Contents {
  const { named, entersGit, maxEntries = MAX_ENTRIES } = search;
  const entries: DiskEntry[] = [];
  const gitDirs: string[] = [];
  let names = 0;
  let complete = true;
  const pending = [{ path, wanted: !named || named(basename(path)) }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const entry = entryAt(next.path);
    // A name that is not UTF-8 cannot be spelled here, so the file cannot be weighed or saved.
    if (!entry && next.path.includes('\ufffd')) complete = false;
    if (!entry) continue;
    if (entry.kind === 'directory' && entry.path.endsWith('/.git') && !entersGit) {
      if (next.wanted) gitDirs.push(entry.path);
      continue;
    }
    if (skips(entry)) continue;
    if (next.wanted) entries.push(entry);
    const children = entry.kind === 'directory' ? attempt(() => readdirSync(entry.path, { withFileTypes: true })) : [];
    for (const child of children?.reverse() ?? []) {
      const wanted = next.wanted || named?.(child.name) === true;
      if (wanted || child.isDirectory()) pending.push({ path: `${entry.path}/${child.name}`, wanted });
    }
    names += children?.length ?? 0;
    if (entries.length > maxEntries || names > maxEntries * NAMES_PER_ENTRY)
      return { entries, gitDirs, complete: false };
  }
  return { entries, gitDirs, complete };
}
