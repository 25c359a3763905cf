// `$name` and `${name…}`.
import type { ParameterExpansionPart, ParameterOperation, SimpleExpansionPart, Word } from 'unbash';
import { derived, hole, isKnown, withoutHoles, withoutSecrets } from './holes.js';
import { hasWildcard, patternMatcher, unescapePattern } from './patterns.js';
import type { Value } from './state.js';
import type { World } from './world.js';

/** `plain` text is final, `pattern` text may match files, `words` are split, `open` text is both, and a `gap` ends a field. */
export interface Piece {
  readonly text: string;
  readonly kind: 'plain' | 'pattern' | 'words' | 'open' | 'gap';
}

/** Operands are words themselves. */
export interface Expander {
  pieces(word: Word, world: World, quoted: boolean): Piece[];
  text(word: Word, world: World): string;
  pattern(word: Word, world: World): string;
  split(text: string, world: World): string[];
}

export type Part = SimpleExpansionPart | ParameterExpansionPart;
type Operation<Type> = Extract<ParameterOperation, { type: Type }>;

/** Trimming tries every cut, so longer values are left unresolved. */
const MAX_TRIMMED = 512;
/** So short a slice of a secret is how people check which one is set. */
const HARMLESS_SLICE = 12;

export function expandParameter(part: Part, world: World, quoted: boolean, expand: Expander): Piece[] {
  const full = part.type === 'ParameterExpansion' ? part : undefined;
  const written = full?.parameter ?? part.text.slice(1);
  const index = full?.index && expand.text(full.index, world);
  const name = full?.prefix === '!' ? (world.lookUp(written)?.[0] ?? written) : written;
  const spreads = name === '@' || name === '*' || index === '@' || index === '*';
  const operation = full?.operation;

  let items = full?.prefix === '!' && (spreads || !isKnown(name)) ? [hole(part.text)] : itemsOf(name, index, world);
  if (operation) {
    const subject = { name, items, spreads, isPositional: spreads && !index, text: part.text };
    const result = applyOperation(operation, subject, world, quoted, expand);
    if ('pieces' in result) {
      const splits = !quoted && 'operand' in operation && !/["'\\]/.test(operation.operand?.text ?? '');
      return splits ? result.pieces.map(({ text }) => ({ text, kind: 'open' })) : result.pieces;
    }
    items = result.items;
  }
  items ??= [hole(part.text)];
  if (full?.prefix === '#')
    items = [items.every(isKnown) ? String(spreads ? items.length : (items[0] ?? '').length) : hole(part.text)];

  const kind = quoted ? 'plain' : 'open';
  const { budget } = world.shell.host;
  budget.spend(items.length / 4);
  if (!spreads || (quoted && (name === '*' || index === '*'))) return [{ text: budget.spendOn(items.join(' ')), kind }];
  return spread(items, kind);
}

/** Each item is a field of its own. */
export const spread = (items: readonly string[], kind: Piece['kind']): Piece[] =>
  items
    .flatMap((text): Piece[] => [
      { text: ' ', kind: 'gap' },
      { text, kind },
    ])
    .slice(1);

/** What an operation is applied to. `text` is the whole expansion, as written. */
interface Subject {
  readonly name: string;
  readonly items: Value;
  readonly spreads: boolean;
  readonly isPositional: boolean;
  readonly text: string;
}

/** Gives `pieces` where a default takes the value's place. */
export function applyOperation(
  operation: ParameterOperation,
  { name, items, spreads, isPositional, text }: Subject,
  world: World,
  quoted: boolean,
  expand: Expander,
): { items: Value } | { pieces: Piece[] } {
  if (operation.type === 'Default') {
    const replacement = applyDefault(operation, items, world);
    if (replacement !== 'operand') return { items: replacement };
    const pieces = expand.pieces(operation.operand, world, quoted);
    if (operation.operator.endsWith('=')) world.assign(name, [pieces.map((piece) => piece.text).join('')]);
    return { pieces };
  }
  const given = items ?? [hole(text)];
  if (operation.type === 'Slice')
    return { items: slice(operation, isPositional ? ['', ...given] : given, spreads, text, world, expand) };
  const change = changeOf(operation, world, expand);
  return { items: given.map((item) => (isKnown(item) ? change(item) : undefined) ?? derived(text, item)) };
}

export function itemsOf(name: string, index: string | undefined, world: World): Value {
  if (name === '#' || /^[1-9]\d*$/.test(name)) {
    const args = world.lookUp('@') ?? [];
    // An unresolved argument may stand for any number of them.
    const open = args.some((arg) => withoutHoles(arg) === '' && arg !== '');
    if (name === '#') return [open ? hole('$#') : String(args.length)];
    return args.slice(Number(name) - 1, Number(name));
  }
  if (/^[?$!_-]$/.test(name)) return [hole(`$${name}`)];
  const value = world.lookUp(name === '*' ? '@' : name === 'BASH_SOURCE' ? '.source' : name);
  if (!value || name === '@' || name === '*' || index === '@' || index === '*') return value;
  const position = /^-?\d+$/.test(index ?? '0') ? Number(index ?? 0) : undefined;
  const item = position === undefined ? world.choose(value) : value.at(position);
  return item === undefined ? (value.every(isKnown) ? [] : [derived(`$${name}`, value.join(''))]) : [item];
}

/** A variable that nothing sets takes its default. One that holds a hole may or may not be empty. */
function applyDefault({ operator }: Operation<'Default'>, items: Value, world: World): Value | 'operand' {
  const text = items?.join('') ?? '';
  const mayBeEmpty = text !== '' && withoutHoles(text) === '' && operator.startsWith(':');
  const missing = mayBeEmpty
    ? world.choose([false, true])
    : !items?.length || (operator.startsWith(':') && text === '');
  if (operator.endsWith('+')) return missing ? [] : 'operand';
  // The shell stops at a missing `${x:?}`, so what follows never sees it empty.
  if (operator.endsWith('?')) return missing && !mayBeEmpty ? null : items;
  return missing ? 'operand' : items;
}

function slice(
  operation: Operation<'Slice'>,
  items: readonly string[],
  spreads: boolean,
  written: string,
  world: World,
  expand: Expander,
): readonly string[] {
  const from = Number(expand.text(operation.offset, world));
  const length = operation.length ? Number(expand.text(operation.length, world)) : Number.POSITIVE_INFINITY;
  const text = items.join('');
  if (Number.isNaN(from) || Number.isNaN(length)) return [derived(written, text)];
  if (spreads) return items.slice(from).slice(0, length);
  if (isKnown(text)) return [text.slice(from).slice(0, length)];
  const short = (length >= 0 && length <= HARMLESS_SLICE) || (from < 0 && -from <= HARMLESS_SLICE);
  return [derived(written, short ? withoutSecrets(text) : text)];
}

function changeOf(operation: ParameterOperation, world: World, expand: Expander): (item: string) => string | undefined {
  switch (operation.type) {
    case 'Remove': {
      const pattern = expand.pattern(operation.operand, world);
      return (item) =>
        isKnown(pattern) && item.length <= MAX_TRIMMED ? trim(item, pattern, operation.operator) : undefined;
    }
    case 'Replace': {
      const pattern = expand.pattern(operation.pattern, world);
      const replacement = expand.text(operation.replacement, world);
      if (!isKnown(pattern) || hasWildcard(pattern)) return () => undefined;
      const old = unescapePattern(pattern);
      return (item) => {
        if (operation.operator === '/#') return item.startsWith(old) ? replacement + item.slice(old.length) : item;
        if (operation.operator === '/%')
          return item.endsWith(old) ? item.slice(0, item.length - old.length) + replacement : item;
        if (old === '') return item;
        if (operation.operator === '/') return item.replace(old, () => replacement);
        world.shell.host.budget.spend((item.length * replacement.length) / 4096);
        return item.replaceAll(old, () => replacement);
      };
    }
    case 'CaseModification':
      return (item) => {
        const length = operation.operator.length === 2 ? item.length : 1;
        const head = item.slice(0, length);
        return (operation.operator.startsWith('^') ? head.toUpperCase() : head.toLowerCase()) + item.slice(length);
      };
    default:
      return () => undefined;
  }
}

function trim(item: string, pattern: string, operator: string): string {
  const matches = patternMatcher(pattern);
  const lengths = Array.from({ length: item.length + 1 }, (_, length) => length);
  if (operator.length === 2) lengths.reverse();
  if (operator.startsWith('#')) return item.slice(lengths.find((length) => matches(item.slice(0, length))) ?? 0);
  return item.slice(0, item.length - (lengths.find((length) => matches(item.slice(item.length - length))) ?? 0));
}
