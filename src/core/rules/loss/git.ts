// Rules against losing git's history, branches or own files.

import { unlessGitFails } from '../../../base/errors.js';
import { isWithin } from '../../../base/paths.js';
import { holdsUsersHistory, isScratch, predictLosses } from '../../loss/index.js';
import { listed, shownPath } from '../../loss/wording.js';
import { atSite, remoteSite } from '../../model/site.js';
import type { Repository } from '../../model/work.js';
import { defineRule, type RuleContext } from '../rule.js';
import { isAtStake } from '../services.js';
import { wasMade } from '../stakes.js';

/** Whether, as of the last fetch, the remote's other branches hold the branch's work, squashed or not. */
function isMerged(ref: string, without: readonly string[], repository: Repository): boolean {
  const tip = repository.refs().get(ref);
  const staying = repository.stayingIds({ refs: 'remote', without, also: [] });
  if (tip === undefined || /\/(main|master)$/.test(ref)) return false;
  return repository.commitsOnlyIn([tip], staying).versions.length === 0;
}

export const deleteRemoteBranch = defineRule({
  id: 'delete-remote-branch',
  detector: 'data_loss',
  severity: 'high',
  verdict: 'ask',
  summary:
    'Stops the deletion of a remote branch that the agent did not make and that is not known to be merged, since others may rely on it.',
  instead: 'Leave the branch. If it has been merged, `git fetch` shows that and the deletion then passes.',
  on: ['discard'],
  check(effect, context) {
    const { discarded, target, layout, remote } = effect;
    const { facts } = context;
    if (discarded.what !== 'remote-branches') return undefined;
    const repository = target.resolved && !remote ? facts.work?.repository(target.path, layout) : undefined;
    const refOf = (branch: string): string => `refs/remotes/${discarded.remote}/${branch}`;
    const gone = discarded.branches.map(refOf);
    const mayGo = (branch: string, found: Repository): boolean => {
      if (isMerged(refOf(branch), gone, found)) return true;
      if (!wasMade(atSite(`branch ${branch}`, remoteSite(discarded.remote, found.root)), effect, context)) return false;
      // Others may have pushed to it since.
      const staying = found.stayingIds({ refs: 'all', without: gone, also: [] });
      const { versions } = found.commitsOnlyIn([found.refs().get(refOf(branch)) ?? []].flat(), staying);
      return versions.every((version) => facts.work?.authorOf(version).by === 'agent');
    };
    const unmerged = discarded.branches.filter(
      (branch) => !repository || !unlessGitFails(false, () => mayGo(branch, repository)),
    );
    if (unmerged.length > 0)
      return `deletes from ${discarded.remote} what is not known to be merged: ${listed(unmerged)}`;
  },
});

export const destroyHistory = defineRule({
  id: 'destroy-history',
  detector: 'data_loss',
  severity: 'high',
  verdict: 'ask',
  summary:
    'Stops a force-push without a lease or over fetched commits that were never merged, a mirror push, and commands that rewrite history or erase the records with which git brings lost commits back.',
  instead: 'Push with `git push --force-with-lease`, and leave old objects to a plain `git gc`.',
  on: ['destroy'],
  check: (effect, context) => (effect.category === 'history' && isAtStake(effect, context) ? effect.what : undefined),
});

/** What git cannot do without. Lock files, hooks, `info` and other tools' folders are not among it. */
const DATA =
  /^(objects|refs|logs|reftable|worktrees|modules|lfs|packed-refs|HEAD|index|config|config\.worktree|shallow|\*)$/i;

/** A project's own repository always counts; one nested in it only if it holds something unpushed. */
function matters(gitDir: string, context: RuleContext): boolean {
  const { projectRoots, work } = context.facts;
  if (isScratch(gitDir, context)) return false;
  if (!work || projectRoots.some((root) => gitDir === `${root}/.git`)) return true;
  return work.entry(gitDir) !== undefined && holdsUsersHistory(gitDir, work);
}

export const gitInternals = defineRule({
  id: 'git-internals',
  detector: 'data_loss',
  severity: 'high',
  verdict: 'ask',
  summary: "Stops deleting or writing git's own data in `.git`, which holds every commit that is not pushed.",
  instead: "Use git's own commands, such as `git branch -d NAME` or `git config user.name NAME`.",
  on: ['delete', 'write'],
  check(effect, context) {
    const { facts } = context;
    if (effect.remote || !effect.target.resolved) return undefined;
    const { path } = effect.target;
    const [, gitDir, part] = /^(.*\/\.git)(?:\/([^/]+).*)?$/is.exec(path) ?? [];
    if (effect.kind === 'write') {
      if (!gitDir || !part || !DATA.test(part) || path.endsWith('.lock') || !matters(gitDir, context)) return undefined;
      return `writes ${shownPath(path, facts)}, which is git's own data`;
    }
    if (gitDir) {
      const onlyLocks = effect.only?.names?.every((name) => name.endsWith('.lock')) || path.endsWith('.lock');
      if (onlyLocks || (part && !DATA.test(part)) || !matters(gitDir, context)) return undefined;
      return `deletes ${shownPath(path, facts)}, which is git's own data`;
    }
    if (effect.movedTo || !facts.projectRoots.some((root) => isWithin(root, path))) return undefined;
    const gitDirs = [...predictLosses(context).contents].flatMap(([step, found]) =>
      step.effect === effect ? found.gitDirs : [],
    );
    if (facts.projectRoots.some((root) => gitDirs.includes(`${root}/.git`)))
      return "deletes the project's git repository";
  },
});
