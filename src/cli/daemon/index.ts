import type { Command } from 'commander';
import { wholeNumber } from '../whole-number.js';

const commands = () => import('./commands.js');

export function addDaemonCommands(program: Command): void {
  const daemon = program
    .command('daemon')
    .description('The resident process that answers hooks; they start it themselves');

  daemon
    .command('start')
    .description("Start it, and confirm the sinks' secrets that this shell has")
    .option('--idle <seconds>', 'exit after this long without an event (default: 1800)', wholeNumber(1, 10 ** 9))
    .addHelpText('after', '\nExamples:\n  curfew daemon start\n  curfew daemon start --idle 86400')
    .action(async (options) => (await commands()).start(options));

  daemon
    .command('stop')
    .description('Stop it until the next hook call')
    .addHelpText('after', '\nExamples:\n  curfew daemon stop')
    .action(async () => (await commands()).stop());

  daemon
    .command('status')
    .description('Show what it is doing; exit 1 if it is not running')
    .option('--json', 'print JSON')
    .addHelpText('after', '\nExamples:\n  curfew daemon status\n  curfew daemon status --json')
    .action(async (options) => (await commands()).status(options));
}
