// Lists what is on disk below a path, without following symlinks.

import { createHash } from 'node:crypto';
import { closeSync, constants, lstatSync, openSync, readdirSync, readFileSync, readlinkSync, readSync } from 'node:fs';
import { basename } from 'node:path';
import { attempt } from '../../base/errors.js';
import { namesIn, onDisk } from '../../base/file-names.js';
import { assertSafeToOpen } from '../../base/locked-files.js';
import type { Contents, DiskEntry, Search } from '../../core/model/work.js';

const MAX_ENTRIES = 50_000;
/** Passing over a name costs far less than weighing a file. */
const NAMES_PER_ENTRY = 10;
export const MAX_HASHED_BYTES = 32 * 2 ** 20;
const OPENING_BYTES = 1024;

/** Undefined if it is missing, or is a socket, pipe or device. */
export function entryAt(path: string): DiskEntry | undefined {
  const stats = attempt(() => lstatSync(onDisk(path), { throwIfNoEntry: false }));
  const kind = stats?.isFile() ? 'file' : stats?.isDirectory() ? 'directory' : stats?.isSymbolicLink() && 'symlink';
  if (!stats || !kind) return undefined;
  return { path, kind, size: stats.size, mode: stats.mode & 0o7777, modified: stats.mtimeMs, born: stats.birthtimeMs };
}

/** Changes whenever the file is written or replaced. */
const stampOf = (entry: DiskEntry | undefined): string =>
  entry ? `${entry.size}:${entry.modified}:${entry.born}` : '';

/** `like` is an id from the repository that it will be compared in, whose length shows which hash that uses. */
export function blobOf(entry: DiskEntry, like = ''): string {
  if (entry.kind === 'directory') return `folder:${entry.born}`;
  const read = (): Buffer =>
    entry.kind === 'symlink'
      ? readlinkSync(onDisk(entry.path), 'buffer')
      : readFileSync(onDisk(assertSafeToOpen(entry.path)));
  const bytes = entry.size <= MAX_HASHED_BYTES ? attempt(read) : undefined;
  if (!bytes) return stampOf(entry);
  return createHash(like.length === 64 ? 'sha256' : 'sha1')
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
export function walk(path: string, skips: (entry: DiskEntry) => boolean, search: Search = {}): Contents {
  const { named, maxEntries = MAX_ENTRIES } = search;
  const entries: DiskEntry[] = [];
  const gitDirs: string[] = [];
  let names = 0;
  const pending = [{ path, wanted: !named || named(basename(path)) }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const entry = entryAt(next.path);
    if (!entry) continue;
    if (entry.kind === 'directory' && entry.path.endsWith('/.git')) {
      if (next.wanted) gitDirs.push(entry.path);
      continue;
    }
    if (skips(entry)) continue;
    if (next.wanted) entries.push(entry);
    const children = entry.kind === 'directory' ? attempt(() => namesIn(entry.path)) : [];
    // With many names to pass over, the listing's own kinds spare a look at each.
    const folders = next.wanted || !children?.length ? undefined : foldersIn(entry.path, children);
    for (const child of children?.reverse() ?? []) {
      const wanted = next.wanted || named?.(child) === true;
      if (wanted || folders?.has(child)) pending.push({ path: `${entry.path}/${child}`, wanted });
    }
    names += children?.length ?? 0;
    if (entries.length > maxEntries || names > maxEntries * NAMES_PER_ENTRY)
      return { entries, gitDirs, complete: false };
  }
  return { entries, gitDirs, complete: true };
}

/** A name that is not UTF-8 may be a folder's. */
function foldersIn(folder: string, names: readonly string[]): Set<string> {
  const listed = attempt(() => readdirSync(onDisk(folder), { withFileTypes: true })) ?? [];
  const others = new Set(listed.flatMap((entry) => (entry.isDirectory() ? [] : entry.name)));
  return new Set(names.filter((name) => !others.has(name)));
}
