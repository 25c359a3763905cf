// Inside `curfew run` an empty folder stands in for the state, so a command would report no log, policy or hooks.
import { readFileSync, realpathSync, statfsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { attempt, UserError } from '../base/errors.js';
import { stateDirOf } from '../base/state.js';

const TMPFS_MAGIC = 0x01021994;

const isHidden = (folder: string): boolean =>
  readFileSync('/proc/1/comm', 'utf8') === 'bwrap\n' &&
  statfsSync(folder).type === TMPFS_MAGIC &&
  statSync(folder).dev !== statSync(dirname(realpathSync(folder))).dev;

export function refuseInSandbox(command: string): void {
  if (command !== 'completion' && attempt(() => isHidden(stateDirOf(process.env))))
    throw new UserError("Curfew's log and policy are hidden inside `curfew run`. Use a terminal outside it.");
}
