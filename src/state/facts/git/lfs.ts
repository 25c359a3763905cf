// Git runs here without its filters, so it takes a file that LFS has checked out for a change to its pointer.
import { createHash } from 'node:crypto';
import { closeSync, openSync, readSync } from 'node:fs';
import { join, relative } from 'node:path';
import { attempt } from '../../../base/errors.js';
import { onDisk } from '../../../base/file-names.js';
import { type GitPlace, gitText } from '../../../base/git.js';
import { assertSafeToOpen } from '../../../base/locked-files.js';
import type { Change } from '../../../core/model/work.js';
import { entryAt } from '../walk.js';

/** A few seconds' reading. Files past it still count as changed. */
const MAX_HASHED_BYTES = 2 ** 31;
const MAX_NAMED = 500;
const POINTER = /([^\0\n]+)\0oid sha256:([\da-f]{64})\n\1\0size (\d+)\n/g;

/** Leaves out the changes that are only a checked-out file, whose content LFS holds in `objects`. */
export function withoutCheckedOut(changes: Change[], place: GitPlace & { root: string }, objects: string): Change[] {
  const { root } = place;
  const suspects = new Set(
    changes.flatMap(({ path, state, unstaged }) => (state === 'tracked' && unstaged ? path : [])),
  );
  if (suspects.size === 0) return changes;
  const specs =
    suspects.size > MAX_NAMED ? [':/'] : [...suspects].map((path) => `:(top,literal)${relative(root, path)}`);
  const search = ['grep', '--cached', '--no-color', '--no-line-number', '--no-column', '--no-textconv', '-zIE'];
  const lines = gitText({ ...place, cwd: root }, [...search, '^(oid sha256:|size )', '--', ...specs], {
    mayBeEmpty: true,
  });
  const same = new Set<string>();
  let allowance = MAX_HASHED_BYTES;
  for (const [, name = '', id = '', digits] of lines.matchAll(POINTER)) {
    const path = join(root, name);
    const size = Number(digits);
    const hasSize = (file: string): boolean => entryAt(file)?.kind === 'file' && entryAt(file)?.size === size;
    const held = join(objects, id.slice(0, 2), id.slice(2, 4), id);
    if (!suspects.has(path) || size > allowance || !hasSize(path) || !hasSize(held)) continue;
    allowance -= size;
    if (attempt(() => digestOf(path)) === id) same.add(path);
  }
  return changes.flatMap((change) =>
    !same.has(change.path) ? change : change.staged ? { ...change, unstaged: false } : [],
  );
}

function digestOf(path: string): string {
  const hash = createHash('sha256');
  const buffer = Buffer.allocUnsafe(2 ** 20);
  const descriptor = openSync(onDisk(assertSafeToOpen(path)), 'r');
  try {
    for (let read = readSync(descriptor, buffer); read > 0; read = readSync(descriptor, buffer))
      hash.update(buffer.subarray(0, read));
    return hash.digest('hex');
  } finally {
    closeSync(descriptor);
  }
}
