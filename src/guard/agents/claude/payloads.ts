// Claude Code's hook payloads as neutral events.

import type { Environment } from '../../../base/environment.js';
import { absolutePath, type Fields, fieldsIn, fieldsOf, isFields, optionalText, text } from '../../../base/fields.js';
import type { Call } from '../../../core/model/call.js';
import type { FileFacts } from '../../../core/model/files.js';
import type { Adapter, AgentLocation } from '../adapter.js';
import type { AfterCall, Asking, EndedCall, Happening, Subagent, SubagentLink } from '../events.js';
import { pathIn, sessionEnd, sessionStart } from '../protocol.js';
import { toolLimitsOf } from './definitions.js';
import { claudeCall } from './tools.js';

type Reader = (payload: Fields, where: AgentLocation) => Happening | undefined;

const READERS = new Map<string, Reader>([
  ['PreToolUse', beforeCall],
  ['PostToolUse', (payload) => afterCall(payload, true, payload.tool_response)],
  ['PostToolUseFailure', (payload) => afterCall(payload, false, payload.error)],
  ['PostToolBatch', batch],
  ['PermissionRequest', (payload) => ({ kind: 'permission', tool: text(payload, 'tool_name') })],
  ['PermissionDenied', (payload) => ({ kind: 'ended', calls: [{ ...ended(payload, 'reason'), by: 'permissions' }] })],
  ['Notification', notification],
  ['SessionStart', sessionStart],
  ['SessionEnd', sessionEnd],
  ['UserPromptSubmit', prompt],
  ['SubagentStart', () => ({ kind: 'subagent', phase: 'start' })],
  ['SubagentStop', () => ({ kind: 'subagent', phase: 'stop' })],
  ['ConfigChange', configChange],
  ['DirectoryAdded', (payload) => ({ kind: 'settings', file: absolutePath(payload, 'directory'), addsFolder: true })],
]);

export const NOTIFICATIONS = [...READERS.keys()].filter((event) => event !== 'PreToolUse');

export const translate: Adapter['translate'] = (event, payload, env, files) => {
  const read = READERS.get(event);
  if (!read) return undefined;
  const cwd = absolutePath(payload, 'cwd');
  // Claude Code sets this itself for every hook, over anything that a project's settings say.
  const startDir = pathIn(env.CLAUDE_PROJECT_DIR);
  const happening = read(payload, { env, files, startDir: startDir ?? cwd });
  const session = text(payload, 'session_id');
  return happening && { session, cwd, startDir, subagent: subagentOf(payload, files), ...happening };
};

const callIn = (payload: Fields): Call =>
  claudeCall(text(payload, 'tool_name'), payload.tool_input, text(payload, 'cwd'));

function beforeCall(payload: Fields, where: AgentLocation): Happening {
  const agentType = optionalText(payload, 'agent_id') && optionalText(payload, 'agent_type');
  return {
    kind: 'call',
    callId: optionalText(payload, 'tool_use_id'),
    call: { ...callIn(payload), toolLimits: agentType ? toolLimitsOf(agentType, where) : undefined },
    asking: asking(optionalText(payload, 'permission_mode'), where.env),
  };
}

function isHeadless(env: Environment): boolean {
  const attended = env.CLAUDE_CODE_SESSION_ATTENDED;
  return attended ? attended === '0' : (env.CLAUDE_CODE_ENTRYPOINT?.startsWith('sdk-') ?? false);
}

function asking(mode: string | undefined, env: Environment): Asking {
  if (isHeadless(env) || mode === 'dontAsk') return 'impossible';
  return mode === 'bypassPermissions' || mode === 'auto' ? 'skipped' : 'prompted';
}

function afterCall(payload: Fields, ok: boolean, output: unknown): AfterCall {
  const call = callIn(payload);
  const callId = optionalText(payload, 'tool_use_id');
  const response = isFields(output) ? output : {};
  const started = /^(Agent|Task)$/.test(call.tool) ? optionalText(response, 'agentId') : undefined;
  return {
    kind: 'result',
    callId,
    call,
    ok,
    durationMs: typeof payload.duration_ms === 'number' ? payload.duration_ms : undefined,
    output,
    shown: shownPart(call, output),
    replaceable: ok && isText(call, response),
    started: started === undefined ? undefined : { id: started, callId, brief: optionalText(call.input, 'prompt') },
  };
}

const isText = ({ tool }: Call, response: Fields): boolean =>
  tool === 'Read'
    ? /^(text|notebook)$/.test(String(response.type))
    : /^(Bash|Grep|(Task|Bash)Output|mcp__.*)$/.test(tool) && !response.isImage;

