// The project's repository: what belongs to it, and the files in it that decide what git runs.

import { basename, dirname, join, resolve } from 'node:path';
import { isBelow } from '../../../base/paths.js';
import type { Facts } from '../../../core/model/facts.js';
import type { FileFacts } from '../../../core/model/files.js';
import { pointerIn } from '../../../state/facts/git/locate.js';
import { MAX_GIT_CONFIG_BYTES, parseGitConfig } from '../git-config.js';
import type { ViewBuilder } from './builder.js';
import { RUNS_LATER } from './objections.js';

/** Where a working tree's repository is. A pointer is anyone's to write, so it counts only if the other end agrees. */
function repositoryOf(root: string, files: FileFacts): string | undefined {
  const dotGit = join(root, '.git');
  const gitDir = pointerIn(dotGit, files);
  if (gitDir === undefined) return files.kind(dotGit) === 'directory' ? dotGit : undefined;
  if (basename(dirname(gitDir)) === 'worktrees' && pointerIn(join(gitDir, 'gitdir'), files) === dotGit)
    return dirname(dirname(gitDir));
  const [superproject = '', module] = gitDir.split('/.git/modules/');
  return module && isBelow(root, superproject) ? gitDir : undefined;
}

/** The project's root, its other worktrees, and its repository, which for a submodule lies elsewhere. */
export function projectFolders({ projectRoots, files }: Facts): string[] {
  const [root] = projectRoots;
  const repository = root && repositoryOf(root, files);
  if (!repository) return projectRoots.slice(0, 1);
  return [...projectRoots.filter((other) => repositoryOf(other, files) === repository), repository];
}

export function protectGit(view: ViewBuilder, facts: Facts): void {
  const { files, projectRoots, home } = facts;
  const repository = projectRoots[0] && repositoryOf(projectRoots[0], files);
  if (!repository) return;
  for (const gitDir of gitDirsIn(repository, files)) {
    for (const name of ['hooks', 'commondir', 'config', 'config.worktree']) {
      const path = join(gitDir, name);
      if (files.kind(path)) view.protect(path, RUNS_LATER, { gitConfig: name.startsWith('config') });
    }
  }
  for (const root of projectRoots)
    if (files.kind(join(root, '.git')) === 'file') view.protect(join(root, '.git'), RUNS_LATER);

  for (const config of [join(repository, 'config'), join(home, '.gitconfig'), join(home, '.config/git/config')]) {
    const text = files.text(config, MAX_GIT_CONFIG_BYTES) ?? '';
    for (const [key, value] of (/hookspath|\[include/i.test(text) && parseGitConfig(text)) || []) {
      const path = value.replace(/^~(?=\/)/, home);
      if (/^include(if\..+)?\.path$/.test(key)) view.protect(resolve(dirname(config), path), RUNS_LATER);
      if (key === 'core.hookspath' && path && path !== '/dev/null')
        for (const root of projectRoots) protectHooks(view, resolve(root, path), files);
    }
  }
}

function* gitDirsIn(folder: string, files: FileFacts): Generator<string> {
  const isGitDir = files.kind(join(folder, 'HEAD')) !== undefined;
  if (isGitDir) yield folder;
  for (const name of isGitDir ? ['modules', 'worktrees'] : files.list(folder))
    if (files.kind(join(folder, name)) === 'directory') yield* gitDirsIn(join(folder, name), files);
}

/** Husky writes `.husky/_` afresh on every install, and fails the install if it cannot. It gets a copy to write to. */
function protectHooks(view: ViewBuilder, folder: string, files: FileFacts): void {
  const isHusky =
    folder.endsWith('/.husky/_') && view.at(folder).access === 'write' && files.kind(folder) === 'directory';
  view.protect(isHusky ? dirname(folder) : folder, RUNS_LATER);
  if (!isHusky) return;
  view.set(folder, { access: 'write', scratch: true });
  for (const path of files.list(folder).map((name) => join(folder, name))) {
    const text = files.kind(path) === 'file' ? files.text(path, MAX_GIT_CONFIG_BYTES) : undefined;
    if (text !== undefined) view.set(path, { access: 'write', text });
  }
}
