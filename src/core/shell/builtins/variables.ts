import { derived, hole, isKnown } from '../holes.js';
import { isOn, withSettings } from '../options.js';
import { either, type Value } from '../state.js';
import { splitOnSeparators } from '../words.js';
import type { World } from '../world.js';
import { arrayMark } from '../zsh/parameters.js';
import { type Builtin, type BuiltinTable, leadingFlags } from './builtin.js';

const declaring =
  (kind: 'export' | 'local' | 'global'): Builtin =>
  (args, world) => {
    const { flags, rest } = leadingFlags(args);
    if (flags.has('f') || flags.has('F')) return undefined;
    if (rest.length === 0 || flags.has('p')) {
      world.shell.host.run(['printenv', ...rest], world);
      return undefined;
    }
    for (const arg of rest) {
      const [, name, append, value] = /^(\w+)(?:(\+?)=(.*))?$/s.exec(arg) ?? [];
      if (name === undefined) {
        world.loadVariables(arg);
        continue;
      }
      if (kind === 'local' && !flags.has('g')) world.shell.declareLocal(name);
      const current = value === undefined || append ? world.lookUp(name) : null;
      const fresh = kind === 'local' ? (current ?? []) : current;
      const items = value === undefined ? fresh : [(current?.[0] ?? '') + value];
      world.assign(name, items, kind === 'export' || flags.has('x') || undefined);
    }
    return undefined;
  };

function linesOf(descriptor: string | undefined, world: World, label: string): string[] {
  const input = world.input(descriptor);
  if (input === undefined) return [hole(label)];
  return world.shell.host
    .filled(input)
    .replace(/[\n\0]$/, '')
    .split(/[\n\0]/);
}

/** Which line a `read` gets is not followed: each variable may hold its part of any line. */
const read: Builtin = (args, world) => {
  const { flags, rest } = leadingFlags(args, isOn('zsh', world) ? 'du' : 'adinNptu');
  const array = flags.has('A') ? rest[0] : flags.get('a');
  if (array && flags.has('A')) world.assign(arrayMark(array), ['on']);
  const names = array ? [array] : rest.length > 0 ? rest : ['REPLY'];
  const lines = linesOf(flags.get('u'), world, `$${names[0]}`);
  world.shell.host.budget.spend((lines.length * names.length) / 16);
  const rows = lines.map((line) => splitOnSeparators(line, world).filter(Boolean));
  for (const [at, name] of names.entries()) {
    const values = rows.map((row): Value => {
      if (array) return row;
      const part = at === names.length - 1 ? row.slice(at).join(' ') : (row[at] ?? '');
      return [part === '' && !row.every(isKnown) ? derived(`$${name}`, ...row) : part];
    });
    // Blank lines would only add the empty value, which a loop's body nearly always skips.
    const filled = values.filter((value) => value?.join('') !== '');
    world.assignAny(name, filled.length > 0 ? filled : values);
  }
  return either(world.state);
};

const set: Builtin = (args, world) => {
  if (args.length === 0) world.shell.host.run(['printenv'], world);
  const [first, array, ...items] = args;
  if (first === '-A' && array) {
    world.assign(arrayMark(array), ['on']);
    world.assign(array, items);
    return undefined;
  }
  for (let at = 0; at < args.length; at++) {
    const arg = args[at] ?? '';
    if (arg === '--' || !/^[-+]./.test(arg)) {
      world.assign('@', args.slice(arg === '--' ? at + 1 : at));
      break;
    }
    const option = arg.endsWith('o') ? args[++at] : undefined;
    if (option) world.state = withSettings(world.state, [[option, arg.startsWith('-')]]);
    if (arg.includes('e') || option === 'errexit') world.state = { ...world.state, stopsOnError: arg.startsWith('-') };
  }
  return undefined;
};

export const variableBuiltins: BuiltinTable = {
  export: declaring('export'),
  'local declare typeset': declaring('local'),
  readonly: declaring('global'),
  read,
  set,
  'mapfile readarray': (args, world) => {
    const { flags, rest } = leadingFlags(args, 'dnOsuCc');
    world.assign(rest[0] ?? 'MAPFILE', linesOf(flags.get('u'), world, `$${rest[0]}`));
    return undefined;
  },
  unset: (args, world) => {
    const { flags, rest } = leadingFlags(args);
    if (!flags.has('f')) for (const name of rest) world.assign(name, []);
    const functions = [...world.state.functions].filter(([name]) => flags.has('v') || !rest.includes(name));
    world.state = { ...world.state, functions: new Map(functions) };
    return undefined;
  },
  shift: ([count = '1'], world) => {
    const args = world.lookUp('@') ?? [];
    world.assign('@', /^\d+$/.test(count) ? args.slice(Number(count)) : [derived('$@', args.join(''))]);
    return either(world.state);
  },
  'let getopts': (args, world) => {
    const names = args.flatMap((arg) => /^[A-Za-z_]\w*/.exec(arg) ?? []);
    for (const name of [...names, 'OPTARG', 'OPTIND']) world.assign(name, [hole(`$${name}`)]);
    return either(world.state);
  },
};
