// Whether a change to an agent's JSON settings only takes permissions away.
import { isDeepStrictEqual } from 'node:util';
import { attempt } from '../../base/errors.js';
import type { FileFacts } from '../model/files.js';

const MAX_BYTES = 1024 * 1024;
const GRANTS = /^(allow|allowed|allowedTools|additionalDirectories|enabledMcpjsonServers)$/;
const WITHHOLDS = /^(deny|ask|exclude|excludeTools|disallowedTools|disabledMcpjsonServers)$/;

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const isSubset = (some: unknown = [], all: unknown = []): boolean =>
  Array.isArray(some) && Array.isArray(all) && some.every((item) => all.includes(item));

function isNoLooser(before: unknown, after: unknown, key = ''): boolean {
  if (isDeepStrictEqual(before, after)) return true;
  if (GRANTS.test(key)) return isSubset(after, before);
  if (WITHHOLDS.test(key)) return isSubset(before, after);
  // Elsewhere, as under `env` and `hooks`, a list of the same name means something else.
  if (!/^(|permissions|tools)$/.test(key)) return false;
  const [old = {}, next = {}] = [before, after];
  if (!isObject(old) || !isObject(next)) return false;
  return Object.keys({ ...old, ...next }).every((name) => name !== '' && isNoLooser(old[name], next[name], name));
}

/** `replaces` is the text that an edit takes out. Without it, `content` is the whole file. */
export function onlyTightens(path: string, content: string, replaces: string | undefined, files: FileFacts): boolean {
  if (!/\/\.\w+\/(settings(\.local)?|cli(-config)?)\.json$/.test(path)) return false;
  const text = files.kind(path) ? files.text(path, MAX_BYTES) : '{}';
  if (text === undefined || replaces === '' || (replaces !== undefined && !text.includes(replaces))) return false;
  // An edit may be of the first match or of all.
  const results =
    replaces === undefined
      ? [content]
      : [text.replace(replaces, () => content), text.replaceAll(replaces, () => content)];
  const parse = (json: string): unknown => JSON.parse(json.replace(/^\ufeff/, ''));
  return attempt(() => results.every((result) => isNoLooser(parse(text), parse(result)))) ?? false;
}
