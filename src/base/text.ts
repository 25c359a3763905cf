const NAMED: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** One line in which control and direction-changing characters are shown instead of obeyed. */
export const printable = (text: string): string =>
  text.replace(
    /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu,
    (char) => NAMED[char] ?? `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

/** JSON in which the characters that `JSON.stringify` lets through to a terminal are escaped too. */
export const printableJson = (value: unknown, indent?: number): string =>
  JSON.stringify(value, null, indent).replace(/[\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g, printable);

/** One word for a POSIX shell. */
export const shellQuoted = (word: string): string =>
  /^[\w/.@%+:,-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

/** A whole number, as in 12,345. `toLocaleString` takes 20 ms to load its tables. */
export const withCommas = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ',');

export const counted = (count: number, noun: string): string => `${withCommas(count)} ${noun}${count === 1 ? '' : 's'}`;
