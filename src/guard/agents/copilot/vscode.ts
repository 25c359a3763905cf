// Copilot chat in VS Code, from its source. It loads Copilot CLI's hooks, but has tools and a protocol of its own.
import { fileURLToPath } from 'node:url';
import { type Fields, fieldsOf, optionalText, text, texts } from '../../../base/fields.js';
import { homeOf } from '../../../base/state.js';
import { shellQuoted } from '../../../base/text.js';
import type { Action, Call } from '../../../core/model/call.js';
import type { Adapter, AgentLocation } from '../adapter.js';
import { codex } from '../codex/index.js';
import { pathIn } from '../protocol.js';
import { callOf, edit, onlyWrites, replacement, shell, showsCommandOutput, type Translate } from '../tools.js';
import { copilot } from './index.js';
import { copilotCall } from './tools.js';

const pathOf = (path: string): string => (path.startsWith('file://') ? fileURLToPath(path) : path);
const fileIn = (input: Fields): string => pathOf(text(input, 'filePath'));
const replace = (change: Fields): Action => edit(fileIn(change), change, ['oldString', 'newString']);
const read: Translate = (input) => [{ kind: 'read', path: fileIn(input) }];
const nothing: Translate = () => [];

const TOOLS = new Map<string, Translate>([
  ['run_in_terminal', shell],
  ['send_to_terminal', shell],
  ['create_and_run_task', task],
  ['read_file', read],
  ['view_image', read],
  ['create_file', (input) => [replacement(fileIn(input), optionalText(input, 'content'))]],
  ['create_directory', (input) => [{ kind: 'exec', argv: ['mkdir', '-p', '--', pathOf(text(input, 'dirPath'))] }]],
  ['replace_string_in_file', (input) => [replace(input)]],
  [
    'multi_replace_string_in_file',
    (input) => [input.replacements].flat().map((one) => replace(fieldsOf(one, 'an edit'))),
  ],
  ['insert_edit_into_file', (input) => [edit(fileIn(input), input, ['oldString', 'code'])]],
  ['edit_notebook_file', (input) => [{ kind: 'write', path: fileIn(input), how: 'edit' }]],
  ['list_dir', (input) => [{ kind: 'list', path: pathOf(text(input, 'path')) }]],
  ['file_search', (input) => [{ kind: 'list', path: '.', pattern: text(input, 'query') }]],
  ['grep_search', search],
  ['fetch_webpage', (input) => texts(input, 'urls').map(fetched)],
  // Its paths name notes in the editor's own storage.
  ['memory', nothing],
  ['get_errors', nothing],
]);

export const vsCodeChat: Adapter = {
  ...copilot,
  title: 'Copilot chat in VS Code',
  translate(event, given, env, files) {
    // A window with no folder open sends none.
    const cwd = pathIn(optionalText(given, 'cwd')) ?? homeOf(env);
    const payload: Fields = { ...given, cwd, session_id: given.session_id ?? given.sessionId ?? 'vscode' };
    if (event !== 'PreToolUse' && event !== 'PostToolUse') return copilot.translate(event, payload, env, files);
    const call = callIn(payload, { env, files, startDir: cwd });
    const callId = optionalText(payload, 'tool_use_id')?.replace(/__vscode-\d+$/, '');
    const common = { session: text(payload, 'session_id'), cwd, call, callId };
    // Nothing in a payload says whether the user has switched prompts off.
    if (event === 'PreToolUse') return { ...common, kind: 'call', asking: 'impossible' };
    const output = payload.tool_response;
    const replaceable = showsCommandOutput(call) && typeof output === 'string';
    return { ...common, kind: 'result', ok: true, output, shown: onlyWrites(call) ? undefined : output, replaceable };
  },
  answer: codex.answer,
  sent: (payload) =>
    typeof payload.timestamp === 'string' &&
    !('permission_mode' in payload || 'cursor_version' in payload) &&
    ('tool_use_id' in payload || /copilot-chat/i.test(String(payload.transcript_path))),
};

function callIn(payload: Fields, where: AgentLocation): Call {
  const tool = text(payload, 'tool_name');
  const [, server, name] = /^mcp_([^_]+)_(.+)$/s.exec(tool) ?? [];
  const translate: Translate | undefined = server && name ? () => [{ kind: 'mcp', server, name }] : TOOLS.get(tool);
  return translate ? callOf(tool, payload.tool_input, where.startDir, translate) : copilotCall(payload, where);
}

function task(input: Fields): Action[] {
  const definition = fieldsOf(input.task, '"task"');
  return [
    { kind: 'shell', command: [text(definition, 'command'), ...texts(definition, 'args').map(shellQuoted)].join(' ') },
  ];
}

function search(input: Fields): Action[] {
  const glob = optionalText(input, 'includePattern') ?? '';
  const isPlain = glob !== '' && !/[*?[{]/.test(glob);
  const path = isPlain ? glob : glob.replace(/[^/]*[*?[{].*$/s, '') || '.';
  const include = isPlain ? undefined : glob.split('/').at(-1) || undefined;
  return [{ kind: 'search', path, pattern: text(input, 'query'), include, showsContent: true }];
}

const fetched = (url: string): Action =>
  url.startsWith('file://') ? { kind: 'read', path: pathOf(url) } : { kind: 'fetch', url };
