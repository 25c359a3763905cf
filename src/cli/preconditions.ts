// What is checked before any command runs.
import { existsSync, readFileSync, realpathSync, statfsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { engines } from '../../package.json';
import { attempt, UserError } from '../base/errors.js';
import { stateDirOf } from '../base/state.js';
import { printable } from '../base/text.js';

/** npm only warns of an old Node, which gets far enough to install hooks that it then cannot answer. */
export function requireSupportedNode(): void {
  const oldest = engines.node.replace('>=', '');
  const have = process.versions.node;
  const [major = 0, minor = 0] = partsOf(have);
  const [leastMajor = 0, leastMinor = 0] = partsOf(oldest);
  if (major < leastMajor || (major === leastMajor && minor < leastMinor))
    throw new UserError(
      `Curfew needs Node.js ${oldest} or newer, and ${process.execPath} is ${have}. Switch to a newer one.`,
    );
}

const partsOf = (version: string): number[] => version.split('.').map(Number);

// Inside `curfew run` an empty folder stands in for the state, so a command would report no log, policy or hooks.

const TMPFS_MAGIC = 0x01021994;

const isHidden = (folder: string): boolean =>
  readFileSync('/proc/1/comm', 'utf8') === 'bwrap\n' &&
  statfsSync(folder).type === TMPFS_MAGIC &&
  statSync(folder).dev !== statSync(dirname(realpathSync(folder))).dev;

export function refuseInSandbox(command: string): void {
  if (command !== 'completion' && attempt(() => isHidden(stateDirOf(process.env))))
    throw new UserError("Curfew's log and policy are hidden inside `curfew run`. Use a terminal outside it.");
}

// An agent can delete the folder that the user's shell is in, which is just when `curfew undo` is wanted.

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
