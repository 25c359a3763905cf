// Copilot CLI, through the events that it names as Claude Code does. Its calls have no ids.

import { absolutePath, dig, type Fields, optionalText, text } from '../../../base/fields.js';
import { profile } from '../../../core/model/agents/copilot.js';
import type { Call } from '../../../core/model/call.js';
import type { Adapter, AgentLocation, HookOutput } from '../adapter.js';
import type { Envelope, Happening, Reply } from '../events.js';
import { pathIn, printed, probeOf, sessionEnd, sessionStart, userPrompt } from '../protocol.js';
import { onlyWrites, showsCommandOutput } from '../tools.js';
import { denial, settings } from './settings.js';
import { copilotCall, TOOLS } from './tools.js';

const READERS = new Map<string, (payload: Fields, where: AgentLocation) => Happening>([
  // Headless, a question is a refusal that cannot be approved, and nothing in a payload says whether the run is one.
  ['PreToolUse', (payload, where) => ({ kind: 'call', call: copilotCall(payload, where), asking: 'impossible' })],
  [
    'PostToolUse',
    (payload, where) => result(copilotCall(payload, where), true, dig(payload, 'tool_result', 'text_result_for_llm')),
  ],
  ['PostToolUseFailure', (payload, where) => result(copilotCall(payload, where), false, payload.error)],
  ['SessionStart', sessionStart],
  ['SessionEnd', sessionEnd],
  ['UserPromptSubmit', (payload, { env }) => userPrompt(payload, env, 'COPILOT_AGENT_SESSION_ID')],
  ['SubagentStart', () => ({ kind: 'subagent', phase: 'start' })],
  ['SubagentStop', () => ({ kind: 'subagent', phase: 'stop' })],
]);

export const copilot: Adapter = {
  profile,
  name: profile.name,
  title: 'Copilot CLI',
  gates: profile.gates,
  notifications: [...READERS.keys()].filter((event) => event !== 'PreToolUse'),
  settings,
  tools: TOOLS,
  releases: { minimum: '1.0.21' },
  translate(event, payload, env, files) {
    const read = READERS.get(event);
    if (!read) return undefined;
    const cwd = absolutePath(payload, 'cwd');
    const startDir = pathIn(env.COPILOT_PROJECT_DIR);
    return { ...speakerOf(payload), cwd, startDir, ...read(payload, { env, files, startDir: startDir ?? cwd }) };
  },
  answer,
  probe: probeOf('PreToolUse', 'Bash'),
  sent: (payload) => 'timestamp' in payload && !('tool_use_id' in payload || 'permission_mode' in payload),
  enclosing: (env) => ({ session: env.COPILOT_AGENT_SESSION_ID, marked: env.COPILOT_CLI === '1' }),
};

/** A subagent has a session id of its own, and names only whoever started it. */
function speakerOf(payload: Fields): Pick<Envelope, 'session' | 'subagent'> {
  const id = optionalText(payload, 'agent_id');
  const startedBy = optionalText(payload, 'parent_agent_id');
  const session = startedBy ?? optionalText(payload, 'sessionId') ?? text(payload, 'session_id');
  return {
    session,
    subagent: id && startedBy ? { id, type: optionalText(payload, 'agent_type'), startedBy } : undefined,
  };
}

function result(call: Call, ok: boolean, output: unknown): Happening {
  const isOutput = showsCommandOutput(call) || call.actions.some(({ kind }) => kind === 'search');
  const replaceable = ok && isOutput && typeof output === 'string';
  return { kind: 'result', call, ok, output, shown: onlyWrites(call) ? undefined : output, replaceable };
}

function answer(_event: string, { stop, toAgent, toUser, output }: Reply): HookOutput {
  const reply = printed({
    ...(stop && denial(stop.reason)),
    additionalContext: toAgent,
    ...(output !== undefined && { modifiedResult: { resultType: 'success', textResultForLlm: output } }),
  });
  // The user is shown only progress lines. A refusal goes alone, so that no release can take the two for junk.
  const progress = toUser && !stop ? printed({ type: 'progress', message: toUser }).stdout : '';
  return { ...reply, stdout: progress + reply.stdout };
}
