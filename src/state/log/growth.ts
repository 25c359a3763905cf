// Tells the user of what has grown large in the state folder.
import { lstatSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isAsideName } from '../../base/atomic-write.js';
import { attempt } from '../../base/errors.js';
import { MB } from '../../base/units.js';
import { logPathIn } from './files.js';

const LARGE_MB = 500;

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
