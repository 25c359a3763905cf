// git: its global options and aliases. Each subcommand's effects are in the tables beside this file.

import type { Layout } from '../../../model/discard.js';
import { byName } from '../../../model/tables.js';
import { isKnown, shown } from '../../../shell/holes.js';
import { type Options, parseOptions } from '../../options.js';
import type { Invocation, ProgramTable } from '../../program.js';
import { COMMAND_VARIABLES, commandIn, configSubcommands } from './config.js';
import { Git, type Place, type Subcommand, under } from './git.js';
import { historySubcommands } from './history.js';
import { keepingSubcommands } from './keeping.js';
import { nestedSubcommands } from './nested.js';
import { readingSubcommands } from './reading.js';
import { remoteSubcommands } from './remotes.js';
import { sparseSubcommands } from './sparse.js';
import { workTreeSubcommands } from './work-tree.js';

const GLOBAL_OPTIONS = 'C= c= git-dir= work-tree= namespace= config-env= super-prefix= attr-source= h|help v|version';
const MAX_ALIAS_DEPTH = 10;
const MAX_CONFIG_VARIABLES = 100;

/** Listed only so that git need not be asked whether they are aliases. */
const HARMLESS = `remote describe shortlog rev-list merge-base ls-tree show-ref for-each-ref symbolic-ref
  check-ignore diff-tree diff-index diff-files name-rev count-objects fsck notes help version range-diff cherry
  hash-object format-patch show-branch merge-tree write-tree commit-tree update-index verify-commit var bundle`;

const SUBCOMMANDS = byName<Subcommand>(
  { [HARMLESS]: () => {} },
  workTreeSubcommands,
  keepingSubcommands,
  historySubcommands,
  remoteSubcommands,
  nestedSubcommands,
  sparseSubcommands,
  configSubcommands,
  readingSubcommands,
);

function settingsOf(options: Options, call: Invocation): Map<string, string> {
  const settings = new Map<string, string>();
  const count = Math.min(Number(call.env('GIT_CONFIG_COUNT')), MAX_CONFIG_VARIABLES);
  for (let at = 0; at < count; at++) {
    settings.set(call.env(`GIT_CONFIG_KEY_${at}`)?.toLowerCase() ?? '', call.env(`GIT_CONFIG_VALUE_${at}`) ?? '');
  }
  const add = (pair: string, resolve: (text: string) => string): void => {
    const [key = '', ...value] = pair.split('=');
    settings.set(key.toLowerCase(), value.length > 0 ? resolve(value.join('=')) : 'true');
  };
  for (const pair of options.values('c')) add(pair, (text) => text);
  for (const pair of options.values('config-env')) add(pair, (name) => call.env(name) ?? '');
  return settings;
}

/** The value that the call gives a variable, as opposed to one that the user's shell always has. */
function setByCall(name: string, call: Invocation): string | undefined {
  const value = call.env(name);
  return value && value !== call.facts.env[name] ? value : undefined;
}

function placeOf(options: Options, call: Invocation, outer: Place): Place {
  const cwd = options.values('C').reduce(under, outer.cwd);
  const config = new Map([...outer.config, ...settingsOf(options, call)]);
  const given = [
    options.value('git-dir') ?? setByCall('GIT_DIR', call),
    options.value('work-tree') ?? setByCall('GIT_WORK_TREE', call),
  ];
  const unknown = given.find((path) => path !== undefined && !isKnown(path));
  if (unknown) return { cwd: unknown, config };
  const [gitDir, workTree] = given.map((path) => {
    const target = path === undefined ? undefined : call.target(under(cwd, path));
    return target?.resolved ? target.path : undefined;
  });
  const layout: Layout | undefined = gitDir || workTree ? { gitDir, workTree } : outer.layout;
  return { cwd, config, layout };
}

function runAlias(git: Git, depth: number): void {
  const { call, place, subcommand, args } = git;
  const key = `alias.${subcommand.toLowerCase()}`;
  const alias = place.config.get(key) ?? git.ask((repository) => repository.setting(key));
  if (alias?.startsWith('!')) {
    const cwd = git.ask((repository) => repository.root) ?? place.cwd;
    call.shell(`${alias.slice(1)}${args.length > 0 ? ' "$@"' : ''}`, { cwd, args: [subcommand, ...args] });
  } else if (alias && depth < MAX_ALIAS_DEPTH) {
    const words = alias.match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g) ?? [];
    runGit(call, [...words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2')), ...args], place, depth + 1);
  }
}

function runGit(call: Invocation, args: readonly string[], outer: Place, depth: number): void {
  const options = parseOptions(args, GLOBAL_OPTIONS, { stopAtOperand: true, exact: true });
  const [name, ...rest] = options.operands;
  if (name === undefined || options.has('help', 'version')) return;
  const git = new Git(call, placeOf(options, call, outer), name, rest);

  for (const [key, value] of git.place.config) {
    const code = key.startsWith('alias.') || outer.config.has(key) ? undefined : commandIn(key, value);
    if (code) git.shell(code);
  }
  for (const variable of depth === 0 ? COMMAND_VARIABLES : []) {
    const code = setByCall(variable, call);
    // Unset for this run, or a git command inside it would launch it again without end.
    if (code) call.shell(code, { cwd: git.place.cwd, env: { [variable]: undefined } });
  }

  const entry = SUBCOMMANDS.get(name);
  if (entry) entry(git);
  else if (isKnown(name)) runAlias(git, depth);
  else {
    const mayDestroy = rest.some((arg) => /^(--hard|--force|-[a-z]*[fD][a-z]*)$/.test(arg));
    call.emit({ kind: 'unknown', what: `git ${shown(name)}`, mayDestroy });
  }
}

export const gitPrograms: ProgramTable = {
  git: (call) => runGit(call, call.args, { cwd: call.cwd, config: new Map() }, 0),
  'git-filter-repo bfg bfg.jar': (call) =>
    runGit(call, ['filter-repo', ...call.args], { cwd: call.cwd, config: new Map() }, 0),
};
