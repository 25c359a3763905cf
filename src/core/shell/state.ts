// What a shell may look like at one point of a script. States are immutable, and branches meet in `join`.
import type { CommandNode, CompoundList, ParsedScript } from 'unbash';
import { derived } from './holes.js';

/** An array's items (a scalar has one, an unset variable none), or null for whatever the environment holds. */
export type Value = readonly string[] | null;

export interface Variable {
  /** Every value it may have. */
  readonly values: readonly Value[];
  readonly exported: boolean;
}

/** What a file descriptor is connected to. */
export type Channel =
  | { readonly kind: 'transcript' | 'capture' | 'closed' }
  | { readonly kind: 'text'; readonly texts: readonly string[] }
  | { readonly kind: 'file'; readonly path: string };

export interface State {
  /** Also holds the arguments under `@` and `0`, and the working folder under `CWD`. */
  readonly variables: ReadonlyMap<string, Variable>;
  readonly functions: ReadonlyMap<string, readonly FunctionBody[]>;
  readonly channels: Readonly<Record<string, Channel>>;
  /** Every text that the enclosing pipe or substitution may have received so far. */
  readonly captured: readonly string[];
  readonly traps: readonly string[];
  readonly stopsOnError: boolean;
}

export type FunctionBody = CommandNode | CompoundList | ParsedScript;

/** The states in which a command can end, by how it ends. */
export type Endings = Partial<Record<Ending, State>>;
const ENDINGS = ['ok', 'fail', 'exit', 'return', 'break', 'continue'] as const;
type Ending = (typeof ENDINGS)[number];

/** Not a name a script can spell, so that assigning `PWD` does not move the shell. */
export const CWD = '.cwd';

const MAX_VALUES = 64;
const MAX_CAPTURES = 8;
const INHERITED: Variable = { values: [null], exported: false };

export function initialState(cwd: string): State {
  const empty: State = {
    variables: new Map([['@', { values: [[]], exported: false }]]),
    functions: new Map(),
    channels: { 1: { kind: 'transcript' }, 2: { kind: 'transcript' } },
    captured: [''],
    traps: [],
    stopsOnError: false,
  };
  return inFolder(empty, cwd);
}

/** What a child process keeps of its parent. */
export function inheritedState(parent: State): State {
  const variables = new Map([...parent.variables].filter(([, { exported }]) => exported));
  variables.set('@', { values: [[]], exported: false });
  return { ...parent, variables, traps: [], stopsOnError: false };
}

export const variableOf = (state: State, name: string): Variable => state.variables.get(name) ?? INHERITED;

export function withValues(state: State, name: string, values: readonly Value[], exported?: boolean): State {
  const before = variableOf(state, name);
  const after = { values: distinct(values, name), exported: exported ?? before.exported };
  const same = after.exported === before.exported && after.values.length === before.values.length;
  if (same && after.values.every((value, at) => sameValue(value, before.values[at]))) return state;
  return { ...state, variables: new Map(state.variables).set(name, after) };
}

export const inFolder = (state: State, folder: string): State =>
  withValues(withValues(state, CWD, [[folder]], true), 'PWD', [[folder]], true);

/** Puts the named variables back as they were in `before`. */
export function restored(state: State, before: State, names: Iterable<string>): State {
  let result = state;
  for (const name of names) {
    const { values, exported } = variableOf(before, name);
    result = withValues(result, name, values, exported);
  }
  return result;
}

export const either = (state: State): Endings => ({ ok: state, fail: state });

export function join(a: State | undefined, b: State | undefined): State | undefined {
  if (!a || !b || a === b) return a ?? b;
  return {
    variables: joinMaps(a.variables, b.variables, (one = INHERITED, other = INHERITED, name) => ({
      values: distinct([...one.values, ...other.values], name),
      exported: one.exported || other.exported,
    })),
    functions: joinMaps(a.functions, b.functions, (one = [], other = []) => union(one, other)),
    channels: a.channels,
    captured: a.captured === b.captured ? a.captured : fewCaptures(union(a.captured, b.captured)),
    traps: union(a.traps, b.traps),
    stopsOnError: a.stopsOnError && b.stopsOnError,
  };
}

export function joinEndings(a: Endings, b: Endings): Endings {
  const joined: Endings = {};
  for (const ending of ENDINGS) joined[ending] = join(a[ending], b[ending]);
  return joined;
}

export function mapEndings(endings: Endings, change: (state: State) => State): Endings {
  const changed: Endings = {};
  for (const ending of ENDINGS) {
    const state = endings[ending];
    if (state) changed[ending] = ending === 'fail' && state === endings.ok ? changed.ok : change(state);
  }
  return changed;
}

/** The state in which the next command starts, if one does. */
export const afterwards = (endings: Endings): State | undefined => join(endings.ok, endings.fail);

/** The endings that jump elsewhere. */
export const jumps = (endings: Endings): Endings => ({ ...endings, ok: undefined, fail: undefined });

function joinMaps<T>(
  a: ReadonlyMap<string, T>,
  b: ReadonlyMap<string, T>,
  combine: (one: T | undefined, other: T | undefined, name: string) => T,
): ReadonlyMap<string, T> {
  if (a === b) return a;
  const joined = new Map(a);
  for (const [name, one] of a) if (one !== b.get(name)) joined.set(name, combine(one, b.get(name), name));
  for (const [name, other] of b) if (!a.has(name)) joined.set(name, combine(undefined, other, name));
  return joined;
}

const union = <T>(a: readonly T[], b: readonly T[]): readonly T[] => (a === b ? a : [...new Set([...a, ...b])]);

const fewCaptures = (texts: readonly string[]): readonly string[] =>
  texts.length > MAX_CAPTURES ? [derived('$(…)', ...texts)] : texts;

const sameValue = (a: Value, b: Value | undefined): boolean =>
  a === b || (!!a && !!b && a.length === b.length && a.every((item, at) => item === b[at]));

function distinct(values: readonly Value[], name: string): readonly Value[] {
  const kept: Value[] = [];
  for (const [at, value] of values.entries()) {
    if (kept.some((other) => sameValue(other, value))) continue;
    if (kept.length === MAX_VALUES) return [...kept, [derived(`$${name}`, values.slice(at).flat().join(''))]];
    kept.push(value);
  }
  return kept;
}
