// From the text of a path or an address to what it names.
import { posix } from 'node:path';
import type { FileFacts } from '../model/files.js';
import type { Endpoint, Target } from '../model/target.js';
import { hole, holesIn, isKnown, knownPrefix, shown } from '../shell/holes.js';

/** No system accepts a longer path, and following its links would take time. */
const MAX_PATH = 4096;

/** A path that starts with a hole may be absolute, so the working folder says nothing about it. */
export const absolute = (path: string, cwd: string): string =>
  path.startsWith('/') || !isKnown(path.charAt(0)) ? path : `${cwd === '/' ? '' : cwd}/${path}`;

export function targetOf(path: string, cwd: string, files: FileFacts, follow = true): Target {
  const full = absolute(path, cwd);
  if (full.length > MAX_PATH && isKnown(full)) return { resolved: false, text: `${full.slice(0, 80)}…` };
  if (!isKnown(full)) {
    const prefix = knownPrefix(full).slice(0, MAX_PATH);
    const climbs = /\/\.\.(\/|$)/.test(full.slice(prefix.length));
    const within =
      prefix.startsWith('/') && !climbs ? files.realPath(prefix.slice(0, prefix.lastIndexOf('/') + 1)) : undefined;
    return { resolved: false, text: shown(isKnown(cwd) ? path : full), within };
  }
  const name = full.slice(full.lastIndexOf('/') + 1);
  const keepsLink = !follow && !['', '.', '..'].includes(name);
  const own = keepsLink ? posix.join(files.realPath(posix.dirname(full)), name) : undefined;
  const real = own !== undefined && files.kind(own) === 'symlink' ? own : files.realPath(own ?? full);
  const spelled = posix.resolve(full);
  return real === spelled ? { resolved: true, path: real } : { resolved: true, path: real, alias: spelled };
}

/** The columns before the name, in a listing that has some. */
export const DETAILS = `${hole('details')} `;

/** Any entry below the part of a glob that has no wildcard. */
export function globbed(pattern: string): string {
  const folder = pattern.replace(/[^/]*[*?[].*$/s, '') || './';
  const name = posix.basename(pattern);
  return folder === pattern
    ? pattern
    : folder +
        hole(name === '*' && !pattern.slice(folder.length).includes('/') ? '*' : name.replace(/^\*+$/, ''), 'match');
}

/** Reads back what `find` prints: a folder, and which entries below it. `only` is absent if it is all of them. */
export function matchedBelow(path: string): { folder: string; only?: { names?: string[] } } | undefined {
  const match = isKnown(path) ? undefined : holesIn(path).at(-1);
  if (match?.kind !== 'match') return undefined;
  const folder = path.slice(0, path.lastIndexOf('/') + 1);
  if (!isKnown(folder) && holesIn(folder).some(({ kind }) => kind === 'match'))
    return { folder: knownPrefix(folder), only: {} };
  return match.label === '*' ? { folder } : { folder, only: match.label ? { names: [match.label] } : {} };
}

const DEFAULT_PORTS = new Map(
  Object.entries({ http: 80, https: 443, ws: 80, wss: 443, ftp: 21, ssh: 22, sftp: 22, git: 9418 }),
);

export function endpointOf(address: string): Endpoint {
  const [, scheme, authority = ''] = /^(?:([a-z][a-z\d+.-]{0,20}):\/\/)?([^/?#\\]*)/i.exec(address) ?? [];
  const hostAndPort = authority.slice(authority.lastIndexOf('@') + 1);
  const bareIPv6 = /^[\da-f]*:[\da-f]*:[\da-f:.]*$/i.test(hostAndPort);
  const [, host = hostAndPort, port] = (!bareIPv6 && /^(\[[^\]]*\]|[^:]*)(?::(.*))?$/s.exec(hostAndPort)) || [];
  return {
    host: isKnown(host) ? host.replace(/^\[|\]$/g, '').toLowerCase() : shown(host),
    port: port ? (/^\d+$/.test(port) ? Number(port) : undefined) : DEFAULT_PORTS.get(scheme?.toLowerCase() ?? ''),
    resolved: isKnown(host) && host !== '',
  };
}
