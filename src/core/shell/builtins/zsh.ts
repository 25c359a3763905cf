// zsh's own builtins, and the ways in which either shell sets its options.
import { type Setting, withSettings } from '../options.js';
import { printf, unescapeBackslashes } from '../printing.js';
import { either } from '../state.js';
import type { World } from '../world.js';
import { type Builtin, type BuiltinTable, leadingFlags } from './builtin.js';

const AS_IN_SH = ['shwordsplit', 'ksharrays', 'globsubst'];

function change(names: readonly string[], on: boolean, world: World): undefined {
  const settings = names.filter((name) => name !== 'zsh').map((name): Setting => [name, on]);
  world.state = withSettings(world.state, settings);
  return undefined;
}

const print: Builtin = (args, world) => {
  const { flags, rest } = leadingFlags(args, 'CfuvxX');
  const words = rest[0] === '-' ? rest.slice(1) : rest;
  const format = flags.get('f');
  const separator = flags.has('N') ? '\0' : flags.has('l') || flags.has('C') ? '\n' : ' ';
  const joined = words
    .map((word) => (flags.has('r') || flags.has('R') ? word : unescapeBackslashes(word)))
    .join(separator);
  const text =
    format === undefined ? joined : printf([format, ...words], (pass) => world.shell.host.budget.spendOn(pass));
  const variable = flags.get('v');
  const before = world.state.channels[1];
  const channel = world.state.channels[flags.get('u') ?? 1];
  if (variable) world.assign(variable, [text]);
  else if (channel) {
    world.connect('1', channel);
    world.print(flags.has('n') || format !== undefined ? text : text + (flags.has('N') ? '\0' : '\n'));
    if (before) world.connect('1', before);
  }
  return undefined;
};

export const zshBuiltins: BuiltinTable = {
  print,
  shopt: (args, world) => {
    const { flags, rest } = leadingFlags(args);
    return flags.has('s') || flags.has('u') ? change(rest, flags.has('s'), world) : either(world.state);
  },
  setopt: (args, world) => change(args, true, world),
  unsetopt: (args, world) => change(args, false, world),
  emulate: (args, world) => {
    const [shell, ...rest] = leadingFlags(args).rest;
    if (shell) change(AS_IN_SH, shell !== 'zsh', world);
    const code = rest.includes('-c') ? rest[rest.indexOf('-c') + 1] : undefined;
    return code === undefined ? undefined : world.shell.evaluate(code, world.state);
  },
};
