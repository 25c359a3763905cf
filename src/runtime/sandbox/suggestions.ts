// The smallest grants that would have let a run's refused calls through.
import { dirname } from 'node:path';
import { isLinkLocal } from '../../base/addresses.js';
import { isBelow, isWithin } from '../../base/paths.js';
import { networkRefusal, parseHost } from '../../core/match/hosts.js';
import { fitsWildcard } from '../../core/match/wildcard.js';
import type { Facts } from '../../core/model/facts.js';
import type { Policy } from '../../core/model/policy.js';
import { isVital } from '../../core/places/zones.js';
import { credentialStores, isSecretFile } from '../../core/secrets/stores.js';
import { looksLikeFile } from './granted-paths.js';
import type { Grant } from './observation.js';
import { MAX_SETTINGS_BYTES, withoutSecrets } from './view/settings.js';

export interface Suggestion extends Grant {
  /** What it gives away beyond the obvious. Such a grant needs an answer of its own. */
  readonly risk?: string;
  /** A granted path that is yet to be made. */
  readonly missing?: 'file' | 'folder';
}

/** Shells, desktops and schedulers run what is in these. */
const RUNS_OUTSIDE = /\/(\.\w*(rc|profile|login|env)|\.gitconfig|bin|\.config\/(autostart|systemd|git|fish))(\/|$)/;
const MAX_LOOKED_AT = 500;

/** `grants` come from the log, where a confined program chose each entry. */
export function suggestionsFrom(grants: readonly Grant[], policy: Policy, facts: Facts): Suggestion[] {
  const distinct = [...new Map(grants.map((grant) => [`${grant.list} ${grant.entry}`, grant])).values()];
  const narrowed = distinct.flatMap((grant) => placed(grant, distinct, facts) ?? []);
  const wanted = [...new Map(narrowed.map((grant) => [`${grant.list} ${grant.entry}`, grant])).values()];
  return wanted
    .filter((grant) => !isGranted(grant, policy) && !wanted.some((other) => other !== grant && covers(other, grant)))
    .map((grant) => ({ ...grant, risk: riskOf(grant, facts) }));
}

const isPath = ({ list }: Grant): boolean => list === 'run.writable' || list === 'run.readable';

function placed(grant: Grant, all: readonly Grant[], facts: Facts): Suggestion | undefined {
  const { list } = grant;
  const { files, home } = facts;
  // A wildcard would grant more than was refused, and a redacted entry names nothing.
  if (/[*?{\n]|\[redacted\]/.test(grant.entry)) return undefined;
  if (!isPath(grant)) return grant;
  const entry = grant.entry.replace(/\/$/, '');
  const isTooWide = (path: string): boolean =>
    isVital(path, facts) || ['.config', '.local', '.local/share'].some((name) => path === `${home}/${name}`);
  if (isTooWide(entry)) return undefined;
  if (files.kind(entry)) return { list, entry };
  if (list === 'run.readable') return undefined;
  if (grant.entry.endsWith('/')) return { list, entry, missing: 'folder' };
  // A file whose name is made up anew each time needs its folder.
  const folder = dirname(entry);
  const hasNeighbours = all.some(
    (other) => other !== grant && other.list === list && dirname(other.entry) === folder && !files.kind(other.entry),
  );
  const isPassing = hasNeighbours || /\.(tmp|lock)\b/.test(entry) || !looksLikeFile(entry);
  if (!isPassing || isTooWide(folder)) return { list, entry, missing: 'file' };
  return { list, entry: folder, missing: files.kind(folder) ? undefined : 'folder' };
}

function covers(wider: Grant, grant: Grant): boolean {
  if (!isPath(wider) || !isPath(grant)) return false;
  if (wider.list === grant.list) return isBelow(grant.entry, wider.entry);
  return wider.list === 'run.writable' && isWithin(grant.entry, wider.entry);
}

function destinationIn(entry: string): { host: string; port?: number } {
  const [, host = entry, port] = /^(.*):(\d+)$/.exec(entry) ?? [];
  return { host, port: port ? Number(port) : undefined };
}

function isGranted({ list, entry }: Grant, { run, hosts, ports }: Policy): boolean {
  const holds = (folder: string): boolean => isWithin(entry, folder);
  switch (list) {
    case 'run.writable':
      return run.writable.some(holds);
    case 'run.readable':
      return [...run.readable, ...run.writable].some(holds);
    case 'run.sockets':
      return run.sockets.some(holds);
    case 'run.credentials':
      return run.credentials.includes(entry);
    case 'run.env':
      return run.env.some((pattern) => fitsWildcard(pattern, entry));
    // A first entry would start an allow list, and so shut out every other host.
    case 'network.allow_hosts':
      return !hosts.allow || !networkRefusal({ hosts, ports }, destinationIn(entry));
  }
}

function riskOf({ list, entry }: Grant, facts: Facts): string | undefined {
  if (list === 'run.credentials') return 'This is a credential.';
  if (list === 'run.env') return 'This is a credential, in a secret variable.';
  if (list === 'run.sockets') return 'The service behind it acts outside the sandbox, and may hold credentials.';
  if (list === 'network.allow_hosts')
    return isLinkLocal(parseHost(destinationIn(entry).host)?.ip ?? '')
      ? "Clouds serve a machine's credentials here."
      : undefined;
  const secret = secretAt(entry, facts);
  if (secret) return secret === entry ? 'This may be or hold a credential.' : `This holds a credential, ${secret}.`;
  const isSystem = !isWithin(entry, facts.home) && /^\/(etc|usr|bin|lib|opt)\//.test(entry);
  return list === 'run.writable' && (isSystem || RUNS_OUTSIDE.test(entry))
    ? 'What is written here may run outside the sandbox.'
    : undefined;
}

/** The first file at or below the path that seems to hold a secret. A folder too large to look through counts as one. */
function secretAt(path: string, facts: Facts): string | undefined {
  const { files, home } = facts;
  if (credentialStores(home).some((store) => isWithin(path, store))) return path;
  const pending = [path];
  for (const one of pending) {
    if (files.kind(one) === 'directory') {
      pending.push(
        ...files
          .list(one)
          .filter((name) => name !== '.git' && name !== 'node_modules')
          .map((name) => `${one}/${name}`),
      );
      if (pending.length > MAX_LOOKED_AT) return path;
      continue;
    }
    const text = files.text(one, MAX_SETTINGS_BYTES);
    if (isSecretFile({ resolved: true, path: one }, facts) || (text && withoutSecrets(text) !== text)) return one;
  }
}
