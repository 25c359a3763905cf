// Which lines a search lets through. Only simple patterns are followed: any other keeps every line.

import { posix } from 'node:path';
import { words } from '../../../model/tables.js';
import { hole, holesIn, isKnown, knownPrefix, traces, withoutHoles } from '../../../shell/holes.js';
import { patternMatcher } from '../../../shell/patterns.js';
import type { Options } from '../../options.js';
import type { Invocation } from '../../program.js';
import { DETAILS, matchedBelow } from '../../targets.js';
import { matchingProcesses } from '../system/processes.js';

const SHOWS_ANY_LINES = words('file z null-data passthru U multiline 1 2 3 4 5 6 7 8 9');
const SHOWS_OTHER_LINES = [...SHOWS_ANY_LINES, ...words('A B C after-context before-context context')];
const MATCHES_LESS = words('w word-regexp x line-regexp F fixed-strings');
const SIMPLE = /^\^?([\w =/:,@#"'-]|\\\.|\.\*?)+\$?$/;
/** Any other pattern may be meant for a variable's value, which is not known. */
const NAMES_A_VARIABLE = /^\^?[\w =-]+(\.\*)?$/;
const MAX_PATTERNS_LENGTH = 400;
const MAX_TEXT_LENGTH = 256 * 1024;

/** Spells out `a|b`, or one group as in `\.(a|b)$`. */
function alternativesOf(pattern: string): string[] {
  const [, before = '', choices = pattern, after = ''] = /^([^(|]*?)\\?\(([^()]*?)\\?\)([^|]*)$/.exec(pattern) ?? [];
  return choices.split(/\\?\|/).map((choice) => before + choice + after);
}

/** A class or a repeat becomes `.*`, which lets through every line that the pattern does, and more. */
const widened = (pattern: string): string =>
  pattern
    .replace(/\\[b<>]/g, '')
    .replace(/(\[(?:\[:\w+:\]|[^\]])+\]|\\[dws])(\\?[+?]|\*|\\?\{[\d,]+\\?\})?|(\\?\.|\w)(\\?[+?]|\*)/g, '.*');

const globOf = (simple: string): string =>
  `*${simple.replace(/\\\.|\.\*?/g, (token) => (token === '.' ? '?' : token === '.*' ? '*' : '.'))}*`.replace(
    /^\*\^|\$\*$/g,
    '',
  );

/** Narrows a line of `find` or `ls` that stands for any entry to the entries whose names fit. */
function narrowed(line: string, globs: readonly string[]): string {
  if (line.startsWith(DETAILS)) {
    // Only a pattern for the end of the line is sure to be about the name.
    if (globs.some((glob) => /\*$| /.test(glob))) return line;
    return narrowed(line.slice(DETAILS.length), globs).replace(/^(?=.)/gm, DETAILS);
  }
  const [entry, ...others] = holesIn(line);
  if (entry?.kind !== 'match' || others.length > 0 || !/^\*?$/.test(entry.label)) return line;
  const folder = knownPrefix(line);
  // What `.*` spans may be several folders, so only the part after it is sure to be in one name.
  const names = globs.map((glob) => glob.replace(/^.+(?=\*[^*])/, '').replace(/^\*\/(?=[^/]+$)/, ''));
  if (names.some((name) => name.includes('/') || patternMatcher(name)(folder))) return line;
  return names.map((name) => `${folder}${hole(name, 'match')}\n`).join('');
}

const MAX_ENTRIES = 2000;

/** Lists what a line of `find -name` stands for, so that `grep -v` can take entries out. */
export function spelledOut(text: string, call: Invocation): string {
  return text.replace(/[^\n]+\n?/g, (line) => {
    const { folder = '', only } = matchedBelow(line.trimEnd()) ?? {};
    const [glob] = only?.names ?? [];
    const root = glob && isKnown(folder) && call.remote === undefined ? call.target(folder) : undefined;
    if (!glob || !root?.resolved || /^[*?.]*$/.test(glob)) return line;
    const named = (name: string): boolean => patternMatcher(glob.toLowerCase())(name.toLowerCase());
    const found = call.facts.work?.contents(root.path, { named, maxEntries: MAX_ENTRIES });
    if (!found?.complete || found.entries.length === 0) return line;
    const paths = found.entries.map(({ path }) => path).filter((path) => named(posix.basename(path)));
    return paths.map((path) => `${folder}${posix.relative(root.path, path)}\n`).join('');
  });
}

/** Accepts at least the lines that one of the patterns matches. Undefined if they are not simple. */
export function lineMatcher(
  patterns: readonly string[],
  ignoresCase: boolean,
): ((line: string) => boolean) | undefined {
  const simple = patterns.flatMap(alternativesOf).map(widened);
  if (simple.length === 0 || simple.join('|').length > MAX_PATTERNS_LENGTH || !simple.every((one) => SIMPLE.test(one)))
    return undefined;
  const fold = (line: string): string => (ignoresCase ? line.toLowerCase() : line);
  const matchers = simple.map((one) => patternMatcher(globOf(fold(one))));
  return (line) => matchers.some((matches) => matches(fold(line)));
}

/** At least the lines that the search would show of a file. Undefined if that cannot be told. */
export function shownOf(content: string, patterns: readonly string[], options: Options): string | undefined {
  if (options.has('invert-match')) return matchingLines(content.replaceAll('\r', ''), patterns, options);
  const matches = lineMatcher(patterns, options.has('ignore-case', 'S', 'smart-case'));
  if (!matches || options.has(...SHOWS_ANY_LINES)) return undefined;
  const reach = (...names: string[]): number =>
    Math.max(0, ...[...names, 'C', 'context'].flatMap(options.values).map(Number));
  const [before, after] = [reach('B', 'before-context'), reach('A', 'after-context')];
  if (Number.isNaN(before + after)) return undefined;
  const lines = content.split(/\r?\n/);
  const hits = lines.flatMap((line, at) => (matches(line) ? at : []));
  return lines.filter((_, at) => hits.some((hit) => at >= hit - before && at <= hit + after)).join('\n');
}

/** So `env | grep PROXY` shows no secret, and `ls | grep '\.log$' | xargs rm` takes only logs. */
export function matchingLines(text: string, patterns: readonly string[], options: Options): string {
  const inverts = options.has('invert-match');
  if (withoutHoles(text) === '' && traces(text) === '') return text;
  if (patterns.length === 0 || patterns.join('|').length > MAX_PATTERNS_LENGTH || text.length > MAX_TEXT_LENGTH)
    return text;
  if (options.has(...SHOWS_OTHER_LINES) || (inverts && options.has(...MATCHES_LESS))) return text;
  const alternatives = patterns.flatMap(alternativesOf);
  const left = inverts ? text : matchingProcesses(text, alternatives);
  const simple = inverts ? alternatives : alternatives.map(widened);
  if (!simple.every((one) => SIMPLE.test(one))) return left;

  const fold = (line: string): string => (options.has('ignore-case') ? line.toLowerCase() : line);
  const globs = simple.map((one) => globOf(fold(one)));
  const matchers = globs.map(patternMatcher);
  const byName = alternatives.every((one) => NAMES_A_VARIABLE.test(one));
  return left.replace(/([^\n]+)\n?/g, (whole, line: string) => {
    if (!isKnown(line) && !(byName && /^\w+=/.test(withoutHoles(line))))
      return inverts ? whole : narrowed(whole, globs);
    return matchers.some((matches) => matches(fold(line))) !== inverts ? whole : '';
  });
}
