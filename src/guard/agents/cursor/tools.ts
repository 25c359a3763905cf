// Cursor's tools as actions. Its documentation gives only the shell's fields, so each known spelling is accepted.
import { resolve } from 'node:path';
import { type Fields, fieldsIn, optionalText, text } from '../../../base/fields.js';
import { patchActions } from '../../../core/effects/patch.js';
import type { Action, Call } from '../../../core/model/call.js';
import { callOf, edit, otherTool, replacement, ripgrep, shell, type Tools, type Translate } from '../tools.js';

const firstOf = (input: Fields, ...names: string[]): string | undefined =>
  names.map((name) => optionalText(input, name)).find(Boolean);
const fileIn = (input: Fields): string => firstOf(input, 'path', 'target_file') ?? text(input, 'file_path');
const folderIn = (input: Fields): string => firstOf(input, 'file_path', 'path', 'target_directory') ?? '.';

const list: Translate = (input) => [
  { kind: 'list', path: folderIn(input), pattern: firstOf(input, 'glob_pattern', 'pattern') },
];
const fetchPage: Translate = (input) => [{ kind: 'fetch', url: text(input, 'url') }];

export const TOOLS: Tools = new Map<string, Translate>([
  ['Shell', shell],
  ['Read', (input) => [{ kind: 'read', path: fileIn(input) }]],
  ['Write', write],
  ['StrReplace', write],
  ['ApplyPatch', (input) => patchActions(firstOf(input, 'patch') ?? text(input, 'input'))],
  ['Delete', (input) => [{ kind: 'delete', path: fileIn(input) }]],
  ['Grep', grep],
  ['Glob', list],
  ['List', list],
  ['WebFetch', fetchPage],
  ['Fetch', fetchPage],
]);

export function cursorCall(payload: Fields, cwd: string): Call {
  const tool = text(payload, 'tool_name');
  const { tool_input: given } = payload;
  const input = typeof given === 'string' ? (fieldsIn(given) ?? { input: given }) : (given ?? {});
  // This event does not name the server.
  const mcp: Translate = () => [{ kind: 'mcp', server: 'MCP', name: tool.slice(4) }];
  const call = callOf(tool, input, cwd, TOOLS.get(tool) ?? (tool.startsWith('MCP:') ? mcp : otherTool(tool)));
  return tool === 'Shell'
    ? { ...call, cwd: resolve(cwd, firstOf(call.input, 'working_directory', 'cwd') ?? '.') }
    : call;
}

function write(input: Fields): Action[] {
  const isWhole = 'content' in input || 'contents' in input;
  return [isWhole ? replacement(fileIn(input), firstOf(input, 'content', 'contents')) : edit(fileIn(input), input)];
}

/** It shows the matching lines unless told otherwise. */
function grep(input: Fields): Action[] {
  return [ripgrep(folderIn(input), { pattern: '', ...input }, (input.output_mode ?? 'content') === 'content')];
}
