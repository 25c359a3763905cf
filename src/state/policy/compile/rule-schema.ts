// The objects under `rules:`, which are also what `Guard.check` takes.
import * as v from 'valibot';
import { userRegex } from '../../../base/regex.js';
import {
  described,
  flag,
  listOf,
  mapping,
  matched,
  number,
  oneOf,
  parsedBy,
  setting,
  text,
  unknownName,
} from './vocabulary.js';

const OPERATORS = ['equals', 'in', 'not_in', 'contains', 'not_contains', 'matches', 'gt', 'lt'];

const field = described('A parameter, or a dotted path to one.', matched);
const scalar = v.union([v.string(), v.number(), v.boolean(), v.null()], 'must be text, a number, true, false or null');

const regex = v.pipe(
  text,
  parsedBy((source: string) => {
    userRegex(source);
    return source;
  }),
);

const condition = v.variant(
  'op',
  [
    mapping({ field, op: v.literal('equals'), value: scalar }),
    mapping({ field, op: v.picklist(['in', 'not_in']), value: listOf(scalar) }),
    mapping({ field, op: v.picklist(['contains', 'not_contains']), value: text }),
    mapping({ field, op: v.literal('matches'), value: regex }),
    mapping({ field, op: v.picklist(['gt', 'lt']), value: number }),
  ],
  (issue) => {
    if (issue.expected === 'Object') return 'must be a mapping with field, op and value';
    return issue.input === undefined ? 'is missing' : unknownName('operator', issue.input, OPERATORS);
  },
);

const examples = v.optional(listOf(v.record(v.string(), v.unknown(), 'must be a mapping of parameters')));

export const ruleSchema = mapping({
  action: described('A tool\'s name, or "*".', matched),
  condition: setting('Without one, the rule always matches.', condition),
  block: setting('True unless set. A rule that does not block is only recorded.', flag),
  verdict: setting('`ask` holds a match for your approval. Default `deny`.', oneOf('verdict', ['ask', 'deny'])),
  reason: setting('What the agent is told.', text),
  examples: setting('Parameters that `curfew policy test` tries.', mapping({ block: examples, pass: examples })),
});
