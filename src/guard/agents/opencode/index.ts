// OpenCode, through the plugin beside this file. A subagent is a session with a parent.
import type { Environment } from '../../../base/environment.js';
import { absolutePath, type Fields, optionalText, text } from '../../../base/fields.js';
import { profile } from '../../../core/model/agents/opencode.js';
import type { Adapter, HookFiles } from '../adapter.js';
import { switchedOn } from '../config.js';
import type { EndedCall, Happening } from '../events.js';
import { answer, callIdIn, PLUGIN_FILE, pluginSource, resultOf } from '../plugin/index.js';
import { inUserFolder, probeOf, sessionEnd, sessionStart, userPrompt } from '../protocol.js';
import plugin from './plugin.raw.js?raw';
import { opencodeCall, TOOLS } from './tools.js';

const [GATE] = profile.gates;

const READERS = new Map<string, (payload: Fields, env: Environment) => Happening | undefined>([
  // A plugin cannot put a question to the user.
  [GATE, (payload) => ({ kind: 'call', callId: callIdIn(payload), call: opencodeCall(payload), asking: 'impossible' })],
  ['tool.execute.after', afterCall],
  ['session.start', (payload) => (payload.parent_id ? { kind: 'subagent', phase: 'start' } : sessionStart(payload))],
  ['session.end', (payload) => (payload.parent_id ? { kind: 'subagent', phase: 'stop' } : sessionEnd(payload))],
  ['chat.message', prompt],
]);

const settings: HookFiles = {
  file: (env) => inUserFolder(profile, env, `plugins/${PLUGIN_FILE}`),
  sources: (commands) => pluginSource(plugin, commands),
  offSwitches: ({ env }) => switchedOn(['OPENCODE_PURE'], env).map((name) => ({ what: `sets ${name}` })),
};

export const opencode: Adapter = {
  profile,
  name: profile.name,
  title: 'OpenCode',
  gates: profile.gates,
  notifications: [...READERS.keys()].filter((event) => event !== GATE),
  settings,
  tools: TOOLS,
  translate(event, payload, env) {
    const happening = READERS.get(event)?.(payload, env);
    if (!happening) return undefined;
    const id = text(payload, 'session_id');
    const startedBy = optionalText(payload, 'parent_id');
    const subagent = startedBy ? { id, type: optionalText(payload, 'agent_type'), startedBy } : undefined;
    return { session: startedBy ?? id, cwd: absolutePath(payload, 'cwd'), subagent, ...happening };
  },
  answer,
  probe: probeOf(GATE, 'bash'),
  enclosing: (env) => ({ session: env.OPENCODE_SESSION_ID, pid: Number(env.OPENCODE_PID) || undefined }),
};

/** A subagent's brief is not the user's word, and nor is a message that OpenCode wrote itself. */
const isFromUser = (payload: Fields): boolean => !payload.parent_id && payload.prompt !== '';

function prompt(payload: Fields, env: Environment): Happening | undefined {
  return isFromUser(payload) ? userPrompt(payload, env, 'OPENCODE_SESSION_ID') : undefined;
}

/** OpenCode applies its own permissions after the gate, and only the error's text says that they stopped a call. */
const REFUSERS: readonly (readonly [EndedCall['by'], RegExp])[] = [
  ['user', /^The user rejected permission/],
  ['permissions', /^The user has specified a rule/],
];

function afterCall(payload: Fields): Happening {
  const call = opencodeCall(payload);
  const result = resultOf(call, payload);
  const { callId } = result;
  const message = String(result.output).slice(0, 1000);
  const by = result.ok ? undefined : REFUSERS.find(([, pattern]) => pattern.test(message))?.[0];
  if (by) return { kind: 'ended', calls: [{ callId, tool: call.tool, input: call.input, by, message }] };
  const id = call.tool === 'task' && optionalText(payload, 'started_session');
  return id ? { ...result, started: { id, callId, brief: optionalText(call.input, 'prompt') } } : result;
}
