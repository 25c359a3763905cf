// What is kept from the model in a text that it is about to read.
import { isWithin } from '../../base/paths.js';
import type { Call } from '../model/call.js';
import type { Facts } from '../model/facts.js';
import { display } from '../places/names.js';
import { secretArgumentsIn } from './arguments.js';
import { type Leak, leaksInFile } from './leaks.js';
import { namedValuesIn } from './named.js';
import { isSecretSetting } from './settings.js';
import { shapesIn } from './shapes.js';
import type { SecretSpan } from './span.js';
import { isFixture, MAX_SETTINGS_BYTES } from './stores.js';
import { isDistinctive, isPlaceholder, looksRandom } from './values.js';

export const MASK = '[masked by Curfew]';

/** Agents cut a long output down to its two ends, each far shorter than this. */
const MAX_SHOWN = 2 ** 20;

/** A call, a field or an index: `getToken2(user)`, `config.oauth2Key`. */
const CODE =
  /^[!&*(]*[A-Za-z_$][\w$]*(?:(?:\??\.|::|->)[A-Za-z_$][\w$]*)*[(<[]|^[A-Za-z_$][\w$]*(?:\??\.[a-z_$][\w$]*)+$/;

/** Tokens that only mark a place or a request, which the agent has to send back. */
const BOOKMARK = /next|page|continuation|cursor|sync|[cx]srf|idempot|client_?(request)?token/i;

/** Source code binds all sorts of things to names such as `token`, so the value has to look like a secret too. */
function isLikely(text: string, { start, end, kind, name }: SecretSpan): boolean {
  const value = text.slice(start, end);
  if (kind === 'key') return /[A-Za-z0-9+/]{16}/.test(value);
  if (isPlaceholder(value)) return false;
  if (kind === 'token') return /\d|[a-z][A-Z]/.test(value.slice(4)) || value.startsWith('AKIA');
  if (kind === 'url') return true;
  if (name === undefined) return isDistinctive(value) && /\d/.test(value);
  if (BOOKMARK.test(name)) return false;
  const isQuoted = /['">]/.test(text.charAt(start - 1));
  if (!isSecretSetting(name, value) || (!isQuoted && CODE.test(value))) return false;
  const isVariable = !/[a-z]/.test(name) && text.slice(0, start - Number(isQuoted)).endsWith(`${name}=`);
  if (isVariable) return !/^[A-Z_]+$/.test(value);
  if (/\s/.test(value)) return false;
  const isChosen = /pass|secret/i.test(name) && /\d/.test(value) && value.length >= 7;
  return isChosen || (looksRandom(value) && (isQuoted || value.length >= 12));
}

/** Shapes, values under secret names, and programs' secret arguments, without examples and without code. */
export function likelySecretsIn(text: string): SecretSpan[] {
  if (text.length <= 2 * MAX_SHOWN)
    return [...shapesIn(text), ...namedValuesIn(text), ...secretArgumentsIn(text)].filter((span) =>
      isLikely(text, span),
    );
  const from = text.length - MAX_SHOWN;
  const atEnd = likelySecretsIn(text.slice(from)).map((span) => ({
    ...span,
    start: span.start + from,
    end: span.end + from,
  }));
  return [...likelySecretsIn(text.slice(0, MAX_SHOWN)), ...atEnd];
}

/** What an ordinary file must not be shown with, where output cannot be masked. In the user's dot files, a name is enough. */
export function secretsToKeepBack(text: string, path: string, cwd: string, facts: Facts): Leak[] {
  const named =
    path.startsWith(`${facts.home}/.`) && !facts.projectRoots.some((root) => isWithin(path, root))
      ? likelySecretsIn(text)
      : [];
  return [
    ...leaksInFile(text, path, cwd, facts, true),
    ...named.map(({ start, end, name }) => ({ start, end, what: name ?? 'a secret' })),
  ];
}

const isNewToModel = (value: string, call: Call, facts: Facts): boolean =>
  !JSON.stringify(call.input).includes(value) && !facts.session?.secrets?.wasTyped(value);

const textOf = (path: string, { files }: Facts): string => files.text(path, MAX_SETTINGS_BYTES) ?? '';

const unseenLeakIn = (text: string, path: string, call: Call, facts: Facts): Leak | undefined =>
  leaksInFile(text, path, call.cwd, facts, true).find(({ start, end }) =>
    isNewToModel(text.slice(start, end), call, facts),
  );

/** A known value or a certain shape that is in this file, and that the model has not seen. */
export const certainSecretIn = (path: string, call: Call, facts: Facts): Leak | undefined =>
  unseenLeakIn(textOf(path, facts), path, call, facts);

/** Whether masking would take anything out of an ordinary file. */
export function holdsMaskedValue(path: string, call: Call, facts: Facts): boolean {
  const text = textOf(path, facts);
  if (unseenLeakIn(text, path, call, facts)) return true;
  if (isFixture(display({ resolved: true, path }, facts))) return false;
  return likelySecretsIn(text).some(({ start, end }) => isNewToModel(text.slice(start, end), call, facts));
}
