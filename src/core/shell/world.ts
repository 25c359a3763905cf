// What the shell runs in: its host, and a world for each combination of values that a command's words may have.
import type { AndOr, PipelineNode } from 'unbash';
import type { Act } from '../model/effect.js';
import type { FileFacts } from '../model/files.js';
import type { Budget } from './budget.js';
import { derived, hole } from './holes.js';
import {
  CWD,
  type Endings,
  type FunctionBody,
  joinEndings,
  type State,
  type Value,
  variableOf,
  withValues,
} from './state.js';

const MAX_COMBINATIONS = 32;
const MAX_HURRIED_VALUES = 3;

export type Variables = readonly (readonly [name: string, value: string])[];

/** What the shell needs from outside: it knows the language, and the host knows programs and files. */
export interface Host {
  readonly budget: Budget;
  /** The disk as earlier steps of the call would have left it. */
  readonly files: FileFacts;
  /** A variable of the environment that the call starts in; a hole if it is a secret. */
  environment(name: string): string | undefined;
  homeOf(user: string): string;
  emit(act: Act): void;
  /** How many commands so far make something if they succeed, as `createdb` does. */
  attempts(): number;
  /** What follows runs even if the attempts from this number on have failed, or were never made. */
  mayHaveFailed(first: number): void;
  /** Whatever `body` emits is put down to this command. */
  within<T>(command: string, body: () => T): T;
  /** Analyses a program that is not built in. It prints through `world`. */
  run(argv: readonly string[], world: World): void;
  /** Whether there is a table entry for a program of this name. */
  knows(program: string): boolean;
  /** Notes that a builtin runs, so that the user's command patterns see it too. */
  announce(argv: readonly string[], world: World): void;
  /** Opens a file for a redirection, and returns the path to `read` or `append` with. */
  open(path: string, cwd: string, mode: 'read' | 'replace' | 'append'): string;
  read(path: string): string;
  append(path: string, text: string): void;
  /** The text reaches the agent. */
  display(text: string): void;
  /** Returns the path of a made-up file with this content. */
  provide(content: string): string;
  /** Replaces stand-ins for files' contents with the contents. */
  filled(text: string): string;
  /** Hands `analyse` the code in a script file, unless it is not worth reading or cannot be read. */
  withScript(path: string, cwd: string, analyse: (code: string) => Endings): Endings | undefined;
  /** The variables in each file of secrets that the text has a stand-in for. */
  variablesIn(text: string): Variables;
  /** Remembers that a glob produced these paths. */
  globbed(pattern: string, paths: readonly string[], cwd: string): void;
}

/** A running shell, as its parts see it. */
export interface Shell {
  readonly host: Host;
  /** Runs code in the current shell, as `eval` does. */
  evaluate(code: string, state: State): Endings;
  run(node: Runnable, state: State): Endings;
  /** Runs a node in a subshell and returns every text it may print. */
  capture(node: Runnable, state: State): readonly string[];
  /** Runs a builtin or a program, as a program that was handed these words would. */
  dispatch(argv: readonly string[], world: World): void;
  /** Undefined if there is no such function. */
  callFunction(argv: readonly string[], state: State): Endings | undefined;
  /** Makes a variable local to the function that is running. */
  declareLocal(name: string): void;
  /** Runs the traps, as leaving the shell does. */
  leave(state: State): State;
}

export type Runnable = PipelineNode | AndOr | FunctionBody;

/** One combination: a state in which whatever has been looked at has a single value. */
export class World {
  /** The code in each `>(…)`, which runs once the command has written to it. */
  readonly deferred: string[] = [];

  constructor(
    readonly shell: Shell,
    public state: State,
    readonly choose: <T>(options: readonly T[]) => T | undefined,
  ) {}

  /** Null if neither the script nor the known environment sets it. */
  lookUp(name: string): Value {
    const { values } = variableOf(this.state, name);
    const tooMany = values.length > MAX_HURRIED_VALUES && this.shell.host.budget.hurried;
    const value = tooMany ? [derived(`$${name}`, values.flat().join(''))] : (this.choose(values) ?? null);
    if (values.length > 1) this.assign(name, value);
    if (value) return value;
    const inherited = this.shell.host.environment(name);
    return inherited === undefined ? null : [inherited];
  }

  assign(name: string, value: Value, exported?: boolean): void {
    this.assignAny(name, [value], exported);
  }

  assignAny(name: string, values: readonly Value[], exported?: boolean): void {
    this.shell.host.budget.spend(this.state.variables.size / 16);
    const inherited = this.shell.host.environment(name) !== undefined;
    this.state = withValues(this.state, name, values, exported ?? (inherited || undefined));
  }

  /** Whether a file of secrets exports its variables can hang on the user's shell options, so it is taken to. */
  loadVariables(text: string): void {
    for (const [name, value] of this.shell.host.variablesIn(text)) this.assign(name, [value], true);
  }

  get cwd(): string {
    return this.lookUp(CWD)?.[0] ?? hole('$PWD');
  }

  /** What can be read from a descriptor, if anything is connected to it. */
  input(descriptor = '0'): string | undefined {
    const channel = this.state.channels[descriptor];
    if (channel?.kind === 'file') return this.shell.host.read(channel.path);
    if (channel?.kind !== 'text') return undefined;
    const text = this.choose(channel.texts) ?? '';
    if (channel.texts.length > 1) this.connect(descriptor, { kind: 'text', texts: [text] });
    return text;
  }

  connect(descriptor: string, channel: State['channels'][string]): void {
    this.state = { ...this.state, channels: { ...this.state.channels, [descriptor]: channel } };
  }

  print(text: string): void {
    const channel = this.state.channels[1];
    if (channel?.kind === 'transcript') this.shell.host.display(text);
    else if (channel?.kind === 'file') this.shell.host.append(channel.path, text);
    else if (channel?.kind === 'capture') {
      this.state = { ...this.state, captured: this.state.captured.map((before) => before + text) };
    }
  }
}

/** Runs `body` in every world. If there are too many, each value is still tried at least once. */
export function inEachWorld(shell: Shell, state: State, body: (world: World) => Endings): Endings {
  const pending: number[][] = [[]];
  let endings: Endings | undefined;
  let widest = 0;

  const explore = (pick: (turn: number, count: number) => number): void => {
    shell.host.budget.spend(1 + state.variables.size / 16);
    let turn = 0;
    const choose = <T>(options: readonly T[]): T | undefined => {
      widest = Math.max(widest, options.length);
      return options[options.length > 1 ? pick(turn++, options.length) : 0];
    };
    const world = new World(shell, state, choose);
    const result = body(world);
    for (const code of world.deferred) shell.evaluate(code, state);
    endings = endings ? joinEndings(endings, result) : result;
  };

  for (let tried = 0; tried < (shell.host.budget.hurried ? 1 : MAX_COMBINATIONS); tried++) {
    const picks = pending.shift();
    if (!picks) break;
    explore((turn, count) => {
      if (turn < picks.length) return Math.min(picks[turn] ?? 0, count - 1);
      for (let other = 1; other < count && pending.length <= MAX_COMBINATIONS; other++) pending.push([...picks, other]);
      picks.push(0);
      return 0;
    });
  }
  if (pending.length > 0) for (let nth = 1; nth < widest; nth++) explore((_, count) => Math.min(nth, count - 1));
  return endings ?? {};
}
