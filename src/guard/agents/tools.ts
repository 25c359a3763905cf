// What the adapters' tables of tools share. A tool that no table lists touches nothing that Curfew judges.

import { messageOf } from '../../base/errors.js';
import { type Fields, fieldsOf, optionalText, text } from '../../base/fields.js';
import type { Action, Call } from '../../core/model/call.js';

export type Translate = (input: Fields) => readonly Action[];

/** `cwd` is absolute. Throws if the input lacks what the tool needs. */
export function callOf(tool: string, input: unknown, cwd: string, translate: Translate): Call {
  try {
    const fields = fieldsOf(input, 'it');
    return { tool, input: fields, cwd, actions: translate(fields) };
  } catch (error) {
    throw new Error(`the input of ${tool} is malformed: ${messageOf(error)}`);
  }
}

export const shell: Translate = (input) => [{ kind: 'shell', command: text(input, 'command') }];

export const replacement = (path: string, content = ''): Action => ({ kind: 'write', path, how: 'replace', content });

export const edit = (path: string, change: Fields, [from, to] = ['old_string', 'new_string']): Action => ({
  kind: 'write',
  path,
  how: 'edit',
  content: optionalText(change, to) ?? '',
  replaces: optionalText(change, from) ?? '',
});

/** The search tool that several agents have modelled on ripgrep. */
export function ripgrep(path: string, input: Fields, showsContent = input.output_mode === 'content'): Action {
  const type = optionalText(input, 'type');
  const include = optionalText(input, 'glob') ?? (type && `*.${type}`);
  return { kind: 'search', path, pattern: text(input, 'pattern'), include, showsContent };
}

/** For a tool named `mcp__server__name`. */
export function mcpActions(tool: string): readonly Action[] {
  const [, server, name] = /^mcp__(.+?)__(.+)$/s.exec(tool) ?? [];
  return server && name ? [{ kind: 'mcp', server, name }] : [];
}

/** A write's result only repeats what the model wrote itself. */
export const onlyWrites = ({ actions }: Call): boolean =>
  actions.length > 0 && actions.every(({ kind }) => kind === 'write' || kind === 'move' || kind === 'delete');

export const showsCommandOutput = ({ actions }: Call): boolean => actions.some(({ kind }) => kind === 'shell');
