// What the policy keeps in the state folder: compiled layers, trust and remote copies, one small JSON file each.

import { lstatSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf, UserError } from '../../base/errors.js';
import { sha256 } from '../../base/hash.js';
import { assertSafeToOpen } from '../../base/locked-files.js';
import { MAX_POLICY_BYTES } from './layer.js';

export const recordPath = (stateDir: string, kind: 'compiled' | 'trusted' | 'remote', name: string): string =>
  join(stateDir, 'policies', kind, `${sha256(name).slice(0, 32)}.json`);

/** Undefined if there is no such file. A repository can put a pipe or a link to a device in its place. */
export function readPolicyFile(path: string): Buffer | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    // As when a dotfiles repository has moved. Taking it for no policy would lift every limit in silence.
    if (!stats && lstatSync(path, { throwIfNoEntry: false }))
      throw new UserError(`${path}: a link to a file that is not there`);
    if (!stats) return undefined;
    if (!stats.isFile()) throw new UserError(`${path}: not a regular file`);
    if (stats.size > MAX_POLICY_BYTES) throw new UserError(`${path}: a policy can be at most 1 MB`);
    return readFileSync(assertSafeToOpen(path));
  } catch (error) {
    if (codeOf(error) === 'ENOTDIR') return undefined;
    throw error instanceof UserError ? error : new UserError(`${path}: cannot be read (${codeOf(error)})`);
  }
}
