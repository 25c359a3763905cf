// Removes what would otherwise stay in the state folder for ever. The checkpoints and approvals look after themselves.
import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isDraftName } from '../../base/atomic-write.js';
import { attempt } from '../../base/errors.js';
import { DAY_MS } from '../../base/units.js';

const UNUSED_MS = 90 * DAY_MS;

/** Each has a file for a session, a project or a command, which stays if the session is killed or the project deleted. */
const LEFTOVERS = ['added-folders', 'bytecode', 'daemon/markers', 'daemon/news', 'policies/compiled'];

/** The files of these are needed, but not the drafts that a kill leaves beside them. */
const WITH_DRAFTS = [
  '.',
  'audit.pending',
  'authors/v1',
  'bin',
  'daemon',
  'daemon/watched',
  'policies/remote',
  'policies/trusted',
  'sinks',
  'unjudged',
];

export function removeLeftovers(stateDir: string): void {
  for (const folder of [...LEFTOVERS, ...WITH_DRAFTS])
    for (const name of attempt(() => readdirSync(join(stateDir, folder))) ?? []) {
      if (isDraftName(name)) removeIfUnused(join(stateDir, folder, name), DAY_MS);
      else if (LEFTOVERS.includes(folder)) removeIfUnused(join(stateDir, folder, name), UNUSED_MS);
    }
}

function removeIfUnused(path: string, forMs: number): void {
  attempt(() => {
    const { atimeMs, mtimeMs } = statSync(path);
    if (Date.now() - Math.max(atimeMs, mtimeMs) > forMs) rmSync(path);
  });
}
