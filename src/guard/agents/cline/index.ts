// Cline, through its hook scripts. Its plugins could refuse more gracefully, but a call runs if one takes three seconds.
import { join } from 'node:path';
import { dig, type Fields, fieldsOf, optionalText, text, texts } from '../../../base/fields.js';
import { profile } from '../../../core/model/agents/cline.js';
import type { Adapter, AgentLocation, HookOutput } from '../adapter.js';
import { jsonIn } from '../config.js';
import type { Happening, Reply } from '../events.js';
import { inUserFolder, pathIn, printed, sessionEnd } from '../protocol.js';
import { onlyWrites } from '../tools.js';
import { cancellation, settings } from './settings.js';
import { clineCall, TOOLS } from './tools.js';

/** No tool of Cline's own accepts this as its input. */
const REFUSED_INPUT = { refusedBy: 'Curfew' };
const NOT_RUN = 'This call did not run, and its input was not at fault.';

const READERS = new Map<string, (payload: Fields, where: AgentLocation) => Happening | undefined>([
  ['PreToolUse', beforeCall],
  ['PostToolUse', afterCall],
  ['TaskStart', start],
  ['TaskResume', start],
  ['TaskComplete', (payload) => (isSubagent(payload) ? { kind: 'subagent', phase: 'stop' } : undefined)],
  ['SessionShutdown', (payload) => (isSubagent(payload) ? { kind: 'subagent', phase: 'stop' } : sessionEnd(payload))],
]);

export const cline: Adapter = {
  profile,
  name: profile.name,
  title: 'Cline',
  gates: profile.gates,
  notifications: [...READERS.keys()].filter((event) => event !== 'PreToolUse'),
  settings,
  tools: TOOLS,
  translate(event, payload, env, files) {
    const read = READERS.get(event);
    if (!read) return undefined;
    const [root, ...workspace] = texts(payload, 'workspaceRoots');
    const startDir = pathIn(root);
    if (!startDir) throw new Error('"workspaceRoots" must hold an absolute path');
    // The root is the repository's, but tools run where the session was started.
    const cwd = pathIn(optionalText(manifestOf(payload, { env, files, startDir }), 'cwd')) ?? startDir;
    const happening = read(payload, { env, files, startDir: cwd });
    const subagent = isSubagent(payload) ? { id: text(payload, 'agent_id') } : undefined;
    return happening && { session: sessionIn(payload), cwd, startDir, workspace, subagent, ...happening };
  },
  answer,
  probe: (session, cwd, command) => ({
    taskId: session,
    workspaceRoots: [cwd],
    tool_call: { name: 'run_commands', input: { commands: [command] } },
  }),
  enclosing: (env) => ({ marked: Boolean(env.CLINE_CONNECTOR_CLI_LAUNCH) }),
};

const isSubagent = (payload: Fields): boolean => Boolean(payload.parent_agent_id);

const sessionIn = (payload: Fields): string =>
  optionalText(fieldsOf(payload.sessionContext ?? {}, '"sessionContext"'), 'rootSessionId') ?? text(payload, 'taskId');

/** What Cline has written down about the session. */
function manifestOf(payload: Fields, { env, files }: AgentLocation): Fields {
  const session = sessionIn(payload);
  const sessions =
    env.CLINE_SESSION_DATA_DIR || join(env.CLINE_DATA_DIR || inUserFolder(profile, env, 'data'), 'sessions');
  return jsonIn(join(sessions, session, `${session}.json`), files);
}

/** The event for prompts is sent only those that Cline writes itself. */
function start(payload: Fields, where: AgentLocation): Happening {
  if (isSubagent(payload)) return { kind: 'subagent', phase: 'start' };
  const manifest = manifestOf(payload, where);
  const task = optionalText(manifest, 'prompt')?.replace(/^<user_input[^>]*>|<\/user_input>$/g, '');
  return { kind: 'session', phase: 'start', model: optionalText(manifest, 'model'), task };
}

function beforeCall(payload: Fields, { startDir }: AgentLocation): Happening {
  const record = fieldsOf(payload.tool_call, '"tool_call"');
  return { kind: 'call', callId: optionalText(record, 'id'), call: clineCall(record, startDir), asking: 'impossible' };
}

/** It fires for calls that never ran too: those that Curfew or the user refused, and those that were malformed. */
function afterCall(payload: Fields, { startDir }: AgentLocation): Happening | undefined {
  const record = fieldsOf(payload.tool_result, '"tool_result"');
  const { output } = record;
  const error = record.error ? String(dig(output, 'error')) : '';
  if (
    dig(record.input, 'refusedBy') === REFUSED_INPUT.refusedBy ||
    /^Tool call \S+ (was rejected|emitted invalid)/.test(error)
  )
    return undefined;
  const callId = optionalText(record, 'id');
  const call = clineCall(record, startDir);
  if (error.includes('NOT a tool or system failure'))
    return { kind: 'ended', calls: [{ callId, tool: call.tool, input: call.input, by: 'user' }] };
  return {
    kind: 'result',
    callId,
    call,
    ok: !error && [output].flat().every((item) => dig(item, 'success') !== false),
    durationMs: typeof record.durationMs === 'number' ? record.durationMs : undefined,
    output,
    shown: onlyWrites(call) ? undefined : output,
    replaceable: false,
  };
}

/**
 * A hook cannot skip a call, but it can replace the input, and Cline's own tools then fail while the agent goes on. An
 * MCP tool would run with any input, so only ending the run stops it. `systemMessage` is for `doctor`; Cline drops it.
 */
function answer(_event: string, { stop, toAgent, toUser }: Reply, payload?: Fields): HookOutput {
  if (!stop) return printed({ context: toAgent, systemMessage: toUser });
  const checksItsInput = TOOLS.has(String(dig(payload, 'tool_call', 'name')));
  return printed(
    checksItsInput
      ? { overrideInput: REFUSED_INPUT, context: `${stop.reason}\n${NOT_RUN}` }
      : cancellation(stop.reason),
  );
}
