import { isInNetwork } from '../../base/addresses.js';
import type { Policy } from '../model/policy.js';
import type { HostPattern, PortRange } from '../model/restrictions.js';
import { denial, omission, type Refusal, stricter } from './lists.js';
import { fitsWildcard } from './wildcard.js';

export interface Destination {
  /** A name or an address, in any spelling. Undefined if it is not known. */
  readonly host: string | undefined;
  readonly port?: number;
  /** The address that the name was resolved to, where one is about to be dialled. */
  readonly address?: string;
}

export type Host = { readonly name: string; readonly ip?: never } | { readonly ip: string; readonly name?: never };

const LOCALHOST: readonly Host[] = [{ name: 'localhost' }, { ip: '127.0.0.1' }, { ip: '::1' }];

/** URL parsing knows every spelling that clients accept: `0x7f.1`, `2130706433`, `::ffff:7f00:1`, `BÜCHER.de.`. */
export function parseHost(text: string): Host | undefined {
  const bare = text.replace(/^\[|\]$/g, '');
  const url = `http://${bare.includes(':') ? `[${bare.replace(/%.*/, '')}]` : bare}`;
  if (/[/?#@\\]/.test(bare) || !URL.canParse(url)) return undefined;
  const { hostname } = new URL(url);
  const isAddress = /^[\d.]+$|^\[/.test(hostname);
  return isAddress ? { ip: hostname.replace(/^\[|\]$/g, '') } : { name: hostname.replace(/\.$/, '') };
}

/** `localhost` and its two addresses stand for each other. */
function spellings({ host = '', address }: Destination): Host[] {
  const given = [host, address].flatMap((text) => (text && parseHost(text)) || []);
  const isLocalhost = ({ name, ip = '' }: Host): boolean =>
    name === 'localhost' || isInNetwork(ip, '127.0.0.1/32') || isInNetwork(ip, '::1/128');
  return given.some(isLocalhost) ? [...given, ...LOCALHOST] : given;
}

const coversPort = ({ from, to }: PortRange, port: number | undefined): boolean | undefined =>
  port === undefined ? undefined : from <= port && port <= to;

function fits(pattern: HostPattern, { name, ip }: Host): boolean {
  if (pattern.network !== undefined) return ip !== undefined && isInNetwork(ip, pattern.network);
  return name !== undefined && fitsWildcard(pattern.name ?? '', name);
}

/** Whether a pattern covers the destination; undefined when the host or port that it turns on is not known. */
export function coversHost(pattern: HostPattern, destination: Destination): boolean | undefined {
  const hosts = spellings(destination);
  if (hosts.length === 0 && pattern.name !== '*') return undefined;
  const named = pattern.name === '*' || hosts.some((host) => fits(pattern, host));
  return named && (!pattern.ports || coversPort(pattern.ports, destination.port));
}

/** Why the policy refuses a connection, if it does. The runtime set is exempt from allow lists only. */
export function networkRefusal(
  { hosts, ports }: Pick<Policy, 'hosts' | 'ports'>,
  destination: Destination,
  inRuntimeSet = false,
): Refusal | undefined {
  const host = (pattern: HostPattern) => coversHost(pattern, destination);
  const port = (range: PortRange) => coversPort(range, destination.port);
  const denied = denial(hosts, host) ?? denial(ports, port);
  return denied ?? (inRuntimeSet ? undefined : stricter(omission(hosts, host), omission(ports, port)));
}
