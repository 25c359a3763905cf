// Reads fields of JSON that an agent sent, with errors that name the field.

export type Fields = Readonly<Record<string, unknown>>;

export const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** `what` names the value in the error. */
export function fieldsOf(value: unknown, what: string): Fields {
  if (!isFields(value)) throw new Error(`${what} must be a JSON object`);
  return value;
}

export function text(fields: Fields, name: string): string {
  const value = fields[name];
  if (typeof value !== 'string')
    throw new Error(`"${name}" ${value === undefined ? 'is missing' : 'must be a string'}`);
  return value;
}

/** Null and the empty string count as absent. */
export const optionalText = (fields: Fields, name: string): string | undefined =>
  (fields[name] ?? '') === '' ? undefined : text(fields, name);

/** The object in a file's text; undefined if the file is missing or holds anything else. */
export function fieldsIn(json: string | undefined): Fields | undefined {
  try {
    return fieldsOf(JSON.parse(json ?? ''), 'it');
  } catch {
    return undefined;
  }
}

export function absolutePath(fields: Fields, name: string): string {
  const path = text(fields, name);
  if (!path.startsWith('/')) throw new Error(`"${name}" must be an absolute path`);
  return path;
}

/** A field that holds one string or a list of them. */
export function texts(fields: Fields, name: string): string[] {
  const values = [fields[name] ?? []].flat();
  if (!values.every((value) => typeof value === 'string')) throw new Error(`"${name}" must be a list of strings`);
  return values;
}

/** The value at the end of a chain of keys, if there is one. */
export const dig = (value: unknown, ...keys: readonly string[]): unknown =>
  keys.reduce((inner, key) => (isFields(inner) ? inner[key] : undefined), value);
