import type { Command } from 'commander';
import { stateDirOf } from '../base/state.js';
import { printable } from '../base/text.js';
import { adapterNamed } from '../guard/agents/index.js';
import { agentOption } from './hooks.js';

export function addDoctor(program: Command): void {
  program
    .command('doctor')
    .description("Prove that each agent's hook answers; exit 1 if anything is unguarded")
    .addOption(agentOption())
    .option('--json', 'print the checks as JSON')
    .addHelpText(
      'after',
      "\nRun it in a project to check that project's settings too.\n\nExamples:\n  curfew doctor\n  curfew doctor --agent claude --json",
    )
    .action(async ({ agent, json }: { agent?: string; json?: boolean }) => {
      const { examine } = await import('../runtime/install/doctor/index.js');
      const { env } = process;
      const checks = await examine({ stateDir: stateDirOf(env), env, cwd: process.cwd() }, adapterNamed(agent ?? ''));
      checks.push(...(await (await import('./daemon/commands.js')).checkDaemon(stateDirOf(env))));
      checks.push(...(await (await import('../runtime/sandbox/probe.js')).checkConfinement(env)));
      if (checks.some(({ status }) => status === 'problem')) process.exitCode = 1;
      if (json) return console.log(JSON.stringify(checks, null, 2));
      for (const { subject, status, detail } of checks)
        console.log(
          `${status.padEnd(8)} ${subject}: ${detail
            .split('\n')
            .map(printable)
            .join(`\n${' '.repeat(9)}`)}`,
        );
    });
}
