// Replaces secrets in text and in JSON, and bounds the size of what is kept.
import type { Json } from '../model/event.js';
import { occurrences } from './known.js';
import { isSecretName } from './names.js';
import { joined, secretSpans } from './spans.js';

const REDACTED = '[redacted]';
/** How far past a cut to look, so that a secret which the cut splits is still recognised. */
const LOOK_AHEAD = 4096;
const LIMITS = { string: 16_384, shortString: 300, characters: 65_536, values: 2000, depth: 12 };

type Substitute = (key: string, entry: unknown) => unknown;

/** With `maxLength`, the rest of the text is replaced by a note of its length. `known` values are secrets too. */
export const redact = (text: string, maxLength = Number.POSITIVE_INFINITY, known: readonly string[] = []): string =>
  redactText(text, maxLength, [...known]);

/** A bounded JSON copy of any value, without its secrets. `substitute` sees each property first. */
export function redactJson(value: unknown, known: readonly string[] = [], substitute?: Substitute): Json {
  const learnt = [...known];
  const copy = redactValue(value, learnt, substitute);
  // A secret may stand bare in an earlier field than the one that names it.
  return learnt.length > known.length ? redactValue(value, learnt, substitute) : copy;
}

/** The values that would be redacted, for finding them again in whatever is derived from this one. */
export function secretsIn(value: unknown): string[] {
  const learnt: string[] = [];
  redactValue(value, learnt);
  return learnt;
}

/** Adds what it finds to `known`. */
function redactText(text: string, maxLength: number, known: string[]): string {
  const searched = text.slice(0, maxLength + LOOK_AHEAD);
  const spans = secretSpans(searched);
  for (const { start, end } of spans) known.push(text.slice(start, end));
  let kept = '';
  let at = 0;
  for (const { start, end } of joined([...spans, ...occurrences(searched, known)])) {
    if (start >= maxLength) break;
    kept += text.slice(at, start) + REDACTED;
    at = end;
  }
  kept += text.slice(at, Math.max(at, maxLength));
  return text.length > maxLength ? `${kept}… [${text.length - maxLength} more characters]` : kept;
}

function redactValue(value: unknown, known: string[], substitute: Substitute = (_, entry) => entry): Json {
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
    if (secret && typeof item === 'string') known.push(item);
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
    // Headers and variables often come as { name, value }.
    const isPair = entries.some(
      ([key, entry]) => /^(?:name|key)$/i.test(key) && typeof entry === 'string' && isSecretName(entry.slice(0, 100)),
    );
    const kept = whileRoom(entries, ([key, entry]) => {
      const hidden = secret || isSecretName(key.slice(0, 100)) || (isPair && /^value$/i.test(key));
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
