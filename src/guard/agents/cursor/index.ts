// Cursor, from its documentation. Only its generic tool events are hooked: the specific ones fire for the same calls.

import { resolve } from 'node:path';
import type { Environment } from '../../../base/environment.js';
import { type Fields, fieldsIn, optionalText, text, texts } from '../../../base/fields.js';
import { homeOf } from '../../../base/state.js';
import { profile } from '../../../core/model/agents/cursor.js';
import { userFolderOf } from '../../../core/model/agents/profile.js';
import type { Adapter, HookList, HookOutput } from '../adapter.js';
import { commandLineOrRefusal } from '../command.js';
import { jsonIn } from '../config.js';
import type { Happening, Reply } from '../events.js';
import { pathIn, probeOf, sessionEnd, sessionStart, userPrompt } from '../protocol.js';
import { onlyWrites } from '../tools.js';
import { cursorCall, TOOLS } from './tools.js';

const READERS = new Map<string, (payload: Fields, cwd: string, env: Environment) => Happening>([
  ['preToolUse', beforeCall],
  ['postToolUse', (payload, cwd) => afterCall(payload, cwd, true, payload.tool_output)],
  ['postToolUseFailure', failure],
  ['sessionStart', sessionStart],
  ['sessionEnd', sessionEnd],
  ['beforeSubmitPrompt', (payload, _cwd, env) => userPrompt(payload, env, 'CURSOR_AGENT')],
]);

const settings: HookList = {
  file: (env) => resolve(userFolderOf(profile, homeOf(env), env), 'hooks.json'),
  blank: { version: 1 },
  allowsComments: true,
  entry: (command) => ({
    command: commandLineOrRefusal(command),
    timeout: command.timeoutSeconds,
    ...(command.failClosed && { failClosed: true }),
  }),
  managed: {
    file: `${process.platform === 'darwin' ? '/Library/Application Support/Cursor' : '/etc/cursor'}/hooks.json`,
  },
  offSwitches({ env, files }) {
    const file = settings.file(env);
    if (files.kind(file) === 'symlink')
      return [{ file, what: 'is a symbolic link, which Cursor may not load', fix: 'Replace the link with a copy.' }];
    const lacksVersion = files.kind(file) && typeof jsonIn(file, files).version !== 'number';
    return lacksVersion ? [{ file, what: 'has no version, so Cursor ignores it', fix: 'Add "version": 1.' }] : [];
  },
  caveat: 'Curfew follows its documentation and was not tested against Cursor itself: check with `curfew list`.',
};

export const cursor: Adapter = {
  profile,
  name: profile.name,
  title: 'Cursor',
  gates: profile.gates,
  notifications: [...READERS.keys()].filter((event) => event !== 'preToolUse'),
  settings,
  tools: TOOLS,
  translate(event, payload, env) {
    const read = READERS.get(event);
    if (!read) return undefined;
    const [root, ...others] = texts(payload, 'workspace_roots');
    const startDir = pathIn(root) ?? pathIn(env.CURSOR_PROJECT_DIR);
    const cwd = resolve(startDir ?? homeOf(env), optionalText(payload, 'cwd') ?? '.');
    const session = optionalText(payload, 'conversation_id') ?? text(payload, 'session_id');
    const workspace = others.length > 0 ? others.filter(pathIn) : undefined;
    return { session, cwd, startDir, workspace, ...read(payload, cwd, env) };
  },
  answer,
  probe: probeOf('preToolUse', 'Shell'),
  sent: (payload) => 'cursor_version' in payload,
  enclosing: (env) => ({ marked: Boolean(env.CURSOR_AGENT) }),
};

/** Cursor runs a call that this event asks about. */
function beforeCall(payload: Fields, cwd: string): Happening {
  const callId = optionalText(payload, 'tool_use_id');
  return { kind: 'call', callId, call: cursorCall(payload, cwd), asking: 'impossible' };
}

function afterCall(payload: Fields, cwd: string, ok: boolean, output: unknown): Happening {
  const call = cursorCall(payload, cwd);
  const callId = optionalText(payload, 'tool_use_id');
  const durationMs = typeof payload.duration === 'number' ? payload.duration : undefined;
  const shown = onlyWrites(call) ? undefined : (typeof output === 'string' && fieldsIn(output)) || output;
  return { kind: 'result', callId, call, ok, durationMs, output, shown, replaceable: false };
}

/** It fires for a call that was refused too, which must not be recorded as having run. */
function failure(payload: Fields, cwd: string): Happening {
  if (payload.failure_type !== 'permission_denied') return afterCall(payload, cwd, false, payload.error_message);
  const { tool, input } = cursorCall(payload, cwd);
  const message = optionalText(payload, 'error_message')?.slice(0, 1000);
  const callId = optionalText(payload, 'tool_use_id');
  return { kind: 'ended', calls: [{ callId, tool, input, by: 'permissions', message }] };
}

/** Cursor takes silence for a failure, and documents no neutral reply: `allow` is how a hook lets a call go on. */
function answer(event: string, { stop, toAgent, toUser }: Reply): HookOutput {
  const replies: Record<string, object> = {
    // Its CLI gives the model only the user's message.
    preToolUse: stop
      ? { permission: 'deny', user_message: stop.reason, agent_message: stop.reason }
      : { permission: 'allow', user_message: toUser, agent_message: toAgent },
    beforeSubmitPrompt: { continue: true, user_message: toUser },
  };
  return { stdout: `${JSON.stringify(replies[event] ?? { additional_context: toAgent })}\n`, stderr: '', exitCode: 0 };
}
