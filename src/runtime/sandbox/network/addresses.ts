import { BlockList } from 'node:net';

function ranges(...subnets: [string, number][]): (address: string) => boolean {
  const family = (address: string) => (address.includes(':') ? 'ipv6' : 'ipv4');
  const list = new BlockList();
  for (const [address, bits] of subnets) list.addSubnet(address, bits, family(address));
  return (address) => list.check(address, family(address));
}

/** Dialling the unspecified address reaches this machine too. */
export const isThisMachine = ranges(['127.0.0.0', 8], ['0.0.0.0', 32], ['::', 127]);
/** Where clouds serve a machine's credentials. */
export const isLinkLocal = ranges(['169.254.0.0', 16], ['fe80::', 10], ['fd00:ec2::', 32]);

export const endpointText = (host: string, port: number): string =>
  `${host.includes(':') ? `[${host}]` : host}:${port}`;
