import { type Command, InvalidArgumentError } from 'commander';
import { bundlePath } from '../base/bundles.js';
import { UserError } from '../base/errors.js';
import { homeOf } from '../base/state.js';
import { CREDENTIALS } from '../core/model/policy.js';
import { absolutePath } from '../state/policy/anchor.js';
import { commandLine } from './config-option.js';

const HELP = `
With no policy, the project, temp folders, package caches and the agent's own state can be written, the rest is
read-only, and secret variables, credentials and most of the home folder are hidden. Each flag that grants can be
repeated. The exit code is the command's, or 125 if it could not be confined.

Examples:
  curfew run -- claude
  curfew run -- codex --sandbox danger-full-access
  curfew run --grant gh --writable ../docs -- claude
  curfew run --config strict.yaml --log run.jsonl -- npm test`;

export function addRun(program: Command): void {
  program
    .command('run')
    .description('Run any program with the policy enforced on its whole process tree (Linux)')
    .argument('<command...>', 'the program and its arguments')
    .option('--log <file>', 'also append what it does to this file, as JSON lines')
    .option('--writable <path>', 'let it write this file or folder too', addPath)
    .option('--readable <path>', 'let it read this file or folder too', addPath)
    .option('--allow-host <host>', 'add this host to the allow list, or start one with it', addHost)
    .option('--grant <name>', 'give it a credential, such as gh, or a secret variable, such as NPM_TOKEN', addGrant)
    .passThroughOptions()
    .addHelpText('after', HELP)
    .action(run);
}

function addPath(path: string, earlier: readonly string[] = []): string[] {
  if (!path.trim()) throw new InvalidArgumentError('Name a file or folder.');
  return [...earlier, absolutePath(path, process.cwd(), homeOf(process.env))];
}

function addHost(host: string, earlier: readonly string[] = []): string[] {
  if (!/^[^\s,/]+(\/\d+(:[\d-]+)?)?$/.test(host))
    throw new InvalidArgumentError('Name one host, such as example.com, *.example.com:443 or 10.0.0.0/8.');
  return [...earlier, host];
}

function addGrant(name: string, earlier: readonly string[] = []): string[] {
  if (!CREDENTIALS.includes(name) && !/^[A-Z_][A-Z\d_]*\*?$/.test(name) && process.env[name] === undefined)
    throw new InvalidArgumentError(`Name a variable, or one of: ${CREDENTIALS.join(', ')}.`);
  return [...earlier, name];
}

interface RunOptions {
  readonly log?: string;
  readonly writable?: string[];
  readonly readable?: string[];
  readonly allowHost?: string[];
  readonly grant?: string[];
}

async function run(
  argv: string[],
  { log, writable = [], readable = [], allowHost = [], grant = [] }: RunOptions,
): Promise<void> {
  const credentials = grant.filter((name) => CREDENTIALS.includes(name));
  const grants = {
    writable,
    readable,
    hosts: allowHost,
    credentials,
    env: grant.filter((name) => !credentials.includes(name)),
  };
  const { EXIT } = await import('../runtime/sandbox/inside/plan.js');
  const problem = (await import('../runtime/sandbox/probe.js')).platformProblem();
  if (problem) throw new UserError(problem, EXIT.cannotConfine);

  // Started first, so that it loads while the policy does.
  const { Worker } = await import('node:worker_threads');
  const supervisor = new Worker(bundlePath('run.cjs'), { trackUnmanagedFds: false });
  try {
    const { runConfined } = await import('../runtime/sandbox/run.js');
    // The proxy's sockets and the hooks' server end with this process.
    process.exit(
      await runConfined(
        { argv, cwd: process.cwd(), env: { ...process.env }, config: commandLine().config, logFile: log, grants },
        supervisor,
      ),
    );
  } finally {
    void supervisor.terminate();
  }
}
