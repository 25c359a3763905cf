import { unlessGitFails } from '../../../base/errors.js';
import { listed } from '../../loss/wording.js';
import type { Repository } from '../../model/work.js';
import { defineRule } from '../rule.js';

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
  summary: 'Stops the deletion of a remote branch that is not known to be merged, since others may rely on it.',
  instead: 'Leave the branch. If it has been merged, `git fetch` shows that and the deletion then passes.',
  on: ['discard'],
  check({ discarded, target, layout, remote }, { facts }) {
    if (discarded.what !== 'remote-branches') return undefined;
    const repository = target.resolved && !remote ? facts.work?.repository(target.path, layout) : undefined;
    const refOf = (branch: string): string => `refs/remotes/${discarded.remote}/${branch}`;
    const gone = discarded.branches.map(refOf);
    const unmerged = discarded.branches.filter(
      (branch) => !repository || !unlessGitFails(false, () => isMerged(refOf(branch), gone, repository)),
    );
    if (unmerged.length > 0)
      return `deletes from ${discarded.remote} what is not known to be merged: ${listed(unmerged)}`;
  },
});
