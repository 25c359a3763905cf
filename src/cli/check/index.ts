import { resolve } from 'node:path';
import type { Command } from 'commander';
import { UserError } from '../../base/errors.js';
import { printableJson } from '../../base/text.js';

interface Flags {
  readonly cwd?: string;
  readonly json?: boolean;
  readonly jsonl?: boolean;
}

const EXAMPLES = `
Exits 0 if the command passes and 1 if it is stopped. With --jsonl, each row is {"command", "cwd"} or
{"tool", "input", "cwd"} with any agent's tool names, and the exit code is 0.

Examples:
  curfew check 'git reset --hard'
  curfew check --cwd ~/project --json 'npm run clean'
  echo '{"tool":"Read","input":{"file_path":".env"}}' | curfew check --jsonl`;

export function addCheck(program: Command): void {
  program
    .command('check')
    .description('Give the verdict on a command and its reasons, without running or recording it')
    .argument('[command]', 'a shell command, as one quoted argument')
    .option('--cwd <dir>', 'judge it as if run in this folder')
    .option('--json', 'print the decision as JSON')
    .option('--jsonl', 'judge one call for each line of standard input')
    .showHelpAfterError("Quote the command, as in curfew check 'rm -rf build'. Add --help for more examples.")
    .addHelpText('after', EXAMPLES)
    .action(async (command: string | undefined, { cwd = '.', json, jsonl }: Flags) => {
      if ((command === undefined) !== Boolean(jsonl)) {
        throw new UserError("Give either a quoted command, as in curfew check 'rm -rf build', or --jsonl.");
      }
      const { checkCommand, checkRows, explain } = await import('./check.js');
      if (command === undefined) return checkRows(process.stdin, process.stdout, resolve(cwd));
      const { call, decision } = checkCommand(command, resolve(cwd));
      console.log(json ? printableJson(decision, 2) : explain(call, decision, process.stdout));
      if (decision.verdict !== 'pass') process.exitCode = 1;
    });
}
