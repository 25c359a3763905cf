// Asks the decision function about a call. Nothing given here is ever executed.

import { defaultPolicy } from '../../src/core/model/policy.ts';
import { decide } from '../../src/core/rules/decide.ts';
import { machineFacts } from '../../src/state/facts/index.ts';

/** `what` is a shell command or an action. */
export function judge(world, what, { cwd = world.project, env, policy, session, call } = {}) {
  const action = typeof what === 'string' ? { kind: 'shell', command: what } : what;
  const facts = machineFacts({ startDir: cwd, env: { ...world.env, ...env }, session });
  return decide({ tool: 'Bash', input: {}, cwd, actions: [action], ...call }, facts, { ...defaultPolicy, ...policy });
}
