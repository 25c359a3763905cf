import type { Fields } from '../../../base/fields.js';
import { profile } from '../../../core/model/agents/claude.js';
import type { Call } from '../../../core/model/call.js';
import type { Adapter, HookOutput } from '../adapter.js';
import type { Reply } from '../events.js';
import { printed, probeOf } from '../protocol.js';
import { NOTIFICATIONS, translate } from './payloads.js';
import { allows } from './permissions.js';
import { addedFolders, configDirOf, settings } from './settings.js';
import { TOOLS } from './tools.js';

export const claude: Adapter = {
  profile,
  name: profile.name,
  title: 'Claude Code',
  gates: profile.gates,
  notifications: NOTIFICATIONS,
  settings,
  tools: TOOLS,
  releases: {
    minimum: '2.1.89',
    events: { PostToolBatch: '2.1.101', DirectoryAdded: '2.1.101' },
    gaps: {
      '2.1.121': 'secrets that a command prints by accident are not masked',
      '2.1.295': 'a call runs if the hook script is stuck, or is missing from a state folder outside your home folder',
    },
    ifUnknown: 'These hooks need 2.1.101 or newer: for an older one, put it on the PATH and run `curfew install-hook`.',
    extension: 'anthropic.claude-code',
    transcripts: (env) => `${configDirOf(env)}/projects`,
  },
  addedFolders,
  translate,
  answer,
  allows,
  unwatched,
  probe: probeOf('PreToolUse', 'Bash'),
  enclosing: (env) => ({ session: env.CLAUDE_CODE_SESSION_ID, pid: Number(env.CLAUDE_PID) || undefined }),
};

/** After a plain `grep` or `cat`, Claude Code shows the lines around every change to that file. It does not after a `cd`. */
function unwatched({ tool, input: { command, ...rest } }: Call): Fields | undefined {
  return tool === 'Bash' && typeof command === 'string' && /^[\s({]*(\w+=\S* )*(e?grep|rg|cat|nl|bat) /.test(command)
    ? { ...rest, command: `cd . && ${command}` }
    : undefined;
}

function answer(event: string, { stop, toAgent, toUser, input, output }: Reply): HookOutput {
  const gated = event === 'PreToolUse' ? stop : undefined;
  return printed({
    ...(stop && !gated && { decision: 'block', reason: stop.reason }),
    systemMessage: toUser,
    ...((gated || toAgent || input || output !== undefined) && {
      hookSpecificOutput: {
        hookEventName: event,
        permissionDecision: gated?.verdict,
        permissionDecisionReason: gated?.reason,
        additionalContext: toAgent,
        updatedInput: input,
        updatedToolOutput: output,
      },
    }),
  });
}
