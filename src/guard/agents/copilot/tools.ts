// Copilot CLI's tools as actions. They arrive under Claude Code's names where it has one, with fields of their own.
import { dirname, join } from 'node:path';
import { type Fields, fieldsIn, isFields, optionalText, text, texts } from '../../../base/fields.js';
import { patchActions } from '../../../core/effects/patch.js';
import type { Action, Call } from '../../../core/model/call.js';
import type { AgentLocation } from '../adapter.js';
import { jsonIn } from '../config.js';
import { bash, callOf, edit, otherTool, replacement, ripgrep, type Tools, type Translate } from '../tools.js';
import { settings } from './settings.js';

const read: Translate = (input) => [{ kind: 'read', path: text(input, 'path') }];
const create: Translate = (input) => [replacement(text(input, 'path'), optionalText(input, 'file_text'))];
const fetchPage: Translate = (input) => [{ kind: 'fetch', url: text(input, 'url') }];
const grep: Translate = (input) => foldersIn(input).map((path) => ripgrep(path, input));

export const TOOLS: Tools = new Map<string, Translate>([
  ['Bash', bash],
  // Some releases can type into a running command.
  ['write_bash', (input) => [{ kind: 'shell', command: text(input, 'input').replaceAll('{enter}', '\n') }]],
  ['Read', read],
  ['Write', create],
  ['Edit', change],
  ['apply_patch', change],
  ['Grep', grep],
  ['rg', grep],
  ['Glob', (input) => foldersIn(input).map((path) => ({ kind: 'list', path, pattern: text(input, 'pattern') }))],
  ['WebFetch', fetchPage],
  ['web_fetch', fetchPage],
]);

export function copilotCall(payload: Fields, where: AgentLocation): Call {
  const tool = text(payload, 'tool_name');
  const { tool_input: given } = payload;
  const input = typeof given === 'string' ? (fieldsIn(given) ?? { input: given }) : (given ?? {});
  const other = tool.includes('-') ? () => mcpActions(tool, where) : otherTool(tool);
  return callOf(tool, input, text(payload, 'cwd'), TOOLS.get(tool) ?? other);
}

function foldersIn(input: Fields): string[] {
  const folders = [...texts(input, 'paths'), ...texts(input, 'path')].filter(Boolean);
  return folders.length > 0 ? folders : ['.'];
}

/** Each model family has an editing tool of its own, and they all arrive as `Edit`. */
function change(input: Fields): readonly Action[] {
  if (input.path === undefined) return patchActions(optionalText(input, 'patch') ?? text(input, 'input'));
  if (input.command === 'view') return read(input);
  return input.command === 'create' ? create(input) : [edit(text(input, 'path'), input, ['old_str', 'new_str'])];
}

/** Only an MCP tool has a hyphen in its name, `server-tool`, but either half may have more. */
function mcpActions(tool: string, { env, startDir, files }: AgentLocation): Action[] {
  const userList = join(dirname(settings.file(env)), '../mcp-config.json');
  const servers = [userList, join(startDir, '.mcp.json'), join(startDir, '.github/mcp.json')].flatMap((file) => {
    const { mcpServers } = jsonIn(file, files);
    return Object.keys(isFields(mcpServers) ? mcpServers : {});
  });
  const [listed] = servers.filter((name) => tool.startsWith(`${name}-`)).sort((a, b) => b.length - a.length);
  const server = listed ?? /^[^_]+(?=-[^_-]*_)|^github-mcp-server|^[^-]*/.exec(tool)?.[0] ?? '';
  return [{ kind: 'mcp', server, name: tool.slice(server.length + 1) }];
}
