// Replaces secrets in text and in JSON, and bounds the size of what is kept.
import type { Json } from '../model/event.js';
import { secretArgumentsIn } from './arguments.js';
import { KnownValues } from './known.js';
import { guessesIn, namedValuesIn } from './named.js';
import { isSecretName } from './names.js';
import { shapesIn } from './shapes.js';
import { joined, replaced, type SecretSpan } from './span.js';

const REDACTED = '[redacted]';
/** How far past a cut to look, so that a secret which the cut splits is still recognised. */
const LOOK_AHEAD = 4096;
const LIMITS = { string: 16_384, shortString: 300, characters: 65_536, values: 2000, depth: 12 };

type Substitute = (key: string, entry: unknown) => unknown;

/** With `maxLength`, the rest of the text is replaced by a note of its length. `known` values are secrets too. */
export const redact = (text: string, maxLength = Number.POSITIVE_INFINITY, known: readonly string[] = []): string =>
  redactText(text, maxLength, new KnownValues(known));

/** A bounded JSON copy of any value, without its secrets. `substitute` sees each property first. */
export function redactJson(value: unknown, known: readonly string[] = [], substitute?: Substitute): Json {
  const learnt = new KnownValues(known);
  const { size } = learnt;
  const copy = redactValue(value, learnt, substitute);
  // A secret may stand bare in an earlier field than the one that names it.
  return learnt.size > size ? redactValue(value, learnt, substitute) : copy;
}

/** The values that would be redacted, for finding them again in whatever is derived from this one. */
export function secretsIn(value: unknown): string[] {
  const learnt = new KnownValues();
  redactValue(value, learnt);
  return learnt.values;
}

/** Whatever may be a secret. A record loses little by a value too many, and much by one too few. */
function possibleSecretsIn(text: string): SecretSpan[] {
  if (!/[^a-z_]/i.test(text) && text.length < 18) return [];
  const unbroken = text.replace(/\\\r?\n/g, (continuation) => ' '.repeat(continuation.length));
  return [shapesIn, namedValuesIn, secretArgumentsIn, guessesIn].flatMap((find) => find(unbroken));
}

/** Adds what it finds to `known`. */
function redactText(text: string, maxLength: number, known: KnownValues): string {
  const searched = text.slice(0, maxLength + LOOK_AHEAD);
  const found = possibleSecretsIn(searched);
  for (const { start, end } of found) known.add(text.slice(start, end));
  const spans = joined([...found, ...known.occurrencesIn(searched)]).filter(({ start }) => start < maxLength);
  const kept = replaced(text.slice(0, maxLength), spans, REDACTED);
  return text.length > maxLength ? `${kept}… [${text.length - maxLength} more characters]` : kept;
}

/** The keys whose values another field shows to be secret: a variable's `name`, or the `element` that is typed into. */
export function secretFieldsOf(entries: readonly (readonly [string, unknown])[]): string[] {
  const says = (field: RegExp): boolean =>
    entries.some(([key, entry]) => field.test(key) && typeof entry === 'string' && isSecretName(entry.slice(0, 100)));
  if (says(/^(?:element|selector|locator|label|field|placeholder)$/i)) return ['text', 'value'];
  return says(/^(?:name|key)$/i) ? ['value', 'Value'] : [];
}

function redactValue(value: unknown, known: KnownValues, substitute: Substitute = (_, entry) => entry): Json {
  let { characters, values } = LIMITS;

  const text = (raw: string): string => {
    const kept = redactText(raw, Math.max(LIMITS.shortString, Math.min(LIMITS.string, characters)), known);
    characters -= kept.length;
    return kept;
  };
  const whileRoom = <Item, Kept>(items: readonly Item[], keep: (item: Item, at: number) => Kept): Kept[] => {
    const kept: Kept[] = [];
    for (const item of items) {
      if (values <= 0) break;
      kept.push(keep(item, kept.length));
    }
    return kept;
  };
  const copy = (item: unknown, depth: number, secret: boolean): Json => {
    values--;
    if (item === null || item === undefined || typeof item === 'boolean') return item ?? null;
    if (secret && typeof item === 'string') known.add(item);
    if (typeof item !== 'object') return secret ? REDACTED : typeof item === 'number' ? item : text(String(item));
    if (item instanceof Date) return item.toJSON();
    if (item instanceof Error) return text(String(item));
    if (ArrayBuffer.isView(item)) return `[${item.byteLength} bytes]`;
    if (depth >= LIMITS.depth) return '…';
    if (Array.isArray(item)) {
      const kept = whileRoom(item, (entry, at) =>
        copy(entry, depth + 1, secret || namesNext(item[at - 1], at, item.length)),
      );
      return kept.length < item.length ? [...kept, '…'] : kept;
    }
    const entries = Object.entries(item).filter(([, entry]) => entry !== undefined);
    const described = secretFieldsOf(entries);
    const kept = whileRoom(entries, ([key, entry]) => {
      const hidden = secret || isSecretName(key.slice(0, 100)) || described.includes(key);
      return [text(key), copy(substitute(key, entry), depth + 1, hidden)];
    });
    return Object.fromEntries(kept.length < entries.length ? [...kept, ['…', '…']] : kept);
  };
  return copy(value, 0, false);
}

/** Whether a list's item makes the next one a secret: `['--token', …]`, `['Authorization', …]`. */
const namesNext = (item: unknown, next: number, length: number): boolean =>
  typeof item === 'string' &&
  (/^--[\w-]{1,60}$/.test(item) || (next === 1 && length === 2 && /^[A-Z][\w-]{1,60}$/.test(item))) &&
  isSecretName(item);
