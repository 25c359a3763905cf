// JavaScript callers have no compiler to stop them, and a wrong argument must not read as "safe".
import * as v from 'valibot';
import type { ParameterRule, Parameters } from '../../core/model/restrictions.js';
import { ruleSchema } from '../../state/policy/compile/rule-schema.js';
import { explain, flag, listOf, mapping, text } from '../../state/policy/compile/vocabulary.js';
import type { GuardOptions } from './types.js';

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

export const readRules: (value: unknown) => ParameterRule[] = reader('rules', listOf(ruleSchema));

export const readAction = reader('action', v.pipe(v.string('must be a name'), v.nonEmpty('must not be empty')));
export const readParameters = reader('parameters', v.nullish(object, {}));
export const readMetadata = reader('metadata', v.nullish(object));
export const readText = reader('text', v.string('must be a string'));

export const readLimit = reader(
  'limit',
  v.pipe(v.number('must be a number'), v.safeInteger('must be a whole number'), v.minValue(0, 'must not be negative')),
);
