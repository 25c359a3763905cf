// An agent can delete the folder that the user's shell is in, which is just when `curfew undo` is wanted.
import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { attempt, UserError } from '../base/errors.js';
import { printable } from '../base/text.js';

/** In another folder, these would judge or run something other than what was meant. */
const BOUND_TO_FOLDER = ['check', 'run'];

export function leaveDeletedFolder(command: string): void {
  if (attempt(process.cwd)) return;
  if (BOUND_TO_FOLDER.includes(command))
    throw new UserError(
      'The current folder has been deleted. Change to another one, or bring it back with `curfew undo`.',
    );
  let folder = resolve('/', process.env.PWD ?? '');
  while (!existsSync(folder)) folder = dirname(folder);
  process.chdir(folder);
  console.error(printable(`The current folder has been deleted; working in ${folder}.`));
}
