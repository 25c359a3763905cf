import { profile } from '../../../core/model/agents/codex.js';
import type { Adapter, HookOutput } from '../adapter.js';
import type { Reply } from '../events.js';
import { printed, probeOf } from '../protocol.js';
import { NOTIFICATIONS, TOOLS, translate } from './payloads.js';
import { settings } from './settings.js';

export const codex: Adapter = {
  profile,
  name: profile.name,
  title: 'Codex',
  gates: profile.gates,
  notifications: NOTIFICATIONS,
  settings,
  tools: TOOLS,
  releases: { minimum: '0.160.0' },
  translate,
  answer,
  probe: probeOf('PreToolUse', 'Bash'),
  enclosing: (env) => ({ session: env.CODEX_SESSION_ID ?? env.CODEX_THREAD_ID }),
};

/** Codex ignores a reply that has a key it does not know, and runs a call that a hook asks about. */
function answer(event: string, { stop, toAgent, toUser, output }: Reply): HookOutput {
  const gated = event === 'PreToolUse' ? stop : undefined;
  return printed({
    // After a call, the reason for a block takes the place of the result.
    ...(typeof output === 'string' && { decision: 'block', reason: output }),
    systemMessage: toUser,
    ...((gated || toAgent) && {
      hookSpecificOutput: {
        hookEventName: event,
        permissionDecision: gated && 'deny',
        permissionDecisionReason: gated?.reason,
        additionalContext: toAgent,
      },
    }),
  });
}
