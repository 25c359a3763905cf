import type { Command } from 'commander';
import { bundlePath } from '../base/bundles.js';
import { UserError } from '../base/errors.js';
import { commandLine } from './config-option.js';

const HELP = `
With no policy, the project, temp folders, package caches and the agent's own state can be written, the rest is
read-only, and credentials are hidden. The exit code is the command's, or 125 if it could not be confined.

Examples:
  curfew run -- claude
  curfew run -- codex --sandbox danger-full-access
  curfew run --config strict.yaml --log run.jsonl -- npm test`;

export function addRun(program: Command): void {
  program
    .command('run')
    .description('Run any program with the policy enforced on its whole process tree (Linux)')
    .argument('<command...>', 'the program and its arguments')
    .option('--log <file>', 'also append what it does to this file, as JSON lines')
    .passThroughOptions()
    .addHelpText('after', HELP)
    .action(run);
}

async function run(argv: string[], { log }: { log?: string }): Promise<void> {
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
        { argv, cwd: process.cwd(), env: { ...process.env }, config: commandLine().config, logFile: log },
        supervisor,
      ),
    );
  } finally {
    void supervisor.terminate();
  }
}
