// Claude Code's tools as actions.

import { type Fields, fieldsOf, optionalText, text } from '../../../base/fields.js';
import type { Action, Call } from '../../../core/model/call.js';
import { callOf, edit, otherTool, replacement, ripgrep, shell, type Tools, type Translate } from '../tools.js';

const folder = (input: Fields): string => optionalText(input, 'path') ?? '.';

export const TOOLS: Tools = new Map<string, Translate>([
  ['Bash', shell],
  ['Monitor', monitor],
  ['PowerShell', () => [{ kind: 'opaque', language: 'PowerShell' }]],
  ['Read', (input) => [{ kind: 'read', path: text(input, 'file_path') }]],
  ['NotebookRead', (input) => [{ kind: 'read', path: text(input, 'notebook_path') }]],
  ['Write', (input) => [replacement(text(input, 'file_path'), optionalText(input, 'content'))]],
  ['Edit', (input) => [edit(text(input, 'file_path'), input)]],
  ['MultiEdit', multiEdit],
  ['NotebookEdit', (input) => [{ kind: 'write', path: text(input, 'notebook_path'), how: 'edit' }]],
  ['LS', (input) => [{ kind: 'list', path: folder(input) }]],
  ['Glob', (input) => [{ kind: 'list', path: folder(input), pattern: text(input, 'pattern') }]],
  ['Grep', (input) => [ripgrep(folder(input), input)]],
  ['WebFetch', (input) => [{ kind: 'fetch', url: text(input, 'url') }]],
  ['ExitWorktree', exitWorktree],
  ['Artifact', uploading('file_path', 'file_paths')],
  ['Projects', uploading('local_path')],
  ['SendUserFile', uploading('files')],
  ['SendUserMessage', uploading('attachments')],
]);

/** `cwd` is absolute. Throws if the input lacks what the tool needs. */
export const claudeCall = (tool: string, input: unknown, cwd: string): Call =>
  callOf(tool, input, cwd, TOOLS.get(tool) ?? otherTool(tool));

/** It follows either a command's output or a WebSocket. */
function monitor(input: Fields): readonly Action[] {
  if (input.ws === undefined) return shell(input);
  const socket: Action = { kind: 'fetch', url: text(fieldsOf(input.ws, '"ws"'), 'url') };
  return input.command === undefined ? [socket] : [socket, ...shell(input)];
}

function multiEdit(input: Fields): readonly Action[] {
  if (!Array.isArray(input.edits)) throw new Error('"edits" must be a list');
  const changes = input.edits.length > 0 ? input.edits : [{}];
  return changes.map((change) => edit(text(input, 'file_path'), fieldsOf(change, 'an edit')));
}

function exitWorktree(input: Fields): readonly Action[] {
  if (input.action !== 'remove') return [];
  return [{ kind: 'delete', path: '.', worktree: input.discard_changes === true ? 'forced' : 'clean' }];
}

/** A tool that sends the local files in these fields to the vendor. */
function uploading(...names: readonly string[]): Translate {
  return (input) =>
    names
      .flatMap((name) => input[name])
      .filter((path) => typeof path === 'string')
      .map((path) => ({ kind: 'upload', path, to: 'claude.ai' }));
}
