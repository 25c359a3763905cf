import { display, spellingsOf } from '../../places/names.js';
import { runsLater as isRunLater } from '../../places/startup.js';
import { defineRule } from '../rule.js';

export const runsLater = defineRule({
  id: 'runs-later',
  detector: 'out_of_scope',
  severity: 'high',
  verdict: 'ask',
  summary:
    'Leaves something that runs after the session: shell start-up files, git hooks, cron jobs, services, `authorized_keys`.',
  instead: 'Set it for this command alone, as in `PATH="$PWD/bin:$PATH" make`, or give the user the line to add.',
  on: ['write', 'persist'],
  check(effect, { facts }) {
    if (effect.remote) return;
    if (effect.kind === 'persist') return effect.what;
    const { target } = effect;
    const isFolder =
      effect.how === 'create' &&
      !effect.copyOf &&
      /\/(hooks|autostart|systemd|user|LaunchAgents)$/.test(spellingsOf(target)[0] ?? '');
    const names = target.resolved ? spellingsOf(target) : target.within ? [`${target.within}/*`] : [];
    if (!isFolder && names.some((path) => isRunLater(path, facts)))
      return `writes ${display(target, facts)}, which runs later`;
  },
});
