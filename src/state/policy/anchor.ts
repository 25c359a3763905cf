// Ties the paths of a policy to this machine. Done on every load, because symlinks and worktrees change.
import { isAbsolute, resolve } from 'node:path';
import { expandHome } from '../../base/paths.js';
import type { FileFacts } from '../../core/model/files.js';
import type { PathPattern } from '../../core/model/restrictions.js';
import type { PathSpec } from './compile/patterns.js';

export interface PathRoots {
  readonly home: string;
  readonly projectRoots: readonly string[];
  readonly files: FileFacts;
}

export const absolutePath = (path: string, folder: string, home: string): string =>
  resolve(folder, expandHome(path, home));

/** A relative pattern holds in each of the project's worktrees. */
export function anchor(
  { forms, ...entry }: PathSpec & { readonly origin: string },
  list: 'allow' | 'deny',
  { home, projectRoots, files }: PathRoots,
): PathPattern[] {
  const roots = projectRoots.length > 0 ? projectRoots : [home];
  return forms.flatMap(({ start, glob }) => {
    const spelled = roots.map((root) => absolutePath(start, root, home));
    // Otherwise an agent could widen an allow list by replacing a folder of the project with a link.
    const followsLinks = list === 'deny' || isAbsolute(expandHome(start, home));
    const bases = new Set([...spelled, ...(followsLinks ? spelled.map(files.realPath) : [])]);
    return [...bases].map((base) => ({ ...entry, base, glob, ignoreCase: process.platform === 'darwin' }));
  });
}
