import { existsSync, lstatSync, readFileSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { attempt } from '../../base/errors.js';
import { namesIn, onDisk } from '../../base/file-names.js';
import { assertSafeToOpen } from '../../base/locked-files.js';
import type { FileFacts, FileKind } from '../../core/model/files.js';

/** The kernel gives up after as many. */
const MAX_LINKS = 40;
/** A path is resolved from its folder's answer, unless it is so long that this could overflow the stack. */
const MAX_STEPWISE_LENGTH = 1000;

/** The real file system. Answers are remembered, so make a new one for each call. */
export function diskFiles(): FileFacts {
  const kinds = new Map<string, FileKind | undefined>();
  const isKnownMissing = (path: string): boolean => kinds.has(path) && kinds.get(path) === undefined;
  const kind = (path: string): FileKind | undefined => {
    if (kinds.has(path)) return kinds.get(path);
    const folder = path.slice(0, path.lastIndexOf('/'));
    const found = folder !== '' && isKnownMissing(folder) ? undefined : attempt(() => kindOnDisk(path));
    kinds.set(path, found);
    return found;
  };
  const mindingCase = new Set<string>();
  const spellings = new Map<string, string>();
  const spelled = (path: string): string => {
    if (!spellings.has(path)) spellings.set(path, ownSpelling(path, kind, mindingCase));
    return spellings.get(path) ?? path;
  };
  const realPaths = new Map<string, string>();
  const realPath = (path: string): string => {
    const known = realPaths.get(path);
    if (known !== undefined) return known;
    const slash = path.length > MAX_STEPWISE_LENGTH ? -1 : path.lastIndexOf('/');
    const real = followLinks(slash > 0 ? realPath(path.slice(0, slash)) : '/', path.slice(slash + 1), kind, spelled);
    realPaths.set(path, real);
    return real;
  };
  return {
    kind,
    realPath,
    list,
    text: (path, maxBytes) =>
      attempt(() => {
        const stats = isKnownMissing(path) ? undefined : statSync(path, { throwIfNoEntry: false });
        return stats?.isFile() && stats.size <= maxBytes
          ? new TextDecoder().decode(readFileSync(assertSafeToOpen(path)))
          : undefined;
      }),
  };
}

/** Most of what is asked for is not there, and throwing costs more than the system call. */
const list = (path: string): string[] => (existsSync(onDisk(path)) && attempt(() => namesIn(path).sort())) || [];

const folded = (name: string): string => name.normalize().toLowerCase();

/** On a disk that ignores letter case, as a Mac's and Windows' do, the name that an existing file really has. */
function ownSpelling(path: string, kind: FileFacts['kind'], mindingCase: Set<string>): string {
  const name = basename(path);
  const folder = path.slice(0, -name.length);
  if (process.platform === 'darwin') {
    const real = attempt(() => basename(realpathSync.native(path))) ?? name;
    // macOS shows the user's files a second time below its data volume.
    const top = /^\/System\/Volumes\/Data\/$/.test(folder) && kind(`/${real}`) === 'directory' ? '/' : folder;
    return folded(real) === folded(name) ? top + real : path;
  }
  const other = name === name.toUpperCase() ? name.toLowerCase() : name.toUpperCase();
  if (other === name || mindingCase.has(folder)) return path;
  if (!existsSync(folder + other)) {
    // A link that leads nowhere is missing under any spelling, and beyond ASCII disks disagree about case.
    if (kind(path) !== 'symlink' && /^[ -~]+$/.test(name)) mindingCase.add(folder);
    return path;
  }
  const names = list(folder);
  return names.includes(name) ? path : folder + (names.find((one) => folded(one) === folded(name)) ?? name);
}

function kindOnDisk(path: string): FileKind | undefined {
  const stats = lstatSync(onDisk(path), { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (stats.isSymbolicLink()) return 'symlink';
  if (stats.isDirectory()) return 'directory';
  return stats.isFile() ? 'file' : 'other';
}

/** Unlike realpath(3) it accepts paths that do not exist yet, because a call may be about to create them. */
function followLinks(from: string, path: string, kind: FileFacts['kind'], spelled: (path: string) => string): string {
  const pending = path.split('/').reverse();
  let current = from;
  let links = 0;
  for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
    if (name === '' || name === '.') continue;
    const next = name === '..' ? dirname(current) : `${current === '/' ? '' : current}/${name}`;
    // Links in /dev/fd and /proc/self would lead to Curfew's own process, not the agent's.
    const mayBeLink = !/^\/(dev\/(fd|std\w+)$|proc\/)/.test(next);
    const isLink = mayBeLink && kind(next) === 'symlink' && links++ < MAX_LINKS;
    const destination = isLink ? attempt(() => readlinkSync(next)) : undefined;
    if (destination === undefined) current = mayBeLink && name !== '..' && kind(next) ? spelled(next) : next;
    else {
      if (destination.startsWith('/')) current = '/';
      pending.push(...destination.split('/').reverse());
    }
  }
  return current;
}
