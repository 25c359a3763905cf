// What zsh adds to a glob: qualifiers such as `*(.N)`, and the operators of `extendedglob`.
import type { Word } from 'unbash';
import { expandGlob } from '../globs.js';
import { isKnown } from '../holes.js';
import type { World } from '../world.js';
import { modified } from './modifiers.js';

const KINDS = { '.': 'file', '/': 'directory', '@': 'symlink' } as const;
/** Those that come before any with an argument, and so are surely qualifiers themselves. */
const LEADING = /^[./@NDn]*/;

/** The qualifiers at a word's end, which the parser takes for an extended glob, and the word without them. */
export function splitQualifiers(word: Word): { word: Word; qualifiers?: string } {
  const last = word.parts?.at(-1);
  if (!word.parts || last?.type !== 'ExtendedGlob' || /^[^e+]*\||^#(?!q)/.test(last.pattern)) return { word };
  const { operator, pos, end } = last;
  const own = { text: operator, value: operator, pos, end };
  const parts = word.parts.slice(0, -1);
  if (operator === '*' || operator === '?') parts.push({ ...own, type: 'Glob', kind: 'star' });
  else if (operator !== '@') parts.push({ ...own, type: 'Literal' });
  return { word: { ...word, parts }, qualifiers: last.pattern.replace(/^#q/, '') };
}

/** Any qualifier that is not followed here only narrows or sorts the matches, so ignoring it errs on the safe side. */
export function expandQualified(pattern: string, qualifiers: string, world: World): string[] {
  const { host } = world.shell;
  if (/(^|[^\w:])[ND]*e\W|(?<![acmLl]|[acmL][A-Za-z])\+[A-Za-z_]/.test(qualifiers)) {
    host.emit({ kind: 'unknown', what: `runs code in the glob qualifier (${qualifiers})`, mayDestroy: true });
    return expandGlob(pattern, world, true);
  }
  const [, filters = '', modifiers = ''] = /^([^:]*)(.*)$/s.exec(qualifiers) ?? [];
  const sure = filters.includes(',') ? '' : (LEADING.exec(filters)?.[0] ?? '');
  const kind = Object.entries(KINDS).find(([letter]) => sure.includes(letter))?.[1];
  const isWanted = (path: string): boolean => {
    if (!kind || !isKnown(path)) return true;
    const full = path.startsWith('/') ? path : `${world.cwd}/${path}`;
    const cut = full.lastIndexOf('/');
    return host.files.kind(`${host.files.realPath(full.slice(0, cut)).replace(/\/$/, '')}${full.slice(cut)}`) === kind;
  };
  const paths = expandGlob(pattern, world, /[D$]/.test(filters)).filter(isWanted);
  return modifiers ? paths.map((path) => modified(path, modifiers, world)) : paths;
}

/** Matches at least what `^a`, `a~b` and `a#` would. */
export const widenedExtendedGlob = (pattern: string): string =>
  pattern
    .replace(/(?<=.)~.*/s, '')
    .replace(/\^[^/]*/g, '*')
    .replace(/(\[[^\]]{0,256}\]|[^/])#{1,2}/g, '*');
