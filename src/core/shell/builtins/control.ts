import { type Truth, testArguments } from '../conditions.js';
import { parseShell } from '../parse.js';
import { shellQuote } from '../printing.js';
import { descriptorAt } from '../redirects.js';
import { afterwards, type Endings, either, join, mapEndings, restored, type State } from '../state.js';
import type { World } from '../world.js';
import { type Builtin, type BuiltinTable, leadingFlags } from './builtin.js';

export const endingsOf = (truth: Truth, state: State): Endings =>
  truth === undefined ? either(state) : truth ? { ok: state } : { fail: state };

const source: Builtin = ([path, ...args], world) => {
  if (path === undefined) return { fail: world.state };
  const before = world.state;
  world.assign('.source', [path]);
  if (args.length > 0) world.assign('@', args);
  const evaluate = (code: string): Endings => world.shell.evaluate(code, world.state);
  const descriptor = descriptorAt(path);
  const piped = descriptor && world.input(descriptor);
  const endings = piped ? evaluate(piped) : world.shell.host.withScript(path, world.cwd, evaluate);
  if (!endings) world.loadVariables(world.shell.host.read(path.startsWith('/') ? path : `${world.cwd}/${path}`));
  // A script that may exit is no reason to stop looking at what follows it.
  const next = (endings && join(afterwards(endings), endings.return)) ?? world.state;
  return mapEndings(either(next), (state) => restored(state, before, args.length > 0 ? ['.source', '@'] : ['.source']));
};

/** An alias or a hashed path acts as a function that passes its arguments on. */
function standFor(name: string, code: string, world: World): void {
  const functions = new Map(world.state.functions).set(name, [parseShell(`${code} "$@"`)]);
  world.state = { ...world.state, functions };
}

export const controlBuiltins: BuiltinTable = {
  ': true': () => undefined,
  false: (_, { state }) => ({ fail: state }),
  test: (args, { state }) => endingsOf(testArguments(args), state),
  '[': (args, { state }) => endingsOf(testArguments(args.slice(0, -1)), state),
  'exit logout': (_, { shell, state }) => ({ exit: shell.leave(state) }),
  return: (_, { state }) => ({ return: state }),
  break: (_, { state }) => ({ break: state }),
  continue: (_, { state }) => ({ continue: state }),
  'wait sleep': (_, { state }) => either(state),
  eval: (args, { shell, state }) => shell.evaluate((args[0] === '--' ? args.slice(1) : args).join(' '), state),
  'source .': source,
  trap: (args, { state }) => {
    const [handler, signal] = leadingFlags(args).rest;
    return handler && signal && handler !== '-' ? { ok: { ...state, traps: [...state.traps, handler] } } : undefined;
  },
  alias: (args, world) => {
    for (const arg of args) {
      const equals = arg.indexOf('=');
      if (equals > 0) standFor(arg.slice(0, equals), arg.slice(equals + 1), world);
    }
    return undefined;
  },
  hash: (args, world) => {
    const { flags, rest } = leadingFlags(args, 'p');
    const program = flags.get('p');
    if (program) for (const name of rest) standFor(name, shellQuote(program), world);
    return either(world.state);
  },
};
