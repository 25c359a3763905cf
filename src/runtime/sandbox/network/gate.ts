// The only way out of a sandbox with network rules. It resolves once, checks, and dials the address that it checked.
// Where the user has a proxy, it checks the same and hands the name to that.

import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { isIP, type Socket } from 'node:net';
import { endpointText, isThisMachine } from '../../../base/addresses.js';
import { bareHost, PROXY_ADDRESS_VARIABLES, parseProxy, portOf, proxyFor } from '../../../base/proxy.js';
import type { Refusal } from '../../../core/match/lists.js';
import { byPolicy, explain, type Objection, type Observation, objected } from '../observation.js';
import type { RunPlugins } from '../plugins.js';
import type { Setup } from '../setup.js';
import type { NetworkRules } from './rules.js';
import { connectToAny, LOCALHOST } from './streams.js';
import { connected, connectToProxy, tunnelThrough } from './upstream.js';

export class Refused extends Error {}

interface Destination {
  readonly host: string;
  readonly port: number;
  readonly pid?: number;
}

export class Gate {
  private readonly proxies: readonly URL[];

  constructor(
    private readonly rules: NetworkRules,
    private readonly setup: Pick<Setup, 'policy' | 'facts' | 'cwd'>,
    private readonly plugins: RunPlugins,
    private readonly report: (observation: Observation) => void,
  ) {
    this.proxies = PROXY_ADDRESS_VARIABLES.flatMap((name) => parseProxy(setup.facts.env[name]) ?? []);
  }

  private get enforced(): boolean {
    return this.setup.policy.mode === 'enforce';
  }

  /** A program that reached the user's proxy by itself could ask it for any host. */
  isUsersProxy(host: string, port?: number): boolean {
    const isSame = (other: string): boolean => other === host || (isThisMachine(other) && isThisMachine(host));
    return this.proxies.some((proxy) => (port === undefined || port === portOf(proxy)) && isSame(bareHost(proxy)));
  }

  /** Throws `Refused` if the name must not be given an address. */
  checkName(name: string): void {
    const refusal = this.isUsersProxy(name) ? undefined : this.rules.refusalOfName(name);
    if (refusal) this.object(name, { host: name }, refusal);
  }

  /** For a tunnel. Like all that follow, it throws `Refused` or the network's own error. */
  async dial(destination: Destination): Promise<Socket> {
    const { host, port } = destination;
    const proxy = proxyFor(host, port, 'https', this.setup.facts.env);
    if (!proxy) return this.dialDirectly(destination);
    await this.check(destination, false);
    return tunnelThrough(proxy, endpointText(host, port));
  }

  /** For a program that meant to connect by itself. Proxies seldom carry SSH or a database's protocol. */
  async dialEitherWay(destination: Destination): Promise<Socket> {
    const { host, port } = destination;
    try {
      return await this.dial(destination);
    } catch (error) {
      if (error instanceof Refused || !proxyFor(host, port, 'https', this.setup.facts.env)) throw error;
      return this.dialDirectly(destination);
    }
  }

  /** For a request in clear text, which a proxy takes whole rather than through a tunnel. */
  async dialForRequest(destination: Destination): Promise<{ socket: Socket; proxy?: URL }> {
    const proxy = proxyFor(destination.host, destination.port, 'http', this.setup.facts.env);
    if (!proxy) return { socket: await this.dialDirectly(destination) };
    await this.check(destination, false);
    return { socket: await connectToProxy(proxy), proxy };
  }

  private async dialDirectly(destination: Destination): Promise<Socket> {
    return connected(connectToAny(await this.check(destination, true), destination.port));
  }

  /** Returns the addresses that may be dialled. Behind a proxy, names often have none that this machine can learn. */
  private async check(destination: Destination, isDirect: boolean): Promise<LookupAddress[]> {
    const { host, port, pid } = destination;
    const target = endpointText(host, port);
    const refusalOfName = isIP(host) ? undefined : this.rules.refusalOfName(host, port);
    if (refusalOfName && this.enforced) this.object(target, destination, refusalOfName);
    const byPlugin = this.plugins.judgeConnection(host, port, { pid, cwd: this.setup.cwd });
    if (byPlugin) this.refuse(byPlugin);

    let addresses: LookupAddress[] = [];
    if (isDirect || isIP(host)) addresses = host === 'localhost' ? LOCALHOST : await lookup(host, { all: true });
    else if (this.rules.hasAddressRules) addresses = await lookup(host, { all: true }).catch(() => []);
    const refusals =
      addresses.length > 0
        ? addresses.map(({ address }) => this.rules.refusalOfAddress(host, port, address))
        : [this.rules.refusalOfAddress(host, port)];
    const allowed = addresses.filter((_, index) => !refusals[index]);
    // A proxy chooses among the addresses itself.
    const refusal = isDirect && allowed.length > 0 ? undefined : refusals.find(Boolean);
    if (refusal) this.object(target, destination, refusal);
    else if (await this.leadsToUsersProxy(addresses, port))
      this.refuse(objected({ act: 'connect', target, pid }, USERS_PROXY, this.setup.policy));
    else if (!byPlugin) this.report({ act: 'connect', target, pid, refused: false });
    return this.enforced ? allowed : addresses;
  }

  private async leadsToUsersProxy(addresses: readonly LookupAddress[], port: number): Promise<boolean> {
    if (addresses.some(({ address }) => this.isUsersProxy(address, port))) return true;
    const named = addresses.length > 0 ? this.proxies.filter((proxy) => portOf(proxy) === port) : [];
    const found = await Promise.all(named.map((proxy) => lookup(bareHost(proxy), { all: true }).catch(() => [])));
    return found.flat().some((proxy) => addresses.some(({ address }) => address === proxy.address));
  }

  private object(target: string, { host, port, pid }: Partial<Destination> & { host: string }, refusal: Refusal): void {
    const objection = { ...byPolicy(refusal.why), ...(this.rules.isOnlyUnlisted(host, port) && UNLISTED) };
    this.refuse(objected({ act: 'connect', target, pid }, objection, this.setup.policy));
  }

  private refuse(observation: Observation): void {
    this.report(observation);
    if (this.enforced) throw new Refused(explain(observation));
  }
}

const UNLISTED: Pick<Objection, 'instead' | 'grant'> = {
  instead: 'The user can grant it with --allow-host or network.allow_hosts.',
  grant: { list: 'network.allow_hosts' },
};

const USERS_PROXY: Objection = {
  ...byPolicy("which is the user's proxy, and would lead round the host rules"),
  instead: 'Use the proxy that HTTPS_PROXY names.',
};
