// How many rows a statement's WHERE clause can reach.
import type { Statement, Token } from './sql-tokens.js';

/** `named` rows are picked out by a key. `some` are whichever fit a condition. */
export type Reach = 'named' | 'some' | 'every';

const KEY = /(^|[._])(id|uuid|guid|pk|key|email|slug|name|username|login|token|sku|code|number|version|rowid|ctid)$/i;
const ENDS_CONDITION = /^(RETURNING|ORDER|LIMIT)$/;

/** Splits at a word that stands outside all brackets. */
function split(tokens: Statement, word: string): Statement[] {
  const pieces: Token[][] = [[]];
  let depth = 0;
  for (const token of tokens) {
    depth += Number(token.key === '(') - Number(token.key === ')');
    if (depth === 0 && token.key === word) pieces.push([]);
    else pieces.at(-1)?.push(token);
  }
  return pieces;
}

/** A string, a number, a parameter or a value that the shell fills in. */
const isValue = ({ key }: Token): boolean => /^($|[\d$@?:%(),\u0080-\uffff-]|S$|UUID$)/.test(key);

function comparesKey(tokens: Statement): boolean {
  const at = tokens.findIndex(({ key }) => key === '=' || key === 'IN');
  const column = tokens[at - 1]?.text ?? '';
  if (at < 1 || tokens.slice(0, at).some(({ key }) => key === 'NOT')) return false;
  const values = tokens.slice(at + 1);
  const isParameter = values.length === 2 && values[0]?.key === ':';
  return (KEY.test(column) || /[a-z]Id$/.test(column)) && (isParameter || values.every(isValue));
}

const namesRows = (condition: Statement): boolean =>
  split(condition, 'OR').every((choice) => split(choice, 'AND').some(comparesKey));

function reachOfCondition(tokens: Statement, from: number): Reach {
  const opening = tokens.slice(from, from + 5).map(({ text }) => text);
  if (/^(true|1|(\S+) = \2)( \).*| returning.*| or .*)?$/i.test(opening.join(' '))) return 'every';
  let end = from;
  for (let depth = 0; end < tokens.length; end++) {
    const key = tokens[end]?.key ?? '';
    depth += Number(key === '(') - Number(key === ')');
    if (depth < 0 || (depth === 0 && ENDS_CONDITION.test(key))) break;
  }
  return namesRows(tokens.slice(from, end)) ? 'named' : 'some';
}

/** Of the DELETE or UPDATE whose clause starts at `from`. */
export function reachOf(tokens: Statement, from: number): Reach {
  let depth = 0;
  let reach: Reach = 'every';
  for (let at = from; at < tokens.length && depth >= 0; at++) {
    const key = tokens[at]?.key;
    if (key === '(') depth++;
    else if (key === ')') depth--;
    else if (key === 'DELETE' || key === 'UPDATE') break;
    else if (depth === 0 && (key === 'LIMIT' || key === 'TOP' || key === 'JOIN')) reach = 'some';
    else if (depth === 0 && key === 'WHERE') {
      const own = reachOfCondition(tokens, at + 1);
      return own === 'every' ? reach : own;
    }
  }
  return reach;
}
