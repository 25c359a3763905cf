// Parameters as zsh expands them: not split, arrays whole and counted from 1, with flags, modifiers and nesting.
import type { Word, WordPart } from 'unbash';
import { wordsIn } from '../braces.js';
import { derived, hole, isKnown } from '../holes.js';
import { isOn } from '../options.js';
import { applyOperation, type Expander, itemsOf, type Part, type Piece, spread } from '../parameters.js';
import { matchesPattern } from '../patterns.js';
import type { Value } from '../state.js';
import type { World } from '../world.js';
import { MODIFIER, modified } from './modifiers.js';

/** Bash refuses these, so they mean the same whichever shell is thought to run. */
export const ZSH_PARAMETER = /^\$\{([(=~^]|\$[{(])/;

const HAS_SUFFIX = /\$([=~^#]+[A-Za-z_]|\w+(\[|:[a-zA-Z]))/;
const UNBRACED = new RegExp(
  `\\\\.|\\$([=~^#]*[A-Za-z_]\\w*(?:\\[[^\\]]{0,100}\\])?|\\d)((?:${MODIFIER.source})*)`,
  'gs',
);
const OPENING = /^(?:\(([^)]*)\))?([=~^]*)(#(?=[\w$@*]))?/;
const FLAG = /([sj])(\W)(.*?)\2|./gs;

/** A value of one item is a scalar, unless this is set beside it. */
export const arrayMark = (name: string): string => `${name}[]`;

/** Puts braces around `$f:r` and `$a[1]`, where the parser sees a parameter and some text. */
export function withBraces(word: Word): Word {
  if (!word.parts || !HAS_SUFFIX.test(word.text)) return word;
  const spell = (parts: readonly WordPart[]): string => {
    const closed = parts.map((part) => {
      if (part.type === 'DoubleQuoted') return `"${spell(part.parts)}"`;
      return /^(Literal|Glob|SimpleExpansion)$/.test(part.type) ? undefined : part.text;
    });
    const open = parts.map((part, at) => (closed[at] === undefined ? part.text : '\0')).join('');
    const rest = closed.filter((text) => text !== undefined);
    return open
      .replace(UNBRACED, (whole, name, modifiers) => (name ? `\${${name}${modifiers}}` : whole))
      .replace(/\0/g, () => rest.shift() ?? '');
  };
  const [braced, ...more] = wordsIn(spell(word.parts));
  return braced && more.length === 0 ? braced : word;
}

interface Expansion {
  readonly items: Value;
  readonly isArray: boolean;
}

export function expandZshParameter(part: Part, world: World, quoted: boolean, expand: Expander): Piece[] {
  const inside = part.type === 'SimpleExpansion' ? part.text.slice(1) : part.text.slice(2, -1);
  const [opening = '', flags = '', switches = '', counts] = OPENING.exec(inside) ?? [];
  const subject = subjectIn(inside.slice(opening.length));
  const [, index, rest = ''] = /^(?:\[([^\]]*)\])?(.*)$/s.exec(inside.slice(opening.length + subject.length)) ?? [];
  const letters = flags.replace(/([sj])(\W).*?\2/gs, '');
  const name = letters.includes('P') ? (valueOfSubject(subject, world, true, expand).items?.[0] ?? '?') : subject;
  const staysApart = !quoted || name === '@' || index === '@' || letters.includes('@');

  let { items, isArray } = indexed(valueOfSubject(name, world, quoted, expand), index, part, world, expand);
  if (isArray && !staysApart && !counts && !flags.includes('j') && !/^: ?[-\d]/.test(rest))
    [items, isArray] = [items && [items.join(' ')], false];
  if (/^:[a-zA-Z]/.test(rest)) items = (items ?? [hole(part.text)]).map((item) => modified(item, rest, world));
  else if (rest.startsWith(':#')) items = filtered(items, rest.slice(2), letters.includes('M'), world, expand);
  else if (rest !== '') {
    const [plain] = wordsIn(`\${x${rest}}`)[0]?.parts ?? [];
    const operation = plain?.type === 'ParameterExpansion' ? plain.operation : undefined;
    const operand = { name, items, spreads: isArray, isPositional: /^[@*]$/.test(name), text: part.text };
    const result = operation ? applyOperation(operation, operand, world, quoted, expand) : { items: null };
    if ('pieces' in result) return result.pieces;
    items = result.items;
  }
  items ??= [hole(part.text)];
  if (counts) {
    const count = items.every(isKnown) ? String(isArray ? items.length : (items[0] ?? '').length) : hole(part.text);
    return [{ text: count, kind: 'plain' }];
  }

  const splits = switches.includes('=') || (!quoted && isOn('shwordsplit', world));
  items = withFlags(items, flags, part, world);
  // `${^list}` repeats the text around it for each item, so each is tried in turn.
  if (switches.includes('^') && items.length > 1) items = [world.choose(items) ?? ''];
  if (splits) items = items.flatMap((item) => expand.split(item, world));
  const globs = !quoted && (switches.includes('~') || isOn('globsubst', world));
  if (globs) items = items.map((item) => item.replace(/^~(?=\/|$)/, () => world.lookUp('HOME')?.[0] ?? '~'));
  const kept = quoted && !splits ? items : items.filter((item) => item !== '');
  world.shell.host.budget.spend(kept.length / 4);
  const none = quoted && !(isArray && staysApart) ? [''] : [];
  const texts = (kept.length > 0 ? kept : none).map((text) => world.shell.host.budget.spendOn(text));
  return spread(texts, globs ? 'pattern' : 'plain');
}

/** A name, or a nested expansion. */
function subjectIn(text: string): string {
  if (!/^("|\$[{(])/.test(text)) return /^(\w+|[@*#?$!-])?/.exec(text)?.[0] ?? '';
  return wordsIn(text)[0]?.parts?.[0]?.text ?? text;
}

function valueOfSubject(subject: string, world: World, quoted: boolean, expand: Expander): Expansion {
  if (/^("|\$[{(])/.test(subject)) {
    const [word] = wordsIn(subject);
    const pieces = word ? world.shell.host.budget.deeper(() => expand.pieces(word, world, quoted)) : undefined;
    const items = pieces?.flatMap(({ text, kind }) =>
      kind === 'gap' ? [] : kind === 'words' ? expand.split(text, world) : text,
    );
    const isArray = pieces?.some(({ kind }) => kind === 'gap' || kind === 'words') ?? false;
    return { items: items ? (isArray ? items : [items.join('')]) : null, isArray };
  }
  if (!/^\w+$/.test(subject) && !/^[@*#?$!-]$/.test(subject))
    return { items: subject === '' ? [] : null, isArray: false };
  const items = itemsOf(subject === 'argv' ? '@' : subject, '@', world);
  const isMarked = world.state.variables.has(arrayMark(subject)) && Boolean(world.lookUp(arrayMark(subject))?.length);
  return { items, isArray: /^([@*]|argv)$/.test(subject) || isMarked || (items?.length ?? 0) > 1 };
}

function indexed(value: Expansion, index: string | undefined, part: Part, world: World, expand: Expander): Expansion {
  const { items, isArray } = value;
  if (!items || index === undefined || index === '@' || index === '*') return value;
  const bounds = index.split(',').map((bound) => {
    const [word] = wordsIn(bound.replace(/^[A-Za-z_]\w*$/, '$$$&'));
    return word ? Number(expand.text(word, world)) : Number.NaN;
  });
  const whole = items.join('');
  if (!bounds.every(Number.isInteger) || !(isArray || isKnown(whole)))
    return { items: [(isArray && world.choose(items)) || derived(part.text, whole)], isArray: false };
  const units = isArray ? items : [...whole];
  const first = isOn('ksharrays', world) ? 0 : 1;
  const [from = 0, to = from] = bounds.map((bound) => (bound < 0 ? units.length + bound : bound - first));
  const chosen = to < 0 ? [] : units.slice(Math.max(from, 0), to + 1);
  if (chosen.length === 0 && !isKnown(whole)) return { items: [derived(part.text, whole)], isArray: false };
  return isArray ? { items: chosen, isArray: bounds.length > 1 } : { items: [chosen.join('')], isArray: false };
}

/** `${list:#pattern}` drops the items that match, or with the flag `M` the others. */
function filtered(items: Value, source: string, keeps: boolean, world: World, expand: Expander): Value {
  const [word] = wordsIn(source);
  const pattern = word ? expand.pattern(word, world) : '';
  return items?.filter((item) => !isKnown(item + pattern) || matchesPattern(pattern, item) === keeps) ?? null;
}

function withFlags(given: readonly string[], flags: string, part: Part, world: World): readonly string[] {
  let items = given;
  for (const [flag, withText, , text = ''] of flags.matchAll(FLAG)) {
    const { host } = world.shell;
    if (withText === 'j' || flag === 'F') items = [items.join(withText ? text : '\n')];
    else if (withText || flag === 'f' || flag === '0') {
      const separator = withText ? text : flag === 'f' ? '\n' : '\0';
      items = items.flatMap((item) => (separator === '' && !isKnown(item) ? item : host.filled(item).split(separator)));
      items = items.filter((item) => item !== '');
    } else if (flag === 'L' || flag === 'U')
      items = items.map((item) => (flag === 'L' ? item.toLowerCase() : item.toUpperCase()));
    else if (flag === 'u') items = [...new Set(items)];
    else if (flag === 'o' || flag === 'O') items = flag === 'o' ? items.toSorted() : items.toSorted().reverse();
    else if (!/[@MPv]/.test(flag)) {
      if (flag === 'e') host.emit({ kind: 'unknown', what: `evaluates ${part.text}`, mayDestroy: true });
      items = [derived(part.text, ...items)];
    }
  }
  return items;
}
