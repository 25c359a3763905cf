import type { Command } from 'commander';

const commands = () => import('./commands.js');

export function addSinkCommands(program: Command): void {
  const sink = program.command('sink').description('Copy the log off this machine, and send alerts');

  sink
    .command('push')
    .description('Send each sink what it lacks; exit 1 if one did not take it all')
    .argument('[name]', 'only this sink')
    .option('--resend', 'start again from the first event')
    .addHelpText('after', '\nExamples:\n  curfew sink push\n  curfew sink push team --resend')
    .action(async (name, options) => (await commands()).push(name, options));

  sink
    .command('status')
    .description('Show how far each sink has got; exit 1 if one is failing, 2 if one has more than the local log')
    .argument('[name]', 'only this sink')
    .option('--json', 'print JSON')
    .addHelpText('after', '\nExamples:\n  curfew sink status\n  curfew sink status team --json')
    .action(async (name, options) => (await commands()).status(name, options));

  sink
    .command('setup')
    .description('Print the SQL that prepares a PostgreSQL database')
    .addHelpText(
      'after',
      '\nExamples:\n  curfew sink setup | psql -v ON_ERROR_STOP=1 postgres://admin@db.example.com/audit',
    )
    .action(async () => void process.stdout.write((await import('../../reports/sinks/postgres/schema.js')).SETUP_SQL));
}
