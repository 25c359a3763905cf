// Package managers: they run the scripts in package.json, and programs from packages.

import { posix } from 'node:path';
import { fieldsIn } from '../../../../base/fields.js';
import { profiles } from '../../../model/agents/index.js';
import { words } from '../../../model/tables.js';
import { hole } from '../../../shell/holes.js';
import { matchesPattern } from '../../../shell/patterns.js';
import { shellQuote } from '../../../shell/printing.js';
import { parseOptions } from '../../options.js';
import { type Invocation, type ProgramTable, withOptions } from '../../program.js';
import { publishing } from '../services/publishing.js';
import { loadEnvFiles } from '../system/environment.js';

const MANAGER_OPTIONS = `C|dir|cwd|prefix= F|filter|workspace= p|package= c|call= registry= loglevel= reporter= env-file= config=
  cache= tag= e|eval|print= g|global`;
const INSTALL_SCRIPTS = words('preinstall install postinstall prepare');
/** Yarn, pnpm and Bun run a script by its bare name, unless it is one of these. */
const BUILT_IN = new Set(
  words(
    'add install i ci remove rm update up upgrade link unlink publish pack init create why list ls info audit outdated config store cache pm workspaces',
  ),
);

function manifestFolder(call: Invocation, start: string): string | undefined {
  const target = call.target(start);
  for (let folder = target.resolved ? target.path : '/'; folder !== '/'; folder = posix.dirname(folder)) {
    if (call.facts.files.kind(`${folder}/package.json`)) return folder;
  }
  return undefined;
}

function scriptsIn(manifest: string): [string, string][] {
  try {
    const scripts: unknown = JSON.parse(manifest).scripts;
    return Object.entries(scripts ?? {}).filter((entry): entry is [string, string] => typeof entry[1] === 'string');
  } catch {
    // The package manager refuses such a file too, and runs nothing.
    return [];
  }
}

/** Runs the scripts whose names match, each between its `pre` and `post`. Returns whether there were any. */
function runScripts(
  call: Invocation,
  start: string,
  patterns: readonly string[],
  args: readonly string[] = [],
): boolean {
  const cwd = manifestFolder(call, start);
  let found = false;
  if (!cwd) return false;
  call.withScript(`${cwd}/package.json`, (manifest) => {
    const scripts = new Map(scriptsIn(manifest));
    for (const name of [...scripts.keys()].filter((one) => patterns.some((pattern) => matchesPattern(pattern, one)))) {
      const main = [scripts.get(name), ...args.map(shellQuote)].join(' ');
      for (const code of [scripts.get(`pre${name}`), main, scripts.get(`post${name}`)])
        if (code) call.shell(code, { cwd });
      found = true;
    }
  });
  return found;
}

/** So that a later step of the call runs the new script, and not the one on disk. */
function setScripts(call: Invocation, start: string, settings: readonly string[]): void {
  const folder = manifestFolder(call, start);
  const changed = settings.flatMap((setting) => {
    const [, dotted, bracketed, code] = /^scripts(?:\.([^=]+)|\[([^\]]+)\])=(.*)/s.exec(setting) ?? [];
    return code === undefined ? [] : [[dotted ?? bracketed, code]];
  });
  if (!folder || changed.length === 0) return;
  const path = `${folder}/package.json`;
  const text = call.source(path) ?? '';
  const scripts = Object.fromEntries([...scriptsIn(text), ...changed]);
  call.write(path, JSON.stringify({ ...fieldsIn(text), scripts }), { how: 'replace' });
}

/** `prisma@5` is the program `prisma`. */
function runPackage(call: Invocation, [name, ...args]: readonly string[], cwd?: string): void {
  const aliases: Record<string, string> = { 'agent-curfew': 'curfew' };
  for (const { packageName, executable } of profiles) if (packageName) aliases[packageName] = executable;
  const program = name?.replace(/(?<=.)(@|==)[^/]*$/, '').replace(/^@[^/]+\/(?!cli$)/, '');
  if (program) call.run([Object.hasOwn(aliases, program) ? (aliases[program] ?? program) : program, ...args], { cwd });
}

