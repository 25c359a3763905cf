// Gemini CLI's tools as actions.

import { resolve } from 'node:path';
import { type Fields, isFields, optionalText, text, texts } from '../../../base/fields.js';
import type { Action, Call } from '../../../core/model/call.js';
import type { FileFacts } from '../../../core/model/files.js';
import { asksForContext, bash, callOf, edit, otherTool, replacement, type Tools, type Translate } from '../tools.js';

const WILDCARD = /[*?[{]/;

/** Gemini forgives NULs, a leading `@`, `file://` and percent escapes, so a path may mean either of two files. */
function meaningsOf(path: string): string[] {
  const plain = path.replaceAll('\0', '');
  const bare = plain.replace(/^@[\\/]*(?=.)|^file:\/\//, '');
  try {
    return [...new Set([plain, decodeURIComponent(bare)])];
  } catch {
    return [...new Set([plain, bare])];
  }
}

const onFile =
  (action: (path: string, input: Fields) => Action): Translate =>
  (input) =>
    meaningsOf(text(input, 'file_path')).map((path) => action(path, input));

const inFolder =
  (action: (path: string, input: Fields) => Action): Translate =>
  (input) =>
    meaningsOf(optionalText(input, 'dir_path') ?? '.').map((path) => action(path, input));

export const TOOLS: Tools = new Map<string, Translate>([
  ['run_shell_command', bash],
  ['read_file', onFile((path) => ({ kind: 'read', path }))],
  ['read_many_files', (input) => texts(input, 'include').flatMap(meaningsOf).map(readMatching)],
  ['write_file', onFile((path, input) => replacement(path, optionalText(input, 'content')))],
  ['replace', onFile((path, input) => edit(path, input))],
  ['list_directory', inFolder((path) => ({ kind: 'list', path }))],
  ['glob', inFolder((path, input) => ({ kind: 'list', path, pattern: text(input, 'pattern') }))],
  ['grep_search', inFolder(search)],
  ['search_file_content', inFolder(search)],
  ['web_fetch', webFetch],
]);

export function geminiCall(payload: Fields, files: FileFacts): Call {
  const tool = text(payload, 'tool_name');
  const { mcp_context: mcp } = payload;
  const translate: Translate | undefined = isFields(mcp)
    ? () => [{ kind: 'mcp', server: text(mcp, 'server_name'), name: text(mcp, 'tool_name') }]
    : TOOLS.get(tool);
  const call = callOf(tool, payload.tool_input, text(payload, 'cwd'), translate ?? otherTool(tool));
  const folder = translate === bash && optionalText(call.input, 'dir_path');
  if (!folder) return call;
  const folders = meaningsOf(folder).map((path) => resolve(call.cwd, path));
  return { ...call, cwd: folders.find((path) => files.kind(path)) ?? resolve(call.cwd, folder) };
}

function search(path: string, input: Fields): Action {
  const include = optionalText(input, 'include_pattern');
  return {
    kind: 'search',
    path,
    pattern: text(input, 'pattern'),
    include,
    showsContent: input.names_only !== true,
    showsContext: asksForContext(input),
  };
}

/** Reading all that a glob matches shows what a search for anything would. */
function readMatching(glob: string): Action {
  const parts = glob.split('/');
  const wild = parts.findIndex((part) => WILDCARD.test(part));
  if (wild < 0) return { kind: 'read', path: glob };
  const path = wild === 0 ? '.' : parts.slice(0, wild).join('/') || '/';
  return { kind: 'search', path, pattern: '', include: parts.at(-1), showsContent: true };
}

/** The tool takes each word of its prompt that has `://` for an address; the model behind it may find more. */
function webFetch(input: Fields): Action[] {
  const words = [...texts(input, 'url'), ...texts(input, 'prompt')].flatMap((said) => said.split(/\s+/));
  const urls = words.flatMap((word) => {
    const url = /https?:\/\/.+/i.exec(word)?.[0];
    return url ? [url.replace(/[)\]>"'`.,;:!?]{1,10}$/, '')] : [];
  });
  return [...new Set(urls)].map((url) => ({ kind: 'fetch', url }));
}
