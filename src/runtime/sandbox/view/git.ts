// The project's repository: what belongs to it, and the files in it that decide what git runs.

import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { isBelow, isWithin } from '../../../base/paths.js';
import type { Facts } from '../../../core/model/facts.js';
import type { FileFacts } from '../../../core/model/files.js';
import { pointerIn } from '../../../state/facts/git/locate.js';
import { HUSKY, HUSKY_STUBS, MAX_GIT_CONFIG_BYTES, parseGitConfig } from '../git-config.js';
import type { ViewBuilder } from './builder.js';
import { RUNS_LATER } from './objections.js';
import { showSettings } from './settings.js';

const MAY_NAME_FILES = /hookspath|\[include|excludesfile|attributesfile|template/i;
const READ_BY_GIT = /^(core\.(excludes|attributes)file|commit\.template)$/;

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

export const projectRepository = ({ projectRoots, files }: Facts): string | undefined =>
  projectRoots[0] && repositoryOf(projectRoots[0], files);

/** Where git may have to put files. */
export const isInWorkTree = (path: string, { projectRoots, files }: Facts): boolean =>
  projectRoots.some((root) => isBelow(path, root) && !isWithin(path, `${root}/.git`) && files.kind(`${root}/.git`));

/** The folders that may be deleted whole, though they hold protected files: submodules, and the other worktrees. */
export function removableFolders(facts: Facts): string[] {
  const repository = projectRepository(facts);
  if (!repository) return [];
  const linked = facts.projectRoots.slice(1).filter((root) => facts.files.kind(join(root, '.git')) === 'file');
  return [join(repository, 'modules'), join(repository, 'worktrees'), ...linked];
}

/** `userFiles` hold the user's own configuration. */
export function protectGit(view: ViewBuilder, userFiles: readonly string[], facts: Facts): void {
  const { files, projectRoots, home } = facts;
  const repository = projectRepository(facts);
  const ownGitDir = projectRoots[0] && pointerIn(join(projectRoots[0], '.git'), files);
  const others = removableFolders(facts);
  const isRemovable = (path: string): boolean =>
    dirname(path) !== ownGitDir && others.some((one) => isWithin(path, one));
  for (const gitDir of repository ? gitDirsIn(repository, files) : []) {
    for (const name of ['hooks', 'commondir', 'config', 'config.worktree']) {
      const path = join(gitDir, name);
      if (files.kind(path))
        view.protect(path, RUNS_LATER, { gitConfig: name.startsWith('config'), removable: isRemovable(path) });
    }
  }
  for (const root of projectRoots) {
    const pointer = join(root, '.git');
    if (files.kind(pointer) === 'file') view.protect(pointer, RUNS_LATER, { removable: isRemovable(pointer) });
    // Its hooks count before the first install has switched them on.
    if (files.kind(join(root, HUSKY)) === 'directory') protectHusky(view, root, facts);
  }

  for (const config of [...(repository ? [join(repository, 'config')] : []), ...userFiles]) {
    const text = files.text(config, MAX_GIT_CONFIG_BYTES) ?? '';
    // A repository may be a stranger's, and must not choose what is shown of the home folder.
    const isUsers = userFiles.includes(config);
    for (const [key, value] of (MAY_NAME_FILES.test(text) && parseGitConfig(text)) || []) {
      const path = value.replace(/^~(?=\/)/, home);
      const isInclude = /^include(if\..+)?\.path$/.test(key);
      if (isUsers && (isInclude || READ_BY_GIT.test(key))) showSettings(view, resolve(dirname(config), path), files);
      if (isInclude) view.protect(resolve(dirname(config), path), RUNS_LATER);
      if (key !== 'core.hookspath' || !path || path === '/dev/null') continue;
      for (const root of projectRoots) {
        const folder = resolve(root, path);
        if (isUsers && isAbsolute(path)) view.show(folder, RUNS_LATER);
        if (folder === join(root, HUSKY_STUBS)) protectHusky(view, root, facts);
        else view.protect(folder, RUNS_LATER, { tracked: isInWorkTree(files.realPath(folder), facts) });
      }
    }
  }
}

function* gitDirsIn(folder: string, files: FileFacts): Generator<string> {
  const isGitDir = files.kind(join(folder, 'HEAD')) !== undefined;
  if (isGitDir) yield folder;
  for (const name of isGitDir ? ['modules', 'worktrees'] : files.list(folder))
    if (files.kind(join(folder, name)) === 'directory') yield* gitDirsIn(join(folder, name), files);
}

/**
 * Husky writes its stubs afresh on every install, and fails the install if it cannot. Once they are installed, it gets a
 * copy to write to. Until then, and in worktrees that may be removed, it writes the real ones and the user is told.
 */
function protectHusky(view: ViewBuilder, root: string, facts: Facts): void {
  const { files, projectRoots } = facts;
  const [hooks, stubs] = [join(root, HUSKY), join(root, HUSKY_STUBS)];
  if (view.at(hooks).access !== 'write') return;
  view.protect(hooks, RUNS_LATER, { tracked: isInWorkTree(files.realPath(hooks), facts) });
  if (files.realPath(stubs) !== stubs) return;
  const scratch = root === projectRoots[0] && files.list(stubs).length > 0;
  view.set(stubs, { access: 'write', scratch });
  for (const path of scratch ? files.list(stubs).map((name) => join(stubs, name)) : []) {
    const text = files.kind(path) === 'file' ? files.text(path, MAX_GIT_CONFIG_BYTES) : undefined;
    if (text !== undefined) view.set(path, { access: 'write', text });
  }
}
