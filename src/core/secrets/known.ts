// Finds a secret again once its value is known, where nothing around it shows that it is one.
import type { SecretSpan } from './spans.js';

const MIN_LENGTH = 8;
const MAX_KNOWN = 100;

/** A password such as `postgres` is also a word that text has other reasons to hold, and a path is evidence. */
export const isDistinctive = (value: string): boolean =>
  value.length >= MIN_LENGTH && !/^[/~.]/.test(value) && (/\d/.test(value) || /[a-z][A-Z]/.test(value));

/** In any letter case, as a host's name is changed, and also where the text was cut in the middle of one. */
export function occurrences(text: string, known: readonly string[]): SecretSpan[] {
  const spans: SecretSpan[] = [];
  const values = text.length < MIN_LENGTH ? [] : [...new Set(known.slice(0, MAX_KNOWN))].filter(isDistinctive);
  const lower = values.length > 0 ? lowerAscii(text) : '';
  for (const value of values) {
    const wanted = lowerAscii(value);
    const head = wanted.slice(0, MIN_LENGTH);
    for (let start = lower.indexOf(head), end = 0; start >= 0; start = lower.indexOf(head, end)) {
      for (end = start; end - start < wanted.length && lower[end] === wanted[end - start]; ) end++;
      const isCut = !/\w/.test(text.charAt(end)) && isDistinctive(value.slice(0, end - start));
      if (end - start === wanted.length || isCut) spans.push({ start, end, kind: 'token' });
    }
  }
  return spans;
}

/** `toLowerCase` alone can change a text's length. */
const lowerAscii = (text: string): string => text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
