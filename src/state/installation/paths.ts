import { statSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../base/errors.js';

/** The command that agents' settings name. It is called with the agent's name and the event's. */
export const shimPathIn = (stateDir: string): string => join(stateDir, 'bin/hook');

/** Removes the hooks without the package. */
export const unhookPathIn = (stateDir: string): string => join(stateDir, 'bin/unhook');

/** Safe to delete. */
export const codeCacheIn = (stateDir: string): string => join(stateDir, 'bytecode');

/** Undefined unless the state folder is there and is this user's: root must not run what another user can write. */
export const codeCacheFile = (stateDir: string, name: string): string | undefined =>
  attempt(() => (statSync(stateDir).uid === process.getuid?.() ? join(codeCacheIn(stateDir), name) : undefined));

/** The command that machine-wide settings name. It runs the user's own. */
export const MANAGED_SHIM = '/etc/curfew/bin/hook';
