// Finds what is a secret beyond doubt, in text of any kind: a value that is known to be one, or a certain shape.

import type { Facts } from '../model/facts.js';
import { display } from '../places/names.js';
import { allSecrets, type KnownSecret, secretsNear } from './around.js';
import { certainly, shapesIn } from './shapes.js';
import { isFixture } from './stores.js';
import { isDistinctive, looksRandom } from './values.js';

export interface Leak {
  readonly start: number;
  readonly end: number;
  /** For people, and without the value: "API_TOKEN from .env", "a token for GitHub". */
  readonly what: string;
  /** Absent if only its shape gives it away. */
  readonly known?: KnownSecret;
}

/** Shorter values turn up inside other words by chance. */
const STANDS_OUT = 12;
const ENCODED_BYTES = 12;
const BASE64 = /[\w+/=-]/;

/** Base64 spells a value in one of three ways, by where it starts. Tokens of one issuer differ only at their end. */
function encodingsOf(value: string): string[] {
  const bytes = Buffer.from(value);
  if (bytes.length < ENCODED_BYTES + 2) return [bytes.toString('base64').replace(/.?=+$/, '')];
  return [0, 1, 2].map((shift) => bytes.toString('base64', bytes.length - ENCODED_BYTES - shift, bytes.length - shift));
}

function* positionsOf(wanted: string, text: string): Generator<number> {
  for (let at = text.indexOf(wanted); at >= 0; at = text.indexOf(wanted, at + wanted.length)) yield at;
}

function* placesOf({ value, name }: KnownSecret, text: string): Generator<readonly [start: number, end: number]> {
  const standsOut = isDistinctive(value) || /^[a-z]{16,}$|[^\w .-]/.test(value);
  for (const spelling of new Set([
    value,
    encodeURIComponent(Buffer.from(value).toString()),
    JSON.stringify(value).slice(1, -1),
  ])) {
    for (const start of positionsOf(spelling, text)) {
      const end = start + spelling.length;
      if (value.length < STANDS_OUT && /[A-Za-z\d]/.test(text.charAt(end))) continue;
      // Plain words are a secret only under their own name.
      if (standsOut || (name && text.slice(Math.max(0, start - name.length - 8), start).includes(name)))
        yield [start, end];
    }
  }
  for (const encoding of standsOut ? encodingsOf(value) : []) {
    for (const at of positionsOf(encoding, text)) {
      let [start, end] = [at, at + encoding.length];
      while (at - start < 4 * value.length && /[\w+/-]/.test(text.charAt(start - 1))) start--;
      while (end - at < 4 * value.length && BASE64.test(text.charAt(end))) end++;
      yield [start, end];
    }
  }
}

export function knownLeaksIn(text: string, secrets: readonly KnownSecret[], facts: Facts): Leak[] {
  return secrets.flatMap((known) =>
    [...placesOf(known, text)].map(([start, end]) => ({ start, end, what: nameOf(known, facts), known })),
  );
}

function nameOf({ name, path }: KnownSecret, facts: Facts): string {
  if (path) return `${name ?? 'a secret'} from ${display({ resolved: true, path }, facts)}`;
  return name ? `the value of ${name}` : 'a secret that was in a secret file or a prompt';
}

/** Short of this, a text is searched only for the secrets that are quick to find. */
const mayHoldOne = (text: string): boolean =>
  text.length > 4096 || (text.match(/\S{8,}/g) ?? []).some((word) => /\d/.test(word) && looksRandom(word));

/** Known values come first. With `nearOnly`, no more files are read than for any call. */
export function leaksIn(text: string, cwd: string, facts: Facts, nearOnly = false): Leak[] {
  const isThorough = !nearOnly && mayHoldOne(text);
  const present = (isThorough ? allSecrets : secretsNear)(cwd, facts);
  const former = (isThorough && facts.session?.secrets?.formerIn(text, present)) || [];
  const leaks = knownLeaksIn(text, [...present, ...former.map((value) => ({ value }))], facts);
  const starts = new Set(leaks.map(({ start }) => start));
  for (const span of shapesIn(text)) {
    const what = starts.has(span.start) ? undefined : certainly(text, span);
    if (what) leaks.push({ start: span.start, end: span.end, what });
  }
  return leaks;
}

/** In a fixture, a shape alone says nothing. */
export const leaksInFile = (text: string, path: string, cwd: string, facts: Facts, nearOnly = false): Leak[] =>
  leaksIn(text, cwd, facts, nearOnly).filter(
    ({ known }) => known || !isFixture(display({ resolved: true, path }, facts)),
  );
