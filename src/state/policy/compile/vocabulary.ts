// The building blocks of the schemas, with messages written for whoever edits the file.
import * as v from 'valibot';
import { messageOf } from '../../../base/errors.js';

export const described = <Schema extends v.GenericSchema>(description: string, schema: Schema) =>
  v.pipe(schema, v.description<v.InferOutput<Schema>, string>(description));

export const mapping = <Entries extends v.ObjectEntries>(entries: Entries, keyKind = 'key') =>
  v.strictObject(entries, (issue) => {
    const isListItem = Array.isArray(issue.path?.[0]?.input);
    if (issue.expected === 'Object' || isListItem) return 'must be a mapping of "key: value" lines';
    return issue.expected === 'never' ? unknownName(keyKind, issue.input, Object.keys(entries)) : 'is missing';
  });

/** A heading whose lines are all commented out is as good as absent. */
export const section = <Entries extends v.ObjectEntries>(description: string, entries: Entries, keyKind?: string) =>
  v.nullish(described(description, mapping(entries, keyKind)));

export const listOf = <Item extends v.GenericSchema>(item: Item) => v.array(item, 'must be a list, such as [a, b]');

export const list = <Item extends v.GenericSchema>(description: string, item: Item) =>
  v.nullish(described(description, listOf(item)));

/** Left blank, it could mean everything or nothing. */
export const allowList = <Item extends v.GenericSchema>(description: string, item: Item) =>
  v.optional(
    described(description, v.array(item, 'must be a list: write [] to allow nothing, or remove the key to allow all')),
  );

export const setting = <Schema extends v.GenericSchema>(description: string, schema: Schema) =>
  v.optional(described(description, schema));

export const oneOf = <const Names extends readonly string[]>(kind: string, names: Names) =>
  v.picklist(names, (issue) => unknownName(kind, issue.input, names));

export const text = v.pipe(v.string('must be text: put it in quotes'), v.nonEmpty('must not be empty'));

/** Text that is matched against something, and would never match with a word processor's quotes around it. */
export const matched = v.pipe(
  text,
  v.check((value) => !/^[“”‘’]/.test(value), 'is in curly quotes: use straight ones'),
);

export const flag = v.boolean('must be true or false');

export const number = v.pipe(
  v.number('must be a plain number, without quotes, units or separators'),
  v.finite('must be finite'),
);

export const positive = v.pipe(number, v.gtValue(0, 'must be more than 0'), v.maxValue(1e12, 'is too large'));

export const count = v.pipe(positive, v.integer('must be a whole number'));

/** Converts a value with a function that throws, for the user, what is wrong with it. */
export const parsedBy = <Input, Output>(parse: (input: Input) => Output) =>
  v.rawTransform<Input, Output>(({ dataset, addIssue, NEVER }) => {
    try {
      return parse(dataset.value);
    } catch (error) {
      addIssue({ message: messageOf(error) });
      return NEVER;
    }
  });

/** `rules[0].condition.op: unknown operator …` */
export function explain(issue: v.GenericIssue, root = ''): string {
  const steps = (issue.path ?? []).map(({ key }) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`));
  const place = `${root}${steps.join('')}`.replace(/^\./, '');
  return place ? `${place}: ${issue.message}` : `the policy ${issue.message}`;
}

function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (const [line, char] of [...a].entries()) {
    const next = [line + 1];
    for (let column = 0; column < b.length; column++) {
      const replace = (row[column] ?? 0) + (char === b[column] ? 0 : 1);
      next.push(Math.min(replace, (row[column + 1] ?? 0) + 1, (next[column] ?? 0) + 1));
    }
    row = next;
  }
  return row[b.length] ?? 0;
}

const MAX_LISTED = 8;

/** `unknown key "deny_path"; did you mean "deny_paths"?` */
export function unknownName(kind: string, given: unknown, valid: readonly string[]): string {
  const name = String(given).slice(0, 80);
  // Letters that an option merely adds count for little: "url" is nearer to "url_env" than to "type".
  const distance = (option: string): number =>
    editDistance(name.toLowerCase(), option.toLowerCase()) - 0.7 * Math.max(0, option.length - name.length);
  const [nearest] = valid.toSorted((a, b) => distance(a) - distance(b));
  const all = valid.length <= MAX_LISTED ? ` (valid: ${valid.join(', ')})` : '';
  return `unknown ${kind} "${name}"; did you mean "${nearest}"?${all}`;
}
