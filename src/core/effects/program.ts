// The vocabulary of the tables in programs/. Every string here may contain holes: see shell/holes.ts.

import type { Act } from '../model/effect.js';
import type { Facts } from '../model/facts.js';
import type { Target } from '../model/target.js';
import type { Setting } from '../shell/options.js';
import { type Options, parseOptions, type Syntax } from './options.js';
import type { SecretFlow } from './secret-flow.js';

export type Details<Kind extends Act['kind']> = Partial<Omit<Extract<Act, { kind: Kind }>, 'kind' | 'target'>>;

/** How a program starts another. Whatever is left out is inherited. */
export interface Launch {
  readonly cwd?: string;
  /** An undefined value removes the variable. */
  readonly env?: Readonly<Record<string, string | undefined>>;
  readonly stdin?: string;
  /** It runs on this other host, or in this container. */
  readonly remote?: string;
  /** With `remote`: folders there (the keys) that are these folders of this machine. */
  readonly mounts?: Readonly<Record<string, string>>;
  /** With `remote`: apart from the mounts, its files are a fresh copy of an image. */
  readonly disposable?: boolean;
  /** For shell code: `$0`, `$1` and so on. */
  readonly args?: readonly string[];
  /** For shell code: which shell it is, and its options. Without them it is read as Bash. */
  readonly settings?: readonly Setting[];
}

/** A file is taken for shell commands, unless it is in another language, or is run directly and says which itself. */
export type RunsAs = 'shell' | 'foreign' | 'program';

/** One run of a program, and the verbs with which its table entry says what it would do. */
export interface Invocation {
  readonly name: string;
  readonly args: readonly string[];
  readonly cwd: string;
  /** What is piped or redirected in, if anything. */
  readonly stdin: string | undefined;
  /** The same, but a file's content stays a stand-in: for programs that only pass their input on. */
  readonly piped: string | undefined;
  /** Its output goes into a pipe or a substitution, so it may be worth working out. */
  readonly captured: boolean;
  /** Its `files` show the disk as earlier steps of the call would have left it. */
  readonly facts: Facts;
  readonly remote: string | undefined;
  readonly secrets: SecretFlow;
  env(name: string): string | undefined;
  /** The names of the variables it inherits. */
  envNames(): readonly string[];
  /** Takes the variables in a file of secrets, given what `read` returned, into its environment. */
  loadVariables(content: string): void;
  /** The same run with other arguments, to hand to another entry. An invocation cannot be copied by spreading. */
  with(args: readonly string[], name?: string): Invocation;

  /** Resolves a path against `cwd`. A final symlink is followed unless `follow` is false. */
  target(path: string, follow?: boolean): Target;
  emit(act: Act): void;
  /** Returns a stand-in for the content, which carries its origin: pass it to `print`, `write` or `upload`. */
  read(path: string, details?: Details<'read'>): string;
  /** Reads a script or SQL file for analysis: the text itself, including what this call wrote there earlier. */
  source(path: string): string | undefined;
  /** Hands `analyse` a script's code, unless it is an installed tool's own or cannot be read. */
  withScript(path: string, analyse: (code: string) => void, runsAs?: RunsAs): void;
  /** Replaces stand-ins for files' contents with the contents. */
  filled(text: string): string;
  /** Says that code is about to run. Returns true, having emitted that, if it comes from the network or a decoder. */
  evaluate(code: string): boolean;
  exists(path: string): boolean;
  isFolder(path: string): boolean;
  makeFolder(path: string): void;
  makePipe(path: string): void;
  link(path: string, destination: string): void;
  /** `replaces` is the text that an edit takes out. */
  write(path: string, content?: string, details?: Details<'write'>, replaces?: string): void;
  remove(path: string, details?: Details<'delete'>): void;
  /** `address` is a URL, `host`, `host:port` or `user@host`. Returns a stand-in for the reply. */
  connect(address: string): string;
  upload(address: string, payload: string): void;
  /** An upload that is worth noting only if a secret is in it. `to` is an address, or the name of a service. */
  disclose(to: string, payload: string): void;
  /** What earlier steps of the call have put in each file, as far as that is known. */
  written(): ReadonlyMap<string, string>;
  /** Without this, a program is taken to print something unknown that derives from its input. */
  print(text: string): void;
  run(argv: readonly string[], launch?: Launch): void;
  shell(code: string, launch?: Launch): void;
}

export type Program = (call: Invocation) => void;

/** A key lists, with spaces between them, the names that share an entry. */
export type ProgramTable = Readonly<Record<string, Program>>;

/** A program with getopt-style options, which does nothing when asked for its help or version. */
export function withOptions(
  spec: string,
  body: (options: Options, call: Invocation) => void,
  syntax?: Syntax,
): Program {
  return (call) => {
    const options = parseOptions(call.args, spec, syntax);
    if (!options.has('help', 'version')) body(options, call);
  };
}

/** As `withOptions`, for a program that prints nothing, so that `$(mkdir x && pwd)` stays resolved. */
export const quiet = (spec: string, body: (options: Options, call: Invocation) => void): Program =>
  withOptions(spec, (options, call) => {
    body(options, call);
    call.print('');
  });
