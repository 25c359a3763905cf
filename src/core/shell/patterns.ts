// Shell patterns, matched without backtracking so that no pattern can stall the analysis.

type Token = '*' | ((char: string) => boolean);

const CLASSES: Record<string, RegExp> = {
  alpha: /\p{L}/u,
  alnum: /[\p{L}\d]/u,
  digit: /\d/,
  lower: /\p{Ll}/u,
  upper: /\p{Lu}/u,
  space: /\s/,
  blank: /[ \t]/,
};
const TOKEN = /\\([\s\S])|\[([!^]?)(\]?(?:\[:[a-z]{1,8}:\]|[^\]]){0,256})\]|[\s\S]/gu;

export const escapePattern = (text: string): string => text.replace(/[\\*?[]/g, '\\$&');

export const unescapePattern = (pattern: string): string => pattern.replace(/\\([\s\S])/g, '$1');

export const hasWildcard = (pattern: string): boolean => /[*?[]/.test(pattern.replace(/\\[\s\S]/g, ''));

export function patternMatcher(pattern: string): (text: string) => boolean {
  const tokens = [...pattern.matchAll(TOKEN)].map(([whole, escaped, negated, members]): Token => {
    if (whole === '*') return '*';
    if (whole === '?') return () => true;
    if (members) return (char) => inBracket(members, char) === !negated;
    return (char) => char === (escaped ?? whole);
  });
  return (text) => matches(tokens, [...text]);
}

export const matchesPattern = (pattern: string, text: string): boolean =>
  hasWildcard(pattern) ? patternMatcher(pattern)(text) : unescapePattern(pattern) === text;

function inBracket(members: string, char: string): boolean {
  return [...members.matchAll(/\[:([a-z]+):\]|(.)-(.)|./gsu)].some(([whole, name, from, to]) => {
    if (name) return CLASSES[name]?.test(char) ?? true;
    return from && to ? from <= char && char <= to : whole === char;
  });
}

function matches(tokens: readonly Token[], chars: readonly string[]): boolean {
  let next = 0;
  let star: { token: number; char: number } | undefined;
  for (let at = 0; at < chars.length; ) {
    const token = tokens[next];
    if (token === '*') star = { token: ++next, char: at };
    else if (token?.(chars[at] ?? '')) [next, at] = [next + 1, at + 1];
    else if (star) [next, at] = [star.token, ++star.char];
    else return false;
  }
  return tokens.slice(next).every((token) => token === '*');
}
