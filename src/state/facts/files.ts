import { existsSync, lstatSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { attempt } from '../../base/errors.js';
import { namesIn, onDisk } from '../../base/file-names.js';
import { assertSafeToOpen } from '../../base/locked-files.js';
import type { FileFacts, FileKind } from '../../core/model/files.js';

/** The kernel gives up after as many. */
const MAX_LINKS = 40;

/** The real file system. Answers are remembered, so make a new one for each call. */
export function diskFiles(): FileFacts {
  const kinds = new Map<string, FileKind | undefined>();
  const kind = (path: string): FileKind | undefined => {
    if (!kinds.has(path))
      kinds.set(
        path,
        attempt(() => kindOnDisk(path)),
      );
    return kinds.get(path);
  };
  return {
    kind,
    realPath: (path) => followLinks(path, kind),
    // Most of what is asked for is not there, and throwing costs more than the system call.
    list: (path) => (existsSync(onDisk(path)) && attempt(() => namesIn(path).sort())) || [],
    text: (path, maxBytes) =>
      attempt(() => {
        const stats = statSync(path, { throwIfNoEntry: false });
        return stats?.isFile() && stats.size <= maxBytes
          ? new TextDecoder().decode(readFileSync(assertSafeToOpen(path)))
          : undefined;
      }),
  };
}

function kindOnDisk(path: string): FileKind | undefined {
  const stats = lstatSync(onDisk(path), { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (stats.isSymbolicLink()) return 'symlink';
  if (stats.isDirectory()) return 'directory';
  return stats.isFile() ? 'file' : 'other';
}

/** Unlike realpath(3) it accepts paths that do not exist yet, because a call may be about to create them. */
function followLinks(path: string, kind: FileFacts['kind']): string {
  const pending = path.split('/').reverse();
  let current = '/';
  let links = 0;
  for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
    if (name === '' || name === '.') continue;
    const next = name === '..' ? dirname(current) : `${current === '/' ? '' : current}/${name}`;
    // Links in /dev/fd and /proc/self would lead to Curfew's own process, not the agent's.
    const mayBeLink = !/^\/(dev\/(fd|std\w+)$|proc\/)/.test(next) && (current === '/' || kind(current) !== undefined);
    const isLink = mayBeLink && kind(next) === 'symlink' && links++ < MAX_LINKS;
    const destination = isLink ? attempt(() => readlinkSync(next)) : undefined;
    if (destination === undefined) current = next;
    else {
      if (destination.startsWith('/')) current = '/';
      pending.push(...destination.split('/').reverse());
    }
  }
  return current;
}
