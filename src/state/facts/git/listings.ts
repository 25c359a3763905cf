// Reads what `git status` and `git ls-files` list.

import { pathOf } from '../../../base/file-names.js';
import { type GitPlace, gitBytes, gitFields } from '../../../base/git.js';
import type { Pathspecs } from '../../../core/model/discard.js';

const STATUS = ['status', '--porcelain', '-z', '--no-renames', '--ignore-submodules=all'];
const ALSO = { nothing: ['-uno'], untracked: ['-uall'], ignored: ['-uall', '--ignored=matching'] };

export interface Listed {
  /** Git's letters for the file's state. */
  readonly code: string;
  readonly name: string;
}

interface IndexEntry extends Listed {
  readonly mode: string;
  readonly blob: string;
}

/** Names are relative to the root. */
export const statusOf = (place: GitPlace, also: keyof typeof ALSO, paths: Pathspecs = []): Listed[] =>
  gitFields(place, [...STATUS, ...ALSO[also], '--', ...paths]).map((field) => ({
    code: field.slice(0, 2),
    name: field.slice(3),
  }));

/**
 * The index's entries that are not plainly tracked: `S` is skipped, a small letter is assumed unchanged, and `git status`
 * looks at neither. Names are relative to the working folder.
 */
export function markedEntries(place: GitPlace, paths: Pathspecs = []): Listed[] {
  // Few of a huge index's entries are marked, so the listing is not split.
  const fields = pathOf(gitBytes(place, ['ls-files', '-z', '-v', '--', ...paths])).match(/(?<=^|\0)[^H\0] [^\0]*/g);
  return (fields ?? []).map((field) => ({ code: field.charAt(0), name: field.slice(2) }));
}

/** Names are relative to the root. Without paths, those of the whole repository. */
export const indexEntries = (place: GitPlace, paths: Pathspecs = []): IndexEntry[] =>
  gitFields(place, ['ls-files', '-z', '-v', '--stage', '--full-name', ...orAll(paths)]).map((field) => ({
    code: field.charAt(0),
    mode: field.slice(2, 8),
    blob: field.slice(9, field.indexOf(' ', 9)),
    name: field.slice(field.indexOf('\t') + 1),
  }));

export const orAll = (paths: Pathspecs): string[] => ['--', ...(paths.length > 0 ? paths : [':/'])];