/** Results also carry what the model wrote itself, whole files that it never sees, and images. */
function shownPart({ tool, actions }: Call, output: unknown): unknown {
  if (!isFields(output)) return output;
  if (actions.some(({ kind }) => kind === 'write') || output.isImage) return undefined;
  if (tool === 'Read') return isFields(output.file) ? (output.file.content ?? output.file.cells) : undefined;
  if (tool === 'Agent' || tool === 'Task') return output.content;
  return actions.length > 0 || /^(WebSearch|ReadMcpResource|(Task|Bash)Output)/.test(tool) ? output : undefined;
}

function batch(payload: Fields): Happening {
  if (!Array.isArray(payload.tool_calls)) throw new Error('"tool_calls" must be a list');
  return { kind: 'ended', calls: payload.tool_calls.map((call) => ended(fieldsOf(call, 'a call'), 'tool_response')) };
}

/** Nothing but the text that the model got says who refused a call. */
const REFUSERS: readonly (readonly [EndedCall['by'], RegExp])[] = [
  ['other', /^\w+:\S+ hook error|^<tool_use_error>String to replace|^Exit code \d/],
  ['tool-list', /No such tool available: \S+\. \S+ is (not among|disabled)/],
  ['user', /^The user doesn't want to/],
  [
    'permissions',
    /permission\b.*\bdenied|denied by your permission|haven't granted it|(needs|requires?) approval|was blocked/is,
  ],
];

function ended(call: Fields, field: string): EndedCall {
  const said = call[field];
  const message = typeof said === 'string' ? said.slice(0, 1000) : '';
  return {
    callId: optionalText(call, 'tool_use_id'),
    tool: text(call, 'tool_name'),
    input: isFields(call.tool_input) ? call.tool_input : {},
    by: REFUSERS.find(([, pattern]) => pattern.test(message))?.[0] ?? 'other',
    message,
  };
}

/** News of a background task arrives as a prompt too, but the user has not spoken. */
function prompt(payload: Fields, { env }: AgentLocation): Happening {
  const said = text(payload, 'prompt');
  const source = payload.source ?? 'user';
  const typed =
    !isHeadless(env) && (source === 'user' || (source === 'sdk' && env.CLAUDE_CODE_SESSION_ATTENDED === '1'));
  if (!said.startsWith('<task-notification>')) return { kind: 'prompt', text: said, typed };
  const start = said.search(/<(event|result)>/);
  return {
    kind: 'background',
    text: start < 0 ? '' : said.slice(start).replace(/<\/?(event|result|task-notification)>/g, ''),
  };
}

function notification(payload: Fields): Happening | undefined {
  return payload.notification_type === 'permission_prompt'
    ? { kind: 'permission', tool: '', waiting: true }
    : undefined;
}

function configChange(payload: Fields): Happening | undefined {
  const file = optionalText(payload, 'file_path');
  return file ? { kind: 'settings', file } : undefined;
}

// No payload says who started a subagent or why; Claude Code writes that beside the session's transcript.

const MAX_BYTES = 4 * 2 ** 20;

function subagentOf(payload: Fields, files: FileFacts): Subagent | undefined {
  const id = optionalText(payload, 'agent_id');
  if (!id) return undefined;
  const transcript = optionalText(payload, 'transcript_path');
  const type = optionalText(payload, 'agent_type');
  return { id, type, link: () => (transcript ? linkOf(id, transcript, files) : undefined) };
}

function linkOf(id: string, transcript: string, files: FileFacts): SubagentLink | undefined {
  const folder = `${transcript.replace(/\.jsonl$/, '')}/subagents`;
  const stem = [folder, ...files.list(`${folder}/workflows`).map((run) => `${folder}/workflows/${run}`)]
    .map((place) => `${place}/agent-${id}`)
    .find((candidate) => files.kind(`${candidate}.meta.json`));
  const meta = stem && fieldsIn(files.text(`${stem}.meta.json`, MAX_BYTES));
  if (!meta) return undefined;
  const message = fieldsIn(files.text(`${stem}.jsonl`, MAX_BYTES)?.split('\n', 1)[0])?.message;
  const string = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);
  const link = {
    type: string(meta.agentType),
    description: string(meta.description),
    parent: string(meta.parentAgentId),
    callId: string(meta.toolUseId),
    brief: isFields(message) ? string(message.content) : undefined,
  };
  return link.brief || link.callId ? link : undefined;
}
