import { byName } from '../../model/tables.js';
import { isOn } from '../options.js';
import { echo, printf } from '../printing.js';
import { type Builtin, leadingFlags } from './builtin.js';
import { controlBuiltins } from './control.js';
import { folderBuiltins } from './folders.js';
import { variableBuiltins } from './variables.js';
import { zshBuiltins } from './zsh.js';

export const builtins = byName<Builtin>(controlBuiltins, folderBuiltins, variableBuiltins, zshBuiltins, {
  echo: (args, world) => void world.print(echo(args, isOn('zsh', world))),
  printf: (args, world) => {
    const { flags, rest } = /^-(v|-$)/.test(args[0] ?? '') ? leadingFlags(args, 'v') : { flags: undefined, rest: args };
    const text = printf(rest, (pass) => world.shell.host.budget.spendOn(pass));
    const variable = flags?.get('v');
    if (variable) world.assign(variable, [text]);
    else world.print(text);
    return undefined;
  },
});
