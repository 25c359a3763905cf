import { type Command, Option } from 'commander';
import type { DiffOptions } from './diff.js';
import type { UndoOptions } from './undo.js';

const UNDO_HELP = `
What you or another session changed since is kept. Where the two clash, the file or branch is left alone and the exit
code is 1. Every undo prints the id that reverses it.

Examples:
  curfew undo                       the latest call in this project that destroyed something
  curfew undo --list
  curfew undo 3fa94c1e --dry-run
  curfew undo --turn                everything since your last prompt
  curfew undo --session -- src      this project's latest session, in src alone
  curfew undo --to 22:30            everything that the agents did since then`;

const DIFF_HELP = `
The output is a patch that \`git apply\` takes. Files that may hold secrets are only named.

Examples:
  curfew diff                       this project's latest session
  curfew diff --turn --stat
  curfew diff 3fa94c1e -- src`;

/** Commander drops the `--` between an id and the paths, so they are told apart here. */
function idAndPaths(words: readonly string[]): { ids: string[]; paths: string[] } {
  const dashes = process.argv.indexOf('--');
  const first = words.length - (dashes < 0 ? 0 : process.argv.length - dashes - 1);
  return { ids: words.slice(0, first), paths: words.slice(first) };
}

export function addUndoCommands(program: Command): void {
  program
    .command('undo')
    .description('Preview, then take back, what a call, a turn or a session changed')
    .usage('[options] [id] [-- path...]')
    .argument('[id...]', "a checkpoint's id, or its first characters; after --, the only paths to undo")
    .option('--session [id]', 'undo a whole session; the latest in this project unless named')
    .option('--turn', "undo everything since the session's last prompt")
    .addOption(
      new Option('--to <time|id>', 'go back to a time (22:30, 2h, 2030-01-31T22:30) or to before a call').conflicts(
        'turn',
      ),
    )
    .option('--force', 'also overwrite what has been changed since')
    .addOption(
      new Option('-l, --list', "list this project's checkpoints, newest first").conflicts(['turn', 'to', 'force']),
    )
    .option('--all', 'with --list: those of every project')
    .option('--json', 'with --list: print JSON')
    .addOption(
      new Option('--prune', 'free space: drop what has expired, and the versions within each turn').conflicts([
        'session',
        'turn',
        'to',
        'list',
        'dryRun',
      ]),
    )
    .option('-n, --dry-run', 'show what would change, and change nothing')
    .option('-y, --yes', 'do not ask for confirmation')
    .addHelpText('after', UNDO_HELP)
    .action(async (words: string[], options: UndoOptions) =>
      (await import('./undo.js')).undoCommand({ ...options, ...idAndPaths(words) }),
    );

  program
    .command('diff')
    .description('Show what the agent changed, and nothing that you did')
    .usage('[options] [id] [-- path...]')
    .argument('[id...]', "a checkpoint's id, or its first characters; after --, the only paths to show")
    .option('--session [id]', 'a whole session; by default the latest in this project')
    .option('--turn', "only since the session's last prompt")
    .option('--stat', 'list the files, with the numbers of lines')
    .addHelpText('after', DIFF_HELP)
    .action(async (words: string[], options: DiffOptions) =>
      (await import('./diff.js')).diffCommand({ ...options, ...idAndPaths(words) }),
    );
}
