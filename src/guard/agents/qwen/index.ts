// Qwen Code has Claude Code's events, and tools descended from Gemini CLI's.
import type { Environment } from '../../../base/environment.js';
import { absolutePath, dig, type Fields, optionalText, text } from '../../../base/fields.js';
import { profile } from '../../../core/model/agents/qwen.js';
import type { Call } from '../../../core/model/call.js';
import type { Adapter, HookOutput } from '../adapter.js';
import type { AfterCall, Happening, Reply } from '../events.js';
import { pathIn, printed, probeOf, sessionEnd, sessionStart, userPrompt } from '../protocol.js';
import { onlyWrites, showsCommandOutput } from '../tools.js';
import { denial, settings } from './settings.js';
import { qwenCall, TOOLS } from './tools.js';

const READERS = new Map<string, (payload: Fields, env: Environment) => Happening | undefined>([
  ['PreToolUse', beforeCall],
  ['PostToolUse', (payload) => afterCall(payload, true, dig(payload, 'tool_response', 'llmContent'))],
  ['PostToolUseFailure', failure],
  ['SessionStart', sessionStart],
  ['SessionEnd', sessionEnd],
  ['UserPromptSubmit', prompt],
  ['SubagentStart', () => ({ kind: 'subagent', phase: 'start' })],
  ['SubagentStop', () => ({ kind: 'subagent', phase: 'stop' })],
]);

export const qwen: Adapter = {
  profile,
  name: profile.name,
  title: 'Qwen Code',
  gates: profile.gates,
  notifications: [...READERS.keys()].filter((event) => event !== 'PreToolUse'),
  settings,
  tools: TOOLS,
  translate(event, payload, env) {
    const happening = READERS.get(event)?.(payload, env);
    if (!happening) return undefined;
    const id = optionalText(payload, 'agent_id');
    return {
      session: text(payload, 'session_id'),
      cwd: absolutePath(payload, 'cwd'),
      startDir: pathIn(env.QWEN_PROJECT_DIR),
      subagent: id ? { id, type: optionalText(payload, 'agent_type') } : undefined,
      ...happening,
    };
  },
  answer,
  probe: probeOf('PreToolUse', 'run_shell_command'),
  enclosing: (env) => ({ session: env.QWEN_CODE_SESSION_ID, marked: env.QWEN_CODE === '1' }),
};

const callIdIn = (payload: Fields): string | undefined => optionalText(payload, 'tool_use_id');

/** Headless, a question is a refusal that cannot be approved, and nothing in a payload says whether the run is one. */
function beforeCall(payload: Fields): Happening {
  return { kind: 'call', callId: callIdIn(payload), call: qwenCall(payload), asking: 'impossible' };
}

function afterCall(payload: Fields, ok: boolean, output: unknown): AfterCall {
  const call = qwenCall(payload);
  const isOutput = showsCommandOutput(call) || call.tool === 'grep_search';
  return {
    kind: 'result',
    callId: callIdIn(payload),
    call,
    ok,
    durationMs: typeof payload.duration_ms === 'number' ? payload.duration_ms : undefined,
    output,
    shown: onlyWrites(call) ? undefined : [output].flat().filter((part) => !dig(part, 'inlineData')),
    replaceable: ok && isOutput && typeof output === 'string',
    started: subagentStartedBy(call, payload),
  };
}

/** A subagent's id is made of its type and the model's own id for the call. */
function subagentStartedBy({ tool, input }: Call, payload: Fields): AfterCall['started'] {
  const type = tool === 'agent' && dig(payload, 'tool_response', 'returnDisplay', 'subagentName');
  if (typeof type !== 'string') return undefined;
  const id = `${type}-${optionalText(payload, 'tool_call_id')}`;
  return { id, type, callId: callIdIn(payload), brief: optionalText(input, 'prompt') };
}

/** A call that the user interrupted may not have reached the gate. */
function failure(payload: Fields): Happening {
  if (payload.is_interrupt !== true) return afterCall(payload, false, payload.error);
  const { tool, input } = qwenCall(payload);
  return { kind: 'ended', calls: [{ callId: callIdIn(payload), tool, input, by: 'other' }] };
}

/** The event also fires, without `submitted_prompt`, each time that results go back to the model. */
function prompt(payload: Fields, env: Environment): Happening | undefined {
  if (!optionalText(payload, 'prompt') || payload.agent_id) return undefined;
  const isSubmitted = payload.submitted_prompt !== undefined;
  return isSubmitted
    ? userPrompt(payload, env, 'QWEN_CODE')
    : { kind: 'prompt', text: text(payload, 'prompt'), typed: false };
}

function answer(event: string, { stop, toAgent, toUser, output }: Reply): HookOutput {
  if (stop) return printed({ ...denial(stop.reason), systemMessage: toUser });
  // After a call, the reason for stopping takes the place of the result and of any context, and the agent goes on.
  if (typeof output === 'string')
    return printed({
      continue: false,
      stopReason: [output, toAgent].filter(Boolean).join('\n'),
      systemMessage: toUser,
    });
  return printed({
    systemMessage: toUser,
    ...(toAgent && { hookSpecificOutput: { hookEventName: event, additionalContext: toAgent } }),
  });
}
