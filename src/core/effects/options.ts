// Reads a command line the way getopt_long does: bundles, attached values, `--`, and abbreviated long options.

export interface Options {
  readonly operands: readonly string[];
  /** How many operands came before `--`, if it was given. */
  readonly beforeDashes?: number;
  /** Options go by the last name of their entry in the spec; undeclared ones as written, without dashes. */
  has(...names: readonly string[]): boolean;
  /** The last value given. */
  value(name: string): string | undefined;
  values(name: string): readonly string[];
}

export interface Syntax {
  /** Everything from the first operand on is left alone, as programs that run programs do. */
  readonly stopAtOperand?: boolean;
  /** `-name` is one long option, not a bundle, as in Go and Java programs. */
  readonly singleDash?: boolean;
  /** Long options cannot be abbreviated. */
  readonly exact?: boolean;
}

interface Declared {
  readonly name: string;
  readonly takes: 'nothing' | 'value' | 'attached';
}

const parsedSpecs = new Map<string, ReadonlyMap<string, Declared>>();

/**
 * `spec` lists the options that matter or take a value: `'r|R|recursive t|target-directory= i|in-place=?'`.
 * `=` takes a value, `=?` only an attached one. `--no-x` takes back a declared `x`.
 */
export function parseOptions(args: readonly string[], spec: string, syntax: Syntax = {}): Options {
  const declared = declarations(spec);
  const given = new Map<string, string[]>();
  const operands: string[] = [];
  let beforeDashes: number | undefined;
  let next = 0;

  const record = ({ name, takes }: Declared, attached: string | undefined): void => {
    const value = attached ?? (takes === 'value' ? args[next++] : undefined);
    const values = given.get(name) ?? [];
    if (value !== undefined) values.push(value);
    given.set(name, values);
  };
  const long = (text: string): void => {
    const equals = text.indexOf('=');
    const name = equals < 0 ? text : text.slice(0, equals);
    const option = declared.get(name) ?? (syntax.exact ? undefined : abbreviated(name, declared));
    const negated = !option && name.startsWith('no-') ? declared.get(name.slice(3)) : undefined;
    if (negated) given.delete(negated.name);
    record(option ?? { name, takes: 'nothing' }, equals < 0 ? undefined : text.slice(equals + 1));
  };
  const bundle = (letters: string): void => {
    for (let at = 0; at < letters.length; at++) {
      const option = declared.get(letters.charAt(at)) ?? { name: letters.charAt(at), takes: 'nothing' };
      record(option, option.takes === 'nothing' ? undefined : letters.slice(at + 1) || undefined);
      if (option.takes !== 'nothing') return;
    }
  };

  for (let arg = args[next++]; arg !== undefined; arg = args[next++]) {
    if (arg === '--') {
      beforeDashes = operands.length;
      break;
    }
    if (arg.startsWith('--')) long(arg.slice(2));
    else if (arg.startsWith('-') && arg !== '-') (syntax.singleDash ? long : bundle)(arg.slice(1));
    else {
      operands.push(arg);
      if (syntax.stopAtOperand) break;
    }
  }
  return {
    operands: operands.concat(args.slice(next)),
    beforeDashes,
    has: (...names) => names.some((name) => given.has(name)),
    value: (name) => given.get(name)?.at(-1),
    values: (name) => given.get(name) ?? [],
  };
}

function declarations(spec: string): ReadonlyMap<string, Declared> {
  const known = parsedSpecs.get(spec);
  if (known) return known;
  const declared = new Map<string, Declared>();
  for (const entry of spec.split(/\s+/).filter(Boolean)) {
    const names = entry.replace(/=\??$/, '').split('|');
    const takes = entry.endsWith('=?') ? 'attached' : entry.endsWith('=') ? 'value' : 'nothing';
    for (const name of names) declared.set(name, { name: names.at(-1) ?? name, takes });
  }
  parsedSpecs.set(spec, declared);
  return declared;
}

function abbreviated(prefix: string, declared: ReadonlyMap<string, Declared>): Declared | undefined {
  if (prefix === '') return undefined;
  for (const [name, option] of declared) if (name.length > 1 && name.startsWith(prefix)) return option;
  return undefined;
}
