import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { codeOf, messageOf, UserError } from '../base/errors.js';
import { printable } from '../base/text.js';
import { leaveDeletedFolder, refuseInSandbox, requireSupportedNode } from './preconditions.js';

/** Under each heading, the functions that add its commands. */
export type Groups = Readonly<Record<string, readonly ((program: Command) => void)[]>>;

const EXAMPLES = `
Examples:
  curfew scan                       what would have been stopped in your past sessions
  curfew install-hook               guard every agent on this machine
  curfew report                     what happened in the latest session
  curfew check 'git reset --hard'   the verdict here and now, without running it
  curfew run -- claude              confine an agent at the operating system`;

export async function main(argv: readonly string[], groups: Groups): Promise<void> {
  const program = new Command('curfew')
    .description('Leave a coding agent alone: stop what cannot be undone, make the rest undoable, keep a record.')
    .version(version)
    .enablePositionalOptions()
    .showHelpAfterError('Add --help for usage and examples.')
    .addHelpText('after', EXAMPLES)
    .hook('preSubcommand', (_, command) => leaveDeletedFolder(command.name()))
    .hook('preAction', (_, command) => refuseInSandbox(command.name()))
    .exitOverride();
  for (const [heading, group] of Object.entries(groups)) {
    program.commandsGroup(heading);
    for (const addTo of group) addTo(program);
  }
  program.helpCommand('help [command]', "Show a command's options and examples");

  // A reader that has seen enough, such as `head`, is not a failure.
  process.stdout.on('error', (error) => process.exit(codeOf(error) === 'EPIPE' ? process.exitCode : 1));
  try {
    requireSupportedNode();
    await program.parseAsync(argv);
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
    else {
      console.error(`curfew: ${messageOf(error).split('\n').map(printable).join('\n')}`);
      process.exitCode = error instanceof UserError ? error.exitCode : 2;
    }
  }
}
