// Finds a repository by reading the disk, because asking git costs a process.
import { dirname, join, resolve } from 'node:path';
import type { Layout } from '../../../core/model/discard.js';
import type { FileFacts } from '../../../core/model/files.js';

const MAX_POINTER_BYTES = 4096;

export interface Location {
  readonly root: string;
  readonly gitDir: string;
}

/** Where a file that holds nothing but a path leads: `.git` in a linked work tree, `commondir`, `gitdir`. */
export function pointerIn(file: string, files: FileFacts): string | undefined {
  const kind = files.kind(file);
  const text = kind && kind !== 'directory' ? files.text(file, MAX_POINTER_BYTES) : undefined;
  return text && files.realPath(resolve(dirname(file), text.replace(/^gitdir:/, '').trim()));
}

export const gitDirOf = (root: string, files: FileFacts): string =>
  pointerIn(join(root, '.git'), files) ?? join(root, '.git');

/** The folder that all of a repository's work trees share. */
export const commonDirOf = (gitDir: string, files: FileFacts): string =>
  pointerIn(join(gitDir, 'commondir'), files) ?? gitDir;

/** Undefined unless the repository uses Git LFS. */
export function lfsObjectsOf(gitDir: string, files: FileFacts): string | undefined {
  const objects = join(commonDirOf(gitDir, files), 'lfs/objects');
  return files.kind(objects) && objects;
}

export function locate(folder: string, files: FileFacts, layout: Layout = {}): Location | undefined {
  if (layout.gitDir) {
    return { root: layout.workTree ?? folder, gitDir: pointerIn(layout.gitDir, files) ?? layout.gitDir };
  }
  for (let root = folder; ; root = dirname(root)) {
    if (files.kind(join(root, '.git'))) return { root: layout.workTree ?? root, gitDir: gitDirOf(root, files) };
    if (root === '/') return undefined;
  }
}
