// Shell patterns, matched without backtracking so that no pattern can stall the analysis.
import { isKnown } from './holes.js';
import type { Host } from './world.js';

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

/** Reading a folder takes as long as several commands do, and symlinks can make folders without end. */
const LISTING_STEPS = 8;

/** The paths that a pattern matches, spelled as the shell would pass them on. */
export function expandGlob(pattern: string, cwd: string, { files, budget }: Host): string[] {
  if (!isKnown(pattern) || !(pattern.startsWith('/') || isKnown(cwd))) return [];
  const onDisk = (path: string): string => files.realPath(path.startsWith('/') ? path : `${cwd}/${path}`);
  const segments = pattern.split('/');
  let paths = [''];
  for (const [at, segment] of segments.entries()) {
    const ending = at < segments.length - 1 ? '/' : '';
    if (!hasWildcard(segment)) {
      paths = paths.map((folder) => folder + unescapePattern(segment) + ending);
      continue;
    }
    const matches = patternMatcher(segment);
    const visible = (name: string): boolean => !name.startsWith('.') || segment.startsWith('.');
    paths = paths.flatMap((folder) => {
      const names = files.list(onDisk(folder));
      budget.spend(LISTING_STEPS + (names.length + folder.length) / 16);
      return names.filter((name) => visible(name) && matches(name)).map((name) => folder + name + ending);
    });
  }
  const last = segments.at(-1) ?? '';
  if (hasWildcard(last)) return paths;
  return paths.filter((path) => (last === '' ? files.kind(onDisk(path)) === 'directory' : files.kind(onDisk(path))));
}
