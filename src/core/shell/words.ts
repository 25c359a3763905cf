// Word expansion: braces, tildes, parameters, substitutions, splitting and globs, in the shell's order.
import type { ArithmeticExpression, ParsedScript, ProcessSubstitutionPart, Word, WordPart } from 'unbash';
import { expandBraces } from './braces.js';
import { expandGlob, IGNORE_CASE } from './globs.js';
import { hole, isKnown } from './holes.js';
import { isOn } from './options.js';
import { expandParameter, type Piece } from './parameters.js';
import { substitutedScript } from './parse.js';
import { escapePattern, hasWildcard } from './patterns.js';
import { bytesIn } from './printing.js';
import type { World } from './world.js';
import { expandZshParameter, withBraces, ZSH_PARAMETER } from './zsh/parameters.js';
import { expandQualified, splitQualifiers, widenedExtendedGlob } from './zsh/qualifiers.js';

/** The arguments that a word becomes. zsh's `noglob` turns `globs` off. */
export function expandFields(word: Word, world: World, globs = true): string[] {
  if (!word.parts && !/[~^#]/.test(word.text)) return [word.value];
  const { host } = world.shell;
  const zsh = isOn('zsh', world);
  const isExtended = zsh && isOn('extendedglob', world) && /^[^'"\\]*([#^]|.~)/.test(word.text);
  return expandBraces(word, host.budget).flatMap((braced) => {
    const { word: one, qualifiers } = zsh ? splitQualifiers(braced) : { word: braced };
    return split(piecesOf(one, world), world).flatMap((field) => {
      const pattern = isExtended ? widenedExtendedGlob(field.pattern) : field.pattern;
      if (!globs || (qualifiers === undefined && !hasWildcard(pattern))) return [field.text];
      const paths = qualifiers === undefined ? expandGlob(pattern, world) : expandQualified(pattern, qualifiers, world);
      const mayVanish = isOn('nullglob', world) || qualifiers?.includes('N');
      if (paths.length === 0) return mayVanish && isKnown(pattern + world.cwd) ? [] : [field.text];
      host.globbed(field.text, paths, world.cwd);
      return paths;
    });
  });
}

/** The value of a word where the shell neither splits nor globs, as in an assignment. */
export const expandText = (word: Word, world: World): string => textOf(piecesOf(word, world));

export const expandQuoted = (parts: readonly WordPart[], world: World): string =>
  textOf(parts.flatMap((part) => piecesOfPart(part, world, true)));

/** A word as a pattern, with its quoted characters escaped. */
export const expandPattern = (word: Word, world: World): string => piecesOf(word, world).map(patternOf).join('');

function piecesOf(written: Word, world: World, quoted = false): Piece[] {
  const word = written.parts && isOn('zsh', world) ? withBraces(written) : written;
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
      return [{ text: part.value, kind: 'plain' }];
    case 'AnsiCQuoted':
      return [{ text: bytesIn(part.text.slice(2, -1)) ?? part.value, kind: 'plain' }];
    case 'BraceExpansion':
      for (const inner of part.parts ?? []) piecesOfPart(inner, world, true);
      return [{ text: part.text, kind: 'plain' }];
    case 'Glob':
      return [{ text: part.value, kind: quoted ? 'plain' : 'pattern' }];
    case 'ExtendedGlob':
      if (part.text === '@(#i)') return [{ text: IGNORE_CASE, kind: 'pattern' }];
      // Matching too much errs on the safe side.
      for (const inner of part.parts ?? []) piecesOfPart(inner, world, true);
      return [{ text: '*', kind: 'pattern' }];
    case 'DoubleQuoted':
    case 'LocaleString':
      if (part.parts.length === 0) return [{ text: '', kind: 'plain' }];
      return part.parts.flatMap((inner) => piecesOfPart(inner, world, true));
    case 'SimpleExpansion':
    case 'ParameterExpansion': {
      const expand = { pieces: piecesOf, text: expandText, pattern: expandPattern, split: splitOnSeparators };
      const zsh = isOn('zsh', world) || ZSH_PARAMETER.test(part.text);
      return (zsh ? expandZshParameter : expandParameter)(part, world, quoted, expand);
    }
    case 'CommandExpansion': {
      const text = outputOf(part, world).replace(/(?<!\n)\n+$/, '');
      return [{ text, kind: quoted ? 'plain' : isOn('zsh', world) && !isOn('globsubst', world) ? 'words' : 'open' }];
    }
    case 'ArithmeticExpansion':
      evaluateArithmetic(part.expression, world);
      return [{ text: hole(part.text), kind: 'plain' }];
    case 'ProcessSubstitution':
      return [{ text: substituteProcess(part, world), kind: 'plain' }];
  }
}

function outputOf(substitution: { text: string; script: ParsedScript | undefined }, world: World): string {
  const { shell } = world;
  const script = substitutedScript(substitution);
  return script ? shell.host.budget.spendOn(world.choose(shell.capture(script, world.state)) ?? '') : '';
}

function substituteProcess(part: ProcessSubstitutionPart, world: World): string {
  const { operator, text } = part;
  const path = world.shell.host.provide(operator === '<' ? outputOf(part, world) : '');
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
    if (node.type === 'ArithmeticCommandExpansion') outputOf(node, world);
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
    else if (piece.kind !== 'open' && piece.kind !== 'words') add(piece);
    else {
      for (const [at, text] of splitOnSeparators(piece.text, world).entries()) {
        if (at > 0) current = undefined;
        if (text !== '') add({ text, kind: piece.kind === 'open' ? 'pattern' : 'plain' });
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
