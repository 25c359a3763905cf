// Programs that wait for commands on their input. Where an agent can type into one unseen, opening it is the only
// moment at which it can be judged.
import { byName } from '../model/tables.js';
import { parseOptions } from './options.js';

/** In an option list, `work` marks what gives a program something else to do, and `prompt` what opens one regardless. */
const waitsWith =
  (spec: string, operands = 0) =>
  (args: readonly string[]): boolean => {
    const options = parseOptions(args, `${spec} version|help`, { stopAtOperand: operands === 0 });
    if (options.has('help')) return false;
    return options.has('prompt') || (!options.has('work') && options.operands.filter(isNamed).length <= operands);
  };

const isNamed = (operand: string): boolean => operand !== '-' && operand !== '/dev/stdin';
const ANY = Number.POSITIVE_INFINITY;

const opensRemoteShell = waitsWith('N|G|V|O|Q|work B|b|c|D|E|e|F|I|i|J|L|l|m|o|p|R|S|W|w=', 1);

const WAITS = byName<(args: readonly string[]) => boolean>({
  'sh bash zsh dash ash ksh mksh rbash yash fish csh tcsh': waitsWith('c|n|work s|prompt o|O= rcfile|init-file='),
  'python pypy py ipython': waitsWith('c|m|work= V|h|work i|prompt W|X='),
  'node nodejs tsx ts-node deno': waitsWith('e|p|eval|print|test|run|v|h|work i|interactive|prompt r|require|import='),
  'perl ruby irb lua': waitsWith('e|E|v|V|h|work I|M|r='),
  php: waitsWith('r|S|v|m|i|h|ini|work a|prompt d|c='),
  psql: waitsWith('c|f|command|file|work= l|list|V|work h|p|U|d|v=', ANY),
  'mysql mariadb': waitsWith('e|execute|work= V|work h|P|u|D= p=?', ANY),
  'mongo mongosh': waitsWith('eval|f|file|work= host|port|u|p|username|password|authenticationDatabase=', 1),
  'sqlite3 duckdb': (args) => !args.includes('-version') && args.filter((arg) => !arg.startsWith('-')).length <= 1,
  'redis-cli valkey-cli': waitsWith('scan|stat|bigkeys|latency|eval|rdb|v|work h|p|a|n|u|s|user|pass='),
  // A git host gives no shell.
  ssh: (args) => opensRemoteShell(args) && !args.some((arg) => arg.startsWith('git@')),
  sudo: (args) => args.length > 0 && args.every((arg) => /^(-[is]|--login|--shell)$/.test(arg)),
  'apply_patch applypatch': (args) => args.length === 0,
  'su script': waitsWith('c|command|work=', ANY),
  'tmux screen': (args) =>
    args.length === 0 || (/^(new|a$|attach|-[rRx]$)/.test(args[0] ?? '') && !args.includes('-d')),
});

export const waitsForCommands = (name: string, args: readonly string[]): boolean =>
  WAITS.get(name.replace(/(?<=^(python|pypy))[\d.]+$/, ''))?.(args) ?? false;
