// Has the daemon watch the agent's processes, and tells the agent and the user of any that it has ended.
import { existsSync } from 'node:fs';
import { attempt } from '../../base/errors.js';
import { enrol, takeNews } from '../../runtime/daemon/limits/enrolment.js';
import { daemonFile } from '../../state/installation/daemon-files.js';
import { PROBE_SESSION } from './request.js';
import type { Scene } from './scene.js';

/** Never throws: a limit that cannot be watched must not cost a call its verdict. */
export function newsOfLimits(
  caller: number | undefined,
  { stateDir, policy, context, event }: Scene,
): string | undefined {
  if (!caller || context.session === PROBE_SESSION) return undefined;
  if (Object.keys(policy.resources).length === 0 && !existsSync(daemonFile(stateDir, 'watched'))) return undefined;
  attempt(() => enrol(stateDir, caller, policy, context));
  // Agents read a hook's words after a call, and not all of them at other times.
  return event.kind === 'result' ? attempt(() => takeNews(stateDir, context.session)) : undefined;
}
