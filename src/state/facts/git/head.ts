// Whether files are as the last commit has them. It reads the commit's tree and not the index, which can be huge.

import { basename, dirname, join, relative } from 'node:path';
import { unlessGitFails } from '../../../base/errors.js';
import { type GitPlace, gitFields } from '../../../base/git.js';
import { remembered } from '../../../base/remembered.js';
import type { FileFacts } from '../../../core/model/files.js';
import type { DiskEntry, Repository } from '../../../core/model/work.js';
import { entryAt } from '../walk.js';
import { markedEntries } from './listings.js';
import { lfsObjectsOf } from './locate.js';

/** After this many folders, listing the whole commit is quicker than starting git for each. */
const MAX_LISTINGS = 8;
/** After this many files, `git status` is quicker than reading each. */
const MAX_COMPARED = 3000;
const MAX_SINGLE_DOUBTS = 2;

export interface Head {
  has(path: string): boolean;
  /** Undefined if the file is not in the commit, or differs. `blob` is set if the very bytes are there. */
  holding(entry: DiskEntry): { readonly blob?: string } | undefined;
  ignores(folder: string): boolean;
}

export function headOf(
  place: GitPlace,
  repository: Repository,
  blobOf: (entry: DiskEntry, like: string) => string | undefined,
  files: FileFacts,
): Head {
  const { root, gitDir } = repository;
  let listings = 0;
  let compared = 0;
  let doubts = 0;

  const list = remembered((...args: string[]) => {
    const fields = unlessGitFails([], () => gitFields(place, ['ls-tree', '-z', ...args]));
    return new Map(fields.map((field) => [field.slice(field.indexOf('\t') + 1), field.split(/[ \t]/, 3)[2]]));
  });
  const folders = new Map<string, ReadonlyMap<string, string | undefined>>();
  const inFolder = (path: string): string | undefined => {
    const folder = dirname(path);
    if (!folders.has(folder)) {
      // Nothing below a folder that the commit lacks needs a listing.
      if (folders.has(dirname(folder)) && inFolder(folder) === undefined) folders.set(folder, new Map());
      else if (listings++ < MAX_LISTINGS) folders.set(folder, list(`HEAD:${relative(root, folder)}`));
    }
    return folders.has(folder)
      ? folders.get(folder)?.get(basename(path))
      : list('-r', '-t', 'HEAD').get(relative(root, path));
  };

  // Line endings and filters make bytes differ where git sees no change, so git has the last word, except about
  // files that it was told to assume unchanged.
  const doubtful = remembered((paths: readonly string[]) =>
    unlessGitFails(undefined, () => {
      const hidden = markedEntries(place, paths).map(({ name }) => join(root, name));
      const changed = repository.changes(paths, 'nothing').map((change) => change.path);
      return new Set([...changed, ...hidden]);
    }),
  );
  // A file written after the index cannot be one that git checked out and converted, so a plain edit costs no more.
  // LFS writes its files after the index.
  const mayBeConverted = (entry: DiskEntry): boolean =>
    entry.modified <= (entryAt(join(gitDir, 'index'))?.modified ?? 0) || lfsObjectsOf(gitDir, files) !== undefined;
  const unchanged = (path: string): boolean =>
    doubtful(doubts++ < MAX_SINGLE_DOUBTS ? [`:(literal)${path}`] : [])?.has(path) === false;

  return {
    has: (path) => inFolder(path) !== undefined,
    holding(entry) {
      const blob = inFolder(entry.path);
      if (blob === undefined) return undefined;
      if (compared++ >= MAX_COMPARED && unchanged(entry.path)) return { blob };
      if (blobOf(entry, blob) === blob) return { blob };
      return mayBeConverted(entry) && unchanged(entry.path) ? {} : undefined;
    },
    ignores: (folder) => unlessGitFails(false, () => repository.ignores(folder)),
  };
}
