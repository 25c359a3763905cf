// Rules on a tool's parameters. Where a value cannot be compared, the rule matches: a miss must never be silent.

import { userRegex } from '../../base/regex.js';
import type { Condition, ParameterRule, Parameters } from '../model/restrictions.js';
import { fitsWildcard } from './wildcard.js';

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

const has = (value: object, name: string): boolean =>
  Object.hasOwn(value, name) || (name in value && !(name in Object.prototype) && !Array.isArray(value));

/** One value for each list item met on the way; undefined where the field is missing. */
function valuesAt(value: unknown, path: string): unknown[] {
  const [first = ''] = path.split('.', 1);
  const isList = Array.isArray(value) || value instanceof Set;
  if (isList && !(path !== '' && /^\d+$/.test(first))) return [...value].flatMap((item) => valuesAt(item, path));
  if (path === '') return [value];
  if (typeof value !== 'object' || value === null) return [undefined];
  // A key may itself hold dots, and must not hide the nested field of the same spelling.
  const names = [...new Set([path, first])].filter((name) => has(value, name));
  if (names.length === 0) return [undefined];
  return names.flatMap((name) => valuesAt(Reflect.get(value, name), path.slice(name.length + 1)));
}

function asText(value: unknown): string {
  if (typeof value !== 'object' || value === null) return String(value);
  return JSON.stringify(value, (_, part) => (typeof part === 'bigint' ? String(part) : part));
}

function asNumber(value: unknown): number {
  const isNumeric = typeof value === 'bigint' || (typeof value === 'string' && DECIMAL.test(value));
  return typeof value === 'number' || isNumeric ? Number(value) : Number.NaN;
}

function holds(condition: Condition, value: unknown): boolean {
  if (value === undefined) return condition.op === 'not_in' || condition.op === 'not_contains';
  switch (condition.op) {
    case 'equals':
      return value === condition.value;
    case 'in':
    case 'not_in':
      return condition.value.some((item) => item === value) === (condition.op === 'in');
    case 'contains':
    case 'not_contains':
      return asText(value).toLowerCase().includes(condition.value.toLowerCase()) === (condition.op === 'contains');
    case 'matches':
      return userRegex(condition.value).test(asText(value));
    case 'gt':
      return !(Number.isFinite(asNumber(value)) && asNumber(value) <= condition.value);
    case 'lt':
      return !(Number.isFinite(asNumber(value)) && asNumber(value) >= condition.value);
  }
}

/** An MCP tool answers to its short name too: `send_email` for `mcp__mail__send_email`. */
export function concerns({ action }: ParameterRule, tool: string): boolean {
  const fits = (name: string): boolean => fitsWildcard(action.toLowerCase(), name.toLowerCase());
  return fits(tool) || (tool.startsWith('mcp__') && fits(tool.replace(/^mcp__.+?__/, '')));
}

export const meets = ({ condition }: ParameterRule, parameters: Parameters): boolean =>
  !condition || valuesAt(parameters, condition.field).some((value) => holds(condition, value));

export const blocks = (rule: ParameterRule): boolean => rule.block !== false;

/** It quotes the rule and never the parameters, which may be private. */
export function reasonOf({ action, condition, reason }: ParameterRule): string {
  const when = condition ? ` when ${condition.field} ${condition.op} ${JSON.stringify(condition.value)}` : '';
  return reason ?? `${action === '*' ? 'Every action' : action} is blocked${when}`;
}
