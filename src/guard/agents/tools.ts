// What the adapters' tables of tools share.

import { resolve } from 'node:path';
import { messageOf } from '../../base/errors.js';
import { type Fields, fieldsOf, optionalText, text } from '../../base/fields.js';
import { shellQuoted } from '../../base/text.js';
import type { Action, Call } from '../../core/model/call.js';

export type Translate = (input: Fields) => readonly Action[];
export type Tools = ReadonlyMap<string, Translate>;

/** `cwd` is absolute. Throws if the input lacks what the tool needs. */
export function callOf(tool: string, input: unknown, cwd: string, translate: Translate): Call {
  try {
    const fields = fieldsOf(input, 'it');
    return { tool, input: fields, cwd, actions: translate(fields) };
  } catch (error) {
    throw new Error(`the input of ${tool} is malformed: ${messageOf(error)}`);
  }
}

/** For a shell tool that names, in `field`, the folder to run in. */
export const runningIn = (field: string, call: Call): Call =>
  showsCommandOutput(call) ? { ...call, cwd: resolve(call.cwd, optionalText(call.input, field) ?? '.') } : call;

export const shell: Translate = (input) => [{ kind: 'shell', command: text(input, 'command') }];

/** For an agent that runs Bash, whatever the user's shell is. */
export const bash: Translate = (input) => [{ kind: 'shell', command: text(input, 'command'), shell: 'bash' }];

export const replacement = (path: string, content = ''): Action => ({ kind: 'write', path, how: 'replace', content });

export const edit = (path: string, change: Fields, [from, to] = ['old_string', 'new_string']): Action => ({
  kind: 'write',
  path,
  how: 'edit',
  content: optionalText(change, to) ?? '',
  replaces: optionalText(change, from) ?? '',
});

export const asksForContext = (input: Fields): true | undefined =>
  ['-A', '-B', '-C', 'context', 'before', 'after', 'multiline'].some((name) => input[name]) || undefined;

/** The search tool that several agents have modelled on ripgrep. */
export function ripgrep(path: string, input: Fields, showsContent = input.output_mode === 'content'): Action {
  const type = optionalText(input, 'type');
  const include = optionalText(input, 'glob') ?? (type && `*.${type}`);
  return {
    kind: 'search',
    path,
    pattern: text(input, 'pattern'),
    include,
    showsContent,
    showsContext: asksForContext(input),
  };
}

/** For a tool that no table lists. One named `mcp__server__name` is an MCP tool. */
export function otherTool(tool: string): Translate {
  const [, server, name] = /^mcp__(.+?)__(.+)$/s.exec(tool) ?? [];
  return server && name ? () => [{ kind: 'mcp', server, name }] : (input) => unknownActions(tool, input);
}

const COMMAND = /^(cmd|command(_?line)?|(shell|bash)_?command)$/i;
const FOLDER = /^(cwd|workdir|working_?dir(ectory)?)$/i;
const PLACE = /(paths?|^files?|file_?names?|dir|directory|folder|ur[li]s?|endpoint|href|destination)$/i;

/** Its name alone says nothing: agents have tools of their own that delete a to-do or send a message to a subagent. */
function unknownActions(tool: string, input: Fields): Action[] {
  const valuesOf = (key: RegExp): unknown[] =>
    Object.keys(input).flatMap((name) => (key.test(name) ? [input[name]] : []));
  const isText = (value: unknown): value is string => typeof value === 'string' && value !== '';
  const quoted = (words: unknown): string[] => (Array.isArray(words) ? words.filter(isText).map(shellQuoted) : []);
  const folder = valuesOf(FOLDER).find(isText);
  const commands = valuesOf(COMMAND).flatMap((given): Action[] => {
    const line = [...(isText(given) ? [given] : quoted(given)), ...quoted(input.args)].join(' ');
    return line ? [{ kind: 'shell', command: folder ? `cd ${shellQuoted(folder)}\n${line}` : line }] : [];
  });
  // Beside a command, a path is where it runs.
  const runs = commands.length > 0 && /run|exec|shell|bash|terminal|command/i.test(tool);
  const namesPlace = !runs && valuesOf(PLACE).flat().some(isText);
  return namesPlace ? [...commands, { kind: 'mcp', server: 'agent', name: tool }] : commands;
}

/** A write's result only repeats what the model wrote itself. */
export const onlyWrites = ({ actions }: Call): boolean =>
  actions.length > 0 && actions.every(({ kind }) => kind === 'write' || kind === 'move' || kind === 'delete');

export const showsCommandOutput = ({ actions }: Call): boolean => actions.some(({ kind }) => kind === 'shell');
