// Pi's tools as actions. It has no MCP client or subagents of its own; extensions add them as further tools.
import { type Fields, fieldsOf, optionalText, text } from '../../../base/fields.js';
import type { Call } from '../../../core/model/call.js';
import { bash, callOf, edit, otherTool, replacement, ripgrep, type Tools, type Translate } from '../tools.js';

/** Pi drops a leading `@`, and reads Unicode's other spaces as plain ones. */
const meaningOf = (path: string): string =>
  path.replace(/^@/, '').replace(/[\u00a0\u2000-\u200a\u202f\u205f\u3000]/g, ' ');

const fileIn = (input: Fields): string => meaningOf(text(input, 'path'));
const folderIn = (input: Fields): string => meaningOf(optionalText(input, 'path') ?? '.');

const change: Translate = (input) => {
  const changes = Array.isArray(input.edits) && input.edits.length > 0 ? input.edits : [input];
  return changes.map((one) => edit(fileIn(input), fieldsOf(one, 'an edit'), ['oldText', 'newText']));
};

export const TOOLS: Tools = new Map<string, Translate>([
  ['bash', bash],
  ['read', (input) => [{ kind: 'read', path: fileIn(input) }]],
  ['write', (input) => [replacement(fileIn(input), optionalText(input, 'content'))]],
  ['edit', change],
  ['grep', (input) => [ripgrep(folderIn(input), input, true)]],
  ['find', (input) => [{ kind: 'list', path: folderIn(input), pattern: text(input, 'pattern') }]],
  ['ls', (input) => [{ kind: 'list', path: folderIn(input) }]],
]);

export function piCall(payload: Fields): Call {
  const tool = text(payload, 'tool_name');
  return callOf(tool, payload.tool_input ?? {}, text(payload, 'cwd'), TOOLS.get(tool) ?? otherTool(tool));
}
