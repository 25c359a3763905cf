// Codex's hook payloads as neutral events. A call's `cwd` is its `workdir`, so only the log knows where a session began.

import { basename } from 'node:path';
import type { Environment } from '../../../base/environment.js';
import { absolutePath, type Fields, fieldsIn, isFields, optionalText, text } from '../../../base/fields.js';
import { patchActions } from '../../../core/effects/patch.js';
import type { Call } from '../../../core/model/call.js';
import type { FileFacts } from '../../../core/model/files.js';
import type { Adapter } from '../adapter.js';
import type { Happening, Subagent, SubagentLink } from '../events.js';
import { sessionEnd, sessionStart, userPrompt } from '../protocol.js';
import { callOf, onlyWrites, otherTool, showsCommandOutput, type Tools, type Translate } from '../tools.js';

const MAX_TRANSCRIPT_BYTES = 32 * 2 ** 20;

const READERS = new Map<string, (payload: Fields, env: Environment) => Happening>([
  ['PreToolUse', beforeCall],
  ['PostToolUse', afterCall],
  ['PermissionRequest', (payload) => ({ kind: 'permission', tool: text(payload, 'tool_name') })],
  ['SessionStart', sessionStart],
  ['SessionEnd', sessionEnd],
  ['UserPromptSubmit', (payload, env) => userPrompt(payload, env, 'CODEX_THREAD_ID', 'CODEX_SESSION_ID')],
  ['SubagentStart', () => ({ kind: 'subagent', phase: 'start' })],
  ['SubagentStop', () => ({ kind: 'subagent', phase: 'stop' })],
]);

export const NOTIFICATIONS = [...READERS.keys()].filter((event) => event !== 'PreToolUse');

export const translate: Adapter['translate'] = (event, payload, env, files) => {
  const read = READERS.get(event);
  if (!read) return undefined;
  const cwd = absolutePath(payload, 'cwd');
  return { session: text(payload, 'session_id'), cwd, subagent: subagentOf(payload, files), ...read(payload, env) };
};

/** An input that is not an object belongs to a free-form tool, or to one without parameters. */
function callIn(payload: Fields): Call {
  const { tool_input: input } = payload;
  return codexCall(text(payload, 'tool_name'), isFields(input) ? input : { input }, text(payload, 'cwd'));
}

/** A patch in a heredoc comes twice: as the shell call, which gets no result, and then as `apply_patch` below it. */
const heredocCallId = (payload: Fields): string | undefined =>
  payload.tool_name === 'apply_patch' ? optionalText(payload, 'parent_tool_use_id') : undefined;

const callIdIn = (payload: Fields): string | undefined =>
  heredocCallId(payload) ?? optionalText(payload, 'tool_use_id');

function beforeCall(payload: Fields): Happening {
  const restated = heredocCallId(payload) !== undefined;
  return { kind: 'call', callId: callIdIn(payload), call: callIn(payload), asking: 'impossible', restated };
}

/** A command's exit code is not in the payload, and other tools that fail fire no event. */
function afterCall(payload: Fields): Happening {
  const call = callIn(payload);
  const output = payload.tool_response;
  const shown = onlyWrites(call) ? undefined : output;
  const replaceable = showsCommandOutput(call) && typeof output === 'string';
  return { kind: 'result', callId: callIdIn(payload), call, ok: true, output, shown, replaceable };
}

function subagentOf(payload: Fields, files: FileFacts): Subagent | undefined {
  const id = optionalText(payload, 'agent_id');
  if (!id) return undefined;
  const transcript = optionalText(payload, 'agent_transcript_path') ?? optionalText(payload, 'transcript_path');
  const link = (): SubagentLink | undefined => {
    const [firstRow] = (transcript && files.text(transcript, MAX_TRANSCRIPT_BYTES)?.split('\n', 1)) || [];
    const meta = fieldsIn(firstRow)?.payload;
    if (!isFields(meta) || meta.id !== id) return undefined;
    const parent = optionalText(meta, 'parent_thread_id');
    // The last part of the path is the `task_name` of the call that started it.
    const path = optionalText(meta, 'agent_path');
    return { parent: parent === payload.session_id ? undefined : parent, description: path && basename(path) };
  };
  return { id, type: optionalText(payload, 'agent_type'), link };
}

// Codex's tools as actions. It reads and searches through the shell.

export const TOOLS: Tools = new Map<string, Translate>([
  // No hook fires for `write_stdin`, and the payload does not say whether a terminal was asked for.
  ['Bash', (input) => [{ kind: 'shell', command: text(input, 'command'), unseenInput: true }]],
  ['apply_patch', (input) => patchActions(text(input, 'command'))],
  ['view_image', (input) => [{ kind: 'read', path: text(input, 'path') }]],
]);

export const codexCall = (tool: string, input: unknown, cwd: string): Call =>
  callOf(tool, input, cwd, TOOLS.get(tool) ?? otherTool(tool));
