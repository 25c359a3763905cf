import { join } from 'node:path';

/** The command that agents' settings name. It is called with the agent's name and the event's. */
export const shimPathIn = (stateDir: string): string => join(stateDir, 'bin/hook');

/** Removes the hooks without the package. */
export const unhookPathIn = (stateDir: string): string => join(stateDir, 'bin/unhook');

/** Safe to delete. */
export const codeCacheIn = (stateDir: string): string => join(stateDir, 'bytecode');

/** The command that machine-wide settings name. It runs the user's own. */
export const MANAGED_SHIM = '/etc/curfew/bin/hook';