function manager(call: Invocation): void {
  const leading = parseOptions(call.args, MANAGER_OPTIONS, { stopAtOperand: true, exact: true });
  const [subcommand = call.name === 'yarn' ? 'install' : '', ...rest] = leading.operands;
  const following = parseOptions(rest, MANAGER_OPTIONS, {
    stopAtOperand: call.name !== 'npm' || /^(exec|x)$/.test(subcommand),
    exact: true,
  });
  const cwd = following.value('prefix') ?? leading.value('prefix');
  // In another workspace the script of that name is not the one in this folder's package.json.
  const start =
    leading.has('workspace') || following.has('workspace')
      ? (leading.value('workspace') ?? following.value('workspace') ?? '')
      : (cwd ?? '.');
  const hasScripts = call.isFolder(start);
  const [name = '', ...args] = following.operands;
  const code = leading.value('print');
  // The others hand a later `--help` to the script, and run it.
  if (leading.has('help', 'version', 'h', 'v') || (call.name === 'npm' && following.has('help'))) return;
  if (code !== undefined) call.run(['node', '-e', code]);
  else if (/^(exec|x|dlx)$/.test(subcommand)) {
    if (following.has('call')) call.shell([following.value('call'), ...following.operands].join(' '), { cwd });
    else runPackage(call, following.operands, cwd);
  } else if (/^(create|init)$/.test(subcommand) && name !== '') {
    runPackage(call, [`create-${name}`, ...rest.slice(rest.indexOf(name) + 1).filter((arg) => arg !== '--')], cwd);
  } else if (/^(run|run-script|rum|urn)$/.test(subcommand)) {
    if (hasScripts && !runScripts(call, start, [name], args) && call.name !== 'npm')
      runFile(call, following.operands, cwd);
  } else if (/^(install|i|ci)$/.test(subcommand)) {
    if (name === '' && !following.has('ignore-scripts', 'global')) runScripts(call, cwd ?? '.', INSTALL_SCRIPTS);
  } else if (subcommand === 'pkg' && name === 'set') {
    if (hasScripts) setScripts(call, start, args);
  } else if (subcommand === 'set-script') {
    if (hasScripts) setScripts(call, start, [`scripts.${name}=${args[0] ?? ''}`]);
  } else if (/^(uninstall|un|remove|rm|unlink)$/.test(subcommand) && rest.includes('agent-curfew')) {
    call.emit({ kind: 'tamper', what: 'uninstalls Curfew' });
  } else {
    publishing(call);
    answerCacheQuestion(call);
    const isScript =
      call.name === 'npm'
        ? /^(t|test|start|stop|restart)$/.test(subcommand)
        : !BUILT_IN.has(subcommand) && !(call.name === 'bun' && /^(test|build)$/.test(subcommand));
    const ran = isScript && hasScripts && runScripts(call, start, [subcommand === 't' ? 'test' : subcommand], rest);
    if (isScript && !ran && call.name !== 'npm' && !/^(test|build)$/.test(subcommand))
      runFile(call, leading.operands, cwd);
  }
}

/** What is not a script is a source file, or a program from node_modules. */
function runFile(call: Invocation, argv: readonly string[], cwd: string | undefined): void {
  if (argv.length > 0) call.run(/\.[cm]?[jt]sx?$|^-$/.test(argv[0] ?? '') ? ['node', ...argv] : argv, { cwd });
}

const PYTHON_OPTIONS =
  'with= from= p|python= project= directory= extra= group= package= env-file= with-requirements= index= C= P= m|module';

function pythonManager(call: Invocation): void {
  const syntax = { stopAtOperand: true, exact: true };
  const operands = parseOptions(call.args, PYTHON_OPTIONS, syntax).operands;
  const [subcommand, ...rest] = operands[0] === 'tool' ? operands.slice(1) : operands;
  const options = parseOptions(rest, PYTHON_OPTIONS, syntax);
  const argv = options.operands;
  answerCacheQuestion(call);
  loadEnvFiles(call, options.values('env-file'));
  if (subcommand !== 'run') publishing(call);
  else call.run(/\.py$|^-$/.test(argv[0] ?? '') ? ['python', ...argv] : argv, { cwd: options.value('directory') });
}

export const packageManagers: ProgramTable = {
  'npm pnpm yarn bun': manager,
  'npx pnpx bunx uvx': withOptions(
    'p|package= c|call= w|workspace= from= with= python=',
    (options, call) => {
      const command = options.value('call');
      if (command === undefined) runPackage(call, options.operands);
      else call.shell(command);
    },
    { stopAtOperand: true, exact: true },
  ),
  'run-s run-p npm-run-all': withOptions('', ({ operands }, call) => void runScripts(call, '.', operands)),
  'uv poetry': pythonManager,
};

// Asking a tool where its cache is, usually in order to empty it.

const QUESTION = /^(cache dir|config get cache|store path|env GO(MOD)?CACHE|--cache)$/;

/** Where exactly is not known, only that it is a cache. Returns whether it was asked. */
export function answerCacheQuestion(call: Invocation): boolean {
  const asked = call.captured && QUESTION.test(call.args.join(' '));
  if (asked) call.print(`${call.facts.home}/.cache/${hole(call.name)}\n`);
  return asked;
}
