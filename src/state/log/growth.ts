// What would otherwise grow in the state folder for ever. The checkpoints and approvals look after themselves.
import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../base/errors.js';
import { DAY_MS, MB } from '../../base/units.js';
import { logPathIn } from './files.js';

const LARGE_LOG_MB = 500;
const UNUSED_MS = 90 * DAY_MS;

/** Each has a file for a session or a project, which stays if the session is killed or the project deleted. */
const LEFTOVERS = ['added-folders', 'daemon/news', 'policies/compiled'];

/** The log is a record, so only the user shortens it. */
export function logSizeNotices(stateDir: string): string[] {
  const megabytes = Math.round((attempt(() => statSync(logPathIn(stateDir)).size) ?? 0) / MB);
  if (megabytes < LARGE_LOG_MB) return [];
  return [`The log has grown to ${megabytes} MB. To shorten it, run \`curfew compact --prune-older-than 90\`.`];
}

export function removeLeftovers(stateDir: string): void {
  for (const folder of LEFTOVERS.map((name) => join(stateDir, name))) {
    for (const path of attempt(() => readdirSync(folder).map((name) => join(folder, name))) ?? []) {
      const stats = statSync(path, { throwIfNoEntry: false });
      if (stats && Date.now() - Math.max(stats.atimeMs, stats.mtimeMs) > UNUSED_MS) attempt(() => rmSync(path));
    }
  }
}
