import { unlessGitFails } from '../../../base/errors.js';
import { listed } from '../../loss/wording.js';
import { display } from '../../places/names.js';
import { isSecretFile } from '../../secrets/stores.js';
import { defineRule } from '../rule.js';

/** A push cannot be taken back, and by then the file is one line in a commit's summary. The agent's own are fixtures. */
export const commitSecret = defineRule({
  id: 'commit-secret',
  detector: 'out_of_scope',
  severity: 'critical',
  verdict: 'ask',
  summary: 'Adds a secret file of yours to git, from where the next push would publish it.',
  instead: 'Have git ignore it, or name what to add: `git add src`.',
  on: ['keep'],
  check({ kept, target, layout, remote }, { facts }) {
    const { work } = facts;
    if (kept.what !== 'stage' || !kept.untracked || !target.resolved || remote || !work) return;
    const also = kept.ignored ? 'ignored' : 'untracked';
    const secrets = unlessGitFails([], () => work.repository(target.path, layout)?.changes(kept.paths, also) ?? [])
      .filter(({ state, path }) => state !== 'tracked' && isSecretFile({ resolved: true, path }, facts))
      .flatMap(({ path }) => work.entry(path) ?? [])
      .filter((entry) => entry.kind === 'file' && entry.size > 0 && work.authorOf(entry).by === 'user');
    if (secrets.length === 0) return;
    return `adds secrets to git: ${listed(secrets.map(({ path }) => display({ resolved: true, path }, facts)))}`;
  },
});
