// Closing any descriptor of a file gives up all of the process's locks on it. So a process that keeps the log open must
// not read the log as a file, though a call may name it, or a link to it, as a script, a policy or something to save.
import { existsSync, statSync } from 'node:fs';

let paths: readonly string[] = [];
let identities: readonly (string | undefined)[] | undefined;

function identityOf(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats && `${stats.dev} ${stats.ino}`;
}

/** Call it for each hook, because the files can be replaced. */
export function noteLockedFiles(locked: readonly string[]): void {
  paths = locked;
  identities = undefined;
}

/** Returns the path, and throws if opening it would give up a lock. */
export function assertSafeToOpen(path: string): string {
  identities ??= paths.filter(existsSync).map(identityOf);
  if (identities.length > 0 && identities.includes(identityOf(path))) throw new Error(`${path} is in use by Curfew`);
  return path;
}
