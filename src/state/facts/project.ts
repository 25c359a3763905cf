import { dirname, join } from 'node:path';
import type { FileFacts } from '../../core/model/files.js';
import { commonDirOf, gitDirOf, pointerIn } from './git/locate.js';

/** The git root of the starting folder and its worktrees, else that folder. Read from disk: git costs a process. */
export function projectRootsOf(startDir: string, home: string, files: FileFacts): string[] {
  const start = files.realPath(startDir);
  const canBeProject = (folder: string): boolean => folder !== home && folder !== '/';
  for (let folder = start; canBeProject(folder); folder = dirname(folder)) {
    if (files.kind(join(folder, '.git')))
      return [...new Set([folder, ...worktreesOf(folder, files)])].filter(canBeProject);
  }
  return canBeProject(start) ? [start] : [];
}

function worktreesOf(root: string, files: FileFacts): string[] {
  const commonDir = commonDirOf(gitDirOf(root, files), files);
  const linked = files
    .list(join(commonDir, 'worktrees'))
    .map((name) => pointerIn(join(commonDir, 'worktrees', name, 'gitdir'), files));
  return [commonDir, ...linked].flatMap((path) => (path?.endsWith('/.git') ? [dirname(path)] : []));
}
