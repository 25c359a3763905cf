// What a host name or an IP address stands for.
import ipaddr from 'ipaddr.js';

/** Takes an address with or without brackets. One that is IPv4 inside IPv6 comes back as IPv4. */
function addressOf(host: string): ipaddr.IPv4 | ipaddr.IPv6 | undefined {
  const bare = host.replace(/^\[|\]$/g, '');
  return ipaddr.isValid(bare) ? ipaddr.process(bare) : undefined;
}

export const isLoopback = (host: string): boolean =>
  host.toLowerCase() === 'localhost' || addressOf(host)?.range() === 'loopback';

/** Dialling the unspecified address reaches this machine too. */
export const isThisMachine = (host: string): boolean =>
  isLoopback(host) || isInNetwork(host, '0.0.0.0/32') || isInNetwork(host, '::/128');

/** Where clouds serve a machine's credentials. */
export const isLinkLocal = (host: string): boolean =>
  addressOf(host)?.range() === 'linkLocal' || isInNetwork(host, 'fd00:ec2::/32');

const asIPv6 = (address: ipaddr.IPv4 | ipaddr.IPv6): ipaddr.IPv6 =>
  address instanceof ipaddr.IPv4 ? address.toIPv4MappedAddress() : address;

/** `network` is a CIDR. IPv4 counts as the part of IPv6 that it maps to. */
export function isInNetwork(host: string, network: string): boolean {
  const address = addressOf(host);
  const [start, bits] = ipaddr.parseCIDR(network);
  return address !== undefined && asIPv6(address).match(asIPv6(start), start.kind() === 'ipv4' ? bits + 96 : bits);
}

/** Whether a CIDR holds loopback addresses alone. */
export function isLoopbackNetwork(network: string): boolean {
  const [start, bits] = ipaddr.parseCIDR(network);
  const spareBits = (start.kind() === 'ipv4' ? 32 : 128) - bits;
  const address = addressOf(start.toString());
  return address?.range() === 'loopback' && spareBits <= (address.kind() === 'ipv4' ? 24 : 0);
}

export const endpointText = (host: string, port: number): string =>
  `${host.includes(':') ? `[${host}]` : host}:${port}`;
