import type { Command } from 'commander';
import type { UndoOptions } from './undo.js';

const EXAMPLES = `
Examples:
  curfew undo                       the latest call in this project that destroyed something
  curfew undo --list
  curfew undo 3fa94c1e --dry-run
  curfew undo --session --yes       the whole of this project's latest session`;

export function addUndo(program: Command): void {
  program
    .command('undo')
    .description('Preview, then restore, what a call deleted, overwrote or discarded')
    .argument('[id]', "a snapshot's id, or its first characters")
    .option('--session [id]', 'undo every call of a session; the latest in this project unless named')
    .option('-l, --list', "list this project's snapshots, newest first")
    .option('--all', 'with --list: those of every project')
    .option('--json', 'with --list: print JSON')
    .option('-n, --dry-run', 'show what would change, and change nothing')
    .option('-y, --yes', 'do not ask for confirmation')
    .addHelpText('after', EXAMPLES)
    .action(async (id: string | undefined, options: UndoOptions) => {
      const { undo } = await import('./undo.js');
      await undo(id, options);
    });
}
