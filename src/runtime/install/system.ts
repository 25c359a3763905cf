// What Curfew needs of the system and of its state folder.
import { spawnSync } from 'node:child_process';
import { accessSync, constants, existsSync, lstatSync, statfsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../../base/environment.js';
import { attempt, messageOf } from '../../base/errors.js';
import { foldersAbove } from '../../base/paths.js';
import { Database } from '../../base/sqlite.js';
import { homeOf } from '../../base/state.js';
import { shellQuoted } from '../../base/text.js';
import { diskFiles } from '../../state/facts/files.js';
import { searchPathOf } from './versions.js';

const MAX_EXAMINED = 5000;
/** By the numbers that Linux gives them. WSL mounts Windows' drives with 9P. */
const NETWORK_FILE_SYSTEMS = new Map([
  [0x6969, 'NFS'],
  [0x517b, 'SMB'],
  [0xfe534d42, 'SMB'],
  [0xff534d42, 'CIFS'],
  [0x01021997, '9P'],
  [0x00c36400, 'Ceph'],
  [0x5346414f, 'AFS'],
  [0x6b414653, 'AFS'],
  [0x0bd00bd0, 'Lustre'],
  [0x47504653, 'GPFS'],
]);

const isProgram = (path: string): boolean => attempt(() => statSync(path).isFile()) ?? false;

export const programAt = (name: string, searchPath: readonly string[]): string | undefined =>
  ['/bin', ...searchPath].map((folder) => join(folder, name)).find(isProgram);

/** Why no hook could work here, with the next step. */
export function systemProblem(env: Environment, platform: string = process.platform): string | undefined {
  if (platform === 'win32') return 'Curfew does not run on native Windows. Run it, and the agent, in WSL 2.';
  if (!programAt('bash', searchPathOf(env)))
    return "Curfew's hook is a Bash script, and Bash was not found. Install Bash.";
  try {
    new Database(':memory:').close();
    return undefined;
  } catch (error) {
    return `SQLite does not load (${messageOf(error).split('\n', 1)[0]}). On Linux it needs musl, or glibc 2.29 or newer.`;
  }
}

/** Under `sudo -E`, what root writes would lock the user out. CI jobs run as root in a home folder that nobody uses. */
export function borrowedHomeProblem(env: Environment): string | undefined {
  const owner = statSync(homeOf(env), { throwIfNoEntry: false })?.uid;
  if (process.getuid?.() !== 0 || !owner || env.CI) return undefined;
  return `${homeOf(env)} belongs to another user, who could not run a hook that root wrote. Run this as that user, without sudo.`;
}

/** The first thing in the state folder that its user cannot write. Root is asked on behalf of the home folder's owner. */
export function ownershipProblem(stateDir: string, env: Environment): string | undefined {
  const self = process.getuid?.() ?? 0;
  const user = self === 0 && !env.CI ? (statSync(homeOf(env), { throwIfNoEntry: false })?.uid ?? 0) : self;
  const files = diskFiles();
  const top = files.realPath(stateDir);
  if (!existsSync(top)) {
    const parent = nearestExisting(top);
    return isWritable(parent)
      ? undefined
      : `${stateDir} cannot be made, because ${parent} is not writable. Set CURFEW_HOME to another folder.`;
  }
  const pending = [top];
  for (const path of pending) {
    const stats = attempt(() => lstatSync(path));
    // Git's objects are linked or copied here as they are: read-only, and perhaps another user's.
    if (!stats || /\/objects\//.test(path.slice(top.length)) || stats.isSymbolicLink()) continue;
    if (user !== 0 && stats.uid !== user) {
      const owner = stats.uid === 0 ? 'root, as after a session under sudo' : `user ${stats.uid}`;
      return `${path} is owned by ${owner}. Run \`sudo chown -R ${user} ${shellQuoted(top)}\`.`;
    }
    if ((stats.isDirectory() || path.endsWith('.db')) && !isWritable(path))
      return `${path} cannot be written. Run \`chmod -R u+w ${shellQuoted(top)}\`, or set CURFEW_HOME to another folder.`;
    if (stats.isDirectory() && pending.length < MAX_EXAMINED)
      pending.push(
        ...files
          .list(path)
          .slice(0, MAX_EXAMINED)
          .map((name) => join(path, name)),
      );
  }
  return undefined;
}

/** SQLite's write-ahead log needs memory that all its users share. */
export function networkProblem(stateDir: string): string | undefined {
  const folder = nearestExisting(stateDir);
  const kind =
    process.platform === 'linux' ? NETWORK_FILE_SYSTEMS.get(statfsSync(folder).type >>> 0) : remoteSource(folder);
  return (
    kind &&
    `${stateDir} is on a network file system (${kind}), where the log and the checkpoints can be damaged. Set CURFEW_HOME to a folder on a local disk, and run \`curfew install-hook\`.`
  );
}

/** `host:/path` or `//host/share`. */
const remoteSource = (folder: string): string | undefined =>
  /^(\S+:\/|\/\/)\S*/m.exec(spawnSync('/bin/df', ['-P', folder], { encoding: 'utf8' }).stdout ?? '')?.[0];

const nearestExisting = (path: string): string => [path, ...foldersAbove(path)].find(existsSync) ?? '/';

function isWritable(path: string): boolean {
  return attempt(() => accessSync(path, constants.W_OK) ?? true) ?? false;
}
