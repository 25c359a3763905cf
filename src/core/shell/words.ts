// Word expansion: braces, tildes, parameters, substitutions, splitting and globs, in the shell's order.
import type { ArithmeticExpression, ParsedScript, ProcessSubstitutionPart, Word, WordPart } from 'unbash';
import { expandBraces } from './braces.js';
import { hole, isKnown } from './holes.js';
import { expandParameter, type Piece } from './parameters.js';
import { escapePattern, expandGlob, hasWildcard } from './patterns.js';
import type { World } from './world.js';

/** The arguments that a word becomes. */
export function expandFields(word: Word, world: World): string[] {
  if (!word.parts && !word.text.includes('~')) return [word.value];
  const { host } = world.shell;
  return expandBraces(word, host.budget).flatMap((one) =>
    split(piecesOf(one, world), world).flatMap(({ text, pattern }) => {
      const paths = hasWildcard(pattern) ? expandGlob(pattern, world.cwd, host) : [];
      if (paths.length === 0) return [text];
      host.globbed(text, paths, world.cwd);
      return paths;
    }),
  );
}

/** The value of a word where the shell neither splits nor globs, as in an assignment. */
export const expandText = (word: Word, world: World): string => textOf(piecesOf(word, world));

export const expandQuoted = (parts: readonly WordPart[], world: World): string =>
  textOf(parts.flatMap((part) => piecesOfPart(part, world, true)));

/** A word as a pattern, with its quoted characters escaped. */
export const expandPattern = (word: Word, world: World): string => piecesOf(word, world).map(patternOf).join('');

function piecesOf(word: Word, world: World, quoted = false): Piece[] {
  const [first, ...rest] = word.parts ?? [{ type: 'Literal', text: word.text, value: word.value, pos: 0, end: 0 }];
  if (!first) return [];
  const opening = first.type === 'Literal' && !quoted ? withHome(first.text, first.value, world) : undefined;
  return (opening ?? piecesOfPart(first, world, quoted)).concat(
    rest.flatMap((part) => piecesOfPart(part, world, quoted)),
  );
}

const textOf = (pieces: readonly Piece[]): string => pieces.map(({ text }) => text).join('');
const patternOf = ({ text, kind }: Piece): string => (kind === 'plain' ? escapePattern(text) : text);

/** Also after the `=` of a word such as `of=~/x`, as Bash does. */
function withHome(raw: string, value: string, world: World): Piece[] | undefined {
  const [whole, name = '', user] = /^(\w+=)?~([\w.+-]*)(?=[/:]|$)/.exec(raw) ?? [];
  if (whole === undefined) return undefined;
  const variable = { '': 'HOME', '+': 'PWD', '-': 'OLDPWD' }[user ?? ''];
  const home =
    typeof variable === 'string'
      ? (world.lookUp(variable)?.[0] ?? hole(`~${user}`))
      : world.shell.host.homeOf(user ?? '');
  return [{ text: name + home + value.slice(whole.length), kind: 'plain' }];
}

function piecesOfPart(part: WordPart, world: World, quoted: boolean): Piece[] {
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return [{ text: part.value, kind: 'plain' }];
    case 'BraceExpansion':
      for (const inner of part.parts ?? []) piecesOfPart(inner, world, true);
      return [{ text: part.text, kind: 'plain' }];
    case 'Glob':
      return [{ text: part.value, kind: quoted ? 'plain' : 'pattern' }];
    case 'ExtendedGlob':
      // Matching too much errs on the safe side.
      for (const inner of part.parts ?? []) piecesOfPart(inner, world, true);
      return [{ text: '*', kind: 'pattern' }];
    case 'DoubleQuoted':
    case 'LocaleString':
      if (part.parts.length === 0) return [{ text: '', kind: 'plain' }];
      return part.parts.flatMap((inner) => piecesOfPart(inner, world, true));
    case 'SimpleExpansion':
    case 'ParameterExpansion':
      return expandParameter(part, world, quoted, { pieces: piecesOf, text: expandText, pattern: expandPattern });
    case 'CommandExpansion':
      return [{ text: outputOf(part.script, world).replace(/(?<!\n)\n+$/, ''), kind: quoted ? 'plain' : 'open' }];
    case 'ArithmeticExpansion':
      evaluateArithmetic(part.expression, world);
      return [{ text: hole(part.text), kind: 'plain' }];
    case 'ProcessSubstitution':
      return [{ text: substituteProcess(part, world), kind: 'plain' }];
  }
}

const outputOf = (script: ParsedScript | undefined, world: World): string =>
  script ? world.shell.host.budget.spendOn(world.choose(world.shell.capture(script, world.state)) ?? '') : '';

function substituteProcess({ operator, script, text }: ProcessSubstitutionPart, world: World): string {
  const path = world.shell.host.provide(operator === '<' ? outputOf(script, world) : '');
  if (operator === '>') world.deferred.push(`(${text.slice(2, -1)}\n) < ${path}`);
  return path;
}

/** Numbers are not worked out: this runs the substitutions inside, and forgets the variables it assigns. */
export function evaluateArithmetic(root: ArithmeticExpression | undefined, world: World): void {
  const forget = (target: ArithmeticExpression): void => {
    if (target.type === 'ArithmeticWord') world.assign(target.value, [hole(`$${target.value}`)]);
  };
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.type === 'ArithmeticCommandExpansion') outputOf(node.script, world);
    else if (node.type === 'ArithmeticWord') expandQuoted(node.parts ?? [], world);
    else if (node.type === 'ArithmeticGroup') pending.push(node.expression);
    else if (node.type === 'ArithmeticTernary') pending.push(node.test, node.consequent, node.alternate);
    else if (node.type === 'ArithmeticUnary') {
      if (node.operator === '++' || node.operator === '--') forget(node.operand);
      pending.push(node.operand);
    } else {
      if (/^([-+*/%&|^]|<<|>>)?=$/.test(node.operator)) forget(node.left);
      pending.push(node.left, node.right);
    }
  }
}

interface Field {
  text: string;
  pattern: string;
}

function split(pieces: readonly Piece[], world: World): Field[] {
  const fields: Field[] = [];
  let current: Field | undefined;
  const add = (piece: Piece): void => {
    if (!current) {
      current = { text: '', pattern: '' };
      fields.push(current);
    }
    current.text += piece.text;
    current.pattern += patternOf(piece);
  };
  for (const piece of pieces) {
    if (piece.kind === 'gap') current = undefined;
    else if (piece.kind !== 'open') add(piece);
    else {
      for (const [at, text] of splitOnSeparators(piece.text, world).entries()) {
        if (at > 0) current = undefined;
        if (text !== '') add({ text, kind: 'pattern' });
      }
    }
  }
  return fields;
}

export function splitOnSeparators(text: string, world: World): string[] {
  const set = world.lookUp('IFS')?.[0];
  const separators = set !== undefined && isKnown(set) ? set : ' \t\n';
  return separators === '' ? [text] : text.split(new RegExp(`[${separators.replace(/[\\\]^-]/g, '\\$&')}]+`));
}
