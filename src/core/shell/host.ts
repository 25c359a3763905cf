import type { AndOr, PipelineNode } from 'unbash';
import type { Act } from '../model/effect.js';
import type { FileFacts } from '../model/files.js';
import type { Budget } from './budget.js';
import type { Endings, FunctionBody, State } from './state.js';
import type { World } from './world.js';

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
