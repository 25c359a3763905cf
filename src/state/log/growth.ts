// What would otherwise grow in the state folder for ever. The checkpoints and approvals look after themselves.
import { lstatSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isAsideName, isDraftName } from '../../base/atomic-write.js';
import { attempt } from '../../base/errors.js';
import { DAY_MS, MB } from '../../base/units.js';
import { logPathIn } from './files.js';

const LARGE_MB = 500;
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

const namesIn = (folder: string): string[] => attempt(() => readdirSync(folder)) ?? [];

/** The log is a record, and what was damaged may hold the only copy of something, so only the user removes either. */
export function logSizeNotices(stateDir: string): string[] {
  const logMb = Math.round((attempt(() => statSync(logPathIn(stateDir)).size) ?? 0) / MB);
  const asideMb = Math.round(bytesIn(stateDir, namesIn(stateDir).filter(isAsideName)) / MB);
  const notices: string[] = [];
  if (logMb >= LARGE_MB)
    notices.push(`The log has grown to ${logMb} MB. To shorten it, run \`curfew compact --prune-older-than 90\`.`);
  if (asideMb >= LARGE_MB)
    notices.push(
      `Damaged files that were set aside take ${asideMb} MB. If you need nothing from them, delete ${stateDir}/*.damaged-*.`,
    );
  return notices;
}

/** What deleting them would give back, which is nothing for a hard link to one of git's objects. */
function bytesIn(folder: string, names = namesIn(folder)): number {
  return names.reduce((total, name) => {
    const stats = attempt(() => lstatSync(join(folder, name)));
    if (stats?.isDirectory()) return total + bytesIn(join(folder, name));
    return total + (stats?.nlink === 1 ? stats.size : 0);
  }, 0);
}

export function removeLeftovers(stateDir: string): void {
  for (const folder of [...LEFTOVERS, ...WITH_DRAFTS])
    for (const name of namesIn(join(stateDir, folder))) {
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
