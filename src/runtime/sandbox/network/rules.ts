// What the policy says about a destination, before and after its name is resolved. No I/O.
import { isLinkLocal, isLoopbackNetwork, isThisMachine } from '../../../base/addresses.js';
import { coversHost, type Destination, networkRefusal } from '../../../core/match/hosts.js';
import { allowLists, denial, isRestricted, omission, type Refusal } from '../../../core/match/lists.js';
import { fitsWildcard } from '../../../core/match/wildcard.js';
import type { Policy } from '../../../core/model/policy.js';
import type { HostPattern } from '../../../core/model/restrictions.js';

export type NetworkPolicy = Pick<Policy, 'hosts' | 'ports'>;

/** Exempt from allow lists. `host` may hold a wildcard. */
export interface Service {
  readonly host: string;
  readonly port: number;
}

export const restrictsNetwork = ({ hosts, ports }: NetworkPolicy): boolean =>
  isRestricted(hosts) || isRestricted(ports);

export class NetworkRules {
  constructor(
    private readonly policy: NetworkPolicy,
    private readonly services: readonly Service[],
  ) {}

  /** A look-up carries the name to a stranger's server, so a name that no address could save is not looked up. */
  refusalOfName(host: string, port?: number): Refusal | undefined {
    const { hosts } = this.policy;
    const covers = (pattern: HostPattern) => coversHost(pattern, { host, port });
    const denied = denial(hosts, covers);
    if (denied || this.services.some((service) => fitsWildcard(service.host, host))) return denied;
    return omission(hosts, (pattern) => covers(pattern) !== false || namesOtherMachines(pattern));
  }

  get hasAddressRules(): boolean {
    const { hosts } = this.policy;
    return [...hosts.deny, ...allowLists(hosts).flat()].some(namesOtherMachines);
  }

  /** Whether adding it to the user's allow list would be enough. */
  isOnlyUnlisted(host: string, port?: number): boolean {
    const { hosts, ports } = this.policy;
    const isListed = hosts.allow?.some((pattern) => coversHost(pattern, { host, port })) ?? true;
    const others = networkRefusal({ hosts: { ...hosts, allow: undefined }, ports }, { host, port });
    return !isListed && others?.verdict !== 'deny';
  }

  /** Without an address, the name alone must pass. */
  refusalOfAddress(host: string, port: number, address?: string): Refusal | undefined {
    const exempt = this.services.some((service) => service.port === port && fitsWildcard(service.host, host));
    const check = (destination: Destination) => networkRefusal(this.policy, destination, exempt);
    if (address === undefined) return check({ host, port });
    const local = isThisMachine(address);
    return (
      check({ host, port, address }) ??
      // Whoever owns an allowed name can point it anywhere, so these addresses must be allowed themselves.
      (local || isLinkLocal(address) ? check({ host: address, port }) : undefined) ??
      // A server that listens everywhere answers on every loopback address.
      (local ? networkRefusal(this.policy, { host: 'localhost', port }, true) : undefined)
    );
  }
}

const namesOtherMachines = ({ network }: HostPattern): boolean => network !== undefined && !isLoopbackNetwork(network);
