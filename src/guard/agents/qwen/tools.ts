// Qwen Code's tools as actions.
import { type Fields, optionalText, text } from '../../../base/fields.js';
import type { Action, Call } from '../../../core/model/call.js';
import {
  bash,
  callOf,
  edit,
  otherTool,
  replacement,
  ripgrep,
  runningIn,
  type Tools,
  type Translate,
} from '../tools.js';

/** Qwen Code trims a path, and drops the backslashes that a shell would need in it. */
const meaningOf = (path: string): string => path.trim().replace(/\\([ \t()[\]{};|*?$`'"#&<>!~,])/g, '$1');

const fileIn = (input: Fields, field = 'file_path'): string => meaningOf(text(input, field));
const folderIn = (input: Fields): string => meaningOf(optionalText(input, 'path') ?? '.');
const read = (input: Fields): Action[] => [{ kind: 'read', path: fileIn(input) }];

export const TOOLS: Tools = new Map<string, Translate>([
  ['run_shell_command', bash],
  ['monitor', bash],
  ['read_file', read],
  ['zoom_image', read],
  ['write_file', (input) => [replacement(fileIn(input), optionalText(input, 'content'))]],
  ['edit', (input) => [edit(fileIn(input), input)]],
  ['notebook_edit', (input) => [{ kind: 'write', path: fileIn(input, 'notebook_path'), how: 'edit' }]],
  ['list_directory', (input) => [{ kind: 'list', path: folderIn(input) }]],
  ['glob', (input) => [{ kind: 'list', path: folderIn(input), pattern: text(input, 'pattern') }]],
  ['grep_search', (input) => [ripgrep(folderIn(input), input, true)]],
  ['web_fetch', (input) => [{ kind: 'fetch', url: text(input, 'url') }]],
]);

export function qwenCall(payload: Fields): Call {
  const tool = text(payload, 'tool_name');
  const translate = TOOLS.get(tool) ?? otherTool(tool);
  const call = callOf(tool, payload.tool_input, text(payload, 'cwd'), translate);
  return translate === bash ? runningIn('directory', call) : call;
}
