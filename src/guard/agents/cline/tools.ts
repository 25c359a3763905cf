// Cline's tools as actions. Each takes a batch, and forgives many shapes: one item for a list, a string for an object.
import { type Fields, isFields, optionalText, text, texts } from '../../../base/fields.js';
import { shellQuoted } from '../../../base/text.js';
import { patchActions } from '../../../core/effects/patch.js';
import type { Action, Call } from '../../../core/model/call.js';
import { callOf, edit, otherTool, replacement, type Tools, type Translate } from '../tools.js';

/** The strings at the ends of `fields`, however they are nested. `input` stands for an input that is no object. */
function itemsIn(value: unknown, fields: readonly string[]): string[] {
  if (typeof value === 'string') return [value];
  if (Array.isArray(value)) return value.flatMap((item) => itemsIn(item, fields));
  if (!isFields(value)) return [];
  const items = [...fields, 'input'].flatMap((field) => itemsIn(value[field], fields));
  // A command may come as a program and its arguments.
  const args = typeof value.command === 'string' ? texts(value, 'args').map(shellQuoted) : [];
  return items.map((item) => (item === value.command ? [item, ...args].join(' ') : item));
}

const batch =
  (fields: readonly string[], action: (item: string) => Action): Translate =>
  (input) => {
    const items = itemsIn(input, fields);
    if (items.length === 0) throw new Error(`"${fields[0]}" is missing`);
    return items.map(action);
  };

const COMMAND_FIELDS = ['commands', 'command', 'cmd'];
const FILE_FIELDS = ['files', 'paths', 'file_paths', 'path', 'file_path', 'filePath'];

export const TOOLS: Tools = new Map<string, Translate>([
  ['run_commands', batch(COMMAND_FIELDS, (command) => ({ kind: 'shell', command, shell: 'bash' }))],
  ['read_files', batch(FILE_FIELDS, (path) => ({ kind: 'read', path }))],
  ['search_codebase', batch(['queries'], (pattern) => ({ kind: 'search', path: '.', pattern, showsContent: true }))],
  ['fetch_web_content', batch(['requests', 'url'], (url) => ({ kind: 'fetch', url }))],
  ['editor', editor],
  ['apply_patch', (input) => patchActions(text(input, 'input'))],
]);

/** `record` is a payload's `tool_call` or `tool_result`. */
export function clineCall(record: Fields, cwd: string): Call {
  const tool = text(record, 'name');
  const input = isFields(record.input) ? record.input : { input: record.input };
  // An MCP tool is named `server__tool`.
  const call = callOf(tool, input, cwd, TOOLS.get(tool) ?? otherTool(/.__./.test(tool) ? `mcp__${tool}` : tool));
  if (tool !== 'run_commands') return call;
  // Reports and questions name a shell call by its `command`.
  return { ...call, input: { ...input, command: itemsIn(input, COMMAND_FIELDS).join('\n') } };
}

function editor(input: Fields): Action[] {
  const path = text(input, 'path');
  const isWhole = !optionalText(input, 'old_text') && (input.insert_line ?? undefined) === undefined;
  return [isWhole ? replacement(path, optionalText(input, 'new_text')) : edit(path, input, ['old_text', 'new_text'])];
}
