// JavaScript callers have no compiler to stop them, and a wrong argument must not read as "safe".

import * as v from 'valibot';
import type { ParameterRule, Parameters } from '../../core/model/restrictions.js';
import { ruleSchema } from '../../state/policy/compile/rule-schema.js';
import { explain, flag, listOf, mapping, text } from '../../state/policy/compile/vocabulary.js';
import type { CheckResult, GuardOptions, ProtectOptions } from './types.js';

function reader<Output>(name: string, schema: v.GenericSchema<unknown, Output>): (value: unknown) => Output {
  return (value) => {
    const result = v.safeParse(schema, value);
    if (!result.success) throw new TypeError(explain(result.issues[0], name));
    return result.output;
  };
}

const isPlain = (value: unknown): boolean =>
  typeof value === 'object' && value !== null && !(Symbol.iterator in value) && !(value instanceof Promise);

const object = v.custom<Parameters>(isPlain, 'must be an object');
const dbPath = v.pipe(text, v.notValue(':memory:', 'must be a file; to keep no log, set autoLog to false'));

export const readOptions: (value: unknown) => GuardOptions = reader(
  'options',
  mapping(
    { dbPath: v.optional(dbPath), autoLog: v.optional(flag), config: v.optional(text), cwd: v.optional(text) },
    'option',
  ),
);

const callable = v.custom<never>((value) => typeof value === 'function', 'must be a function');

export const readRun = reader('run', callable);

export const readProtectOptions: (value: unknown) => ProtectOptions = reader(
  'options',
  v.pipe(object, mapping({ cwd: v.optional(text), onAsk: v.optional(callable) }, 'option')),
);

export const readRules: (value: unknown) => ParameterRule[] = reader('rules', listOf(ruleSchema));

export const readAction = reader('action', v.pipe(v.string('must be a name'), v.nonEmpty('must not be empty')));
export const readParameters = reader('parameters', v.nullish(object, {}));
export const readMetadata = reader('metadata', v.nullish(object));
export const readText = reader('text', v.string('must be a string'));

export const readLimit = reader(
  'limit',
  v.pipe(v.number('must be a number'), v.safeInteger('must be a whole number'), v.minValue(0, 'must not be negative')),
);

// What `Guard.log` makes of a result: a decision if it states one, and otherwise the outcome of an action that ran.

const STOPPED = /^\s*(?:ask|deny|denied|block(?:ed)?|refused?|reject(?:ed)?|forbidden|unsafe|not (?:allowed|safe))\b/i;
/** Each key, and the value of it that means safe. */
const FLAGS = { safe: true, allowed: true, blocked: false, denied: false };

/** `kept` is a result that says more than `safe` and `reason` can. */
export function readResult(result: unknown): CheckResult & { readonly kept?: unknown } {
  if (result instanceof Promise) throw new TypeError('result: is a promise; await it first');
  if (typeof result === 'boolean') return { safe: result, reason: '' };
  if (typeof result === 'string') return { safe: !STOPPED.test(result), reason: result };
  if (result instanceof Error) return { safe: true, reason: String(result) };
  if (typeof result !== 'object' || result === null) return { safe: true, reason: '', kept: result ?? undefined };

  const fields: Record<string, unknown> = { ...result };
  const reason = typeof fields.reason === 'string' ? fields.reason : '';
  const flag = Object.entries(FLAGS).find(([key]) => key in fields);
  if (flag) {
    const [key, meansSafe] = flag;
    if (typeof fields[key] !== 'boolean') throw new TypeError(`result.${key}: must be true or false`);
    return { safe: fields[key] === meansSafe, reason };
  }
  const stated = fields.verdict ?? fields.decision ?? fields.status;
  return { safe: !(typeof stated === 'string' && STOPPED.test(stated)), reason, kept: result };
}
