// The daemon's files, all in one folder of the state folder.
import { join } from 'node:path';

type Name = 'address' | 'lines' | 'daemon.lock' | 'starting' | 'errors' | 'confirmed.json' | 'watched' | 'news';

export const daemonFolderIn = (stateDir: string): string => join(stateDir, 'daemon');

export const daemonFile = (stateDir: string, name: Name): string => join(stateDir, 'daemon', name);

/** Of the exchange between the hook script and the daemon. */
export const PROTOCOL = 3;

/** After this much silence, the daemon counts as hung. Bash 3.2 waits only for whole seconds. */
export const SILENCE_SECONDS = 2;
