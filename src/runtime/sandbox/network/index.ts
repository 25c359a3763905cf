import type { Environment } from '../../../base/environment.js';
import { homeOf } from '../../../base/state.js';
import { runtimeSet } from '../../../core/match/runtime.js';
import { profiles } from '../../../core/model/agents/index.js';
import type { Listener } from '../kernel/seccomp.js';
import { isShown } from '../messages.js';
import type { Observation } from '../observation.js';
import { RunPlugins } from '../plugins.js';
import type { Setup } from '../setup.js';
import type { View } from '../view/view.js';
import { Gate } from './gate.js';
import { proxyServer } from './proxy.js';
import { Clients, type Redirect, serveRedirects } from './redirect.js';
import { NetworkRules, type Service } from './rules.js';
import type { StandInProxy } from './stand-in-proxy.js';

function modelServices(env: Environment): Service[] {
  const urls = profiles
    .map(({ modelUrlVariable = '' }) => env[modelUrlVariable] ?? '')
    .filter((url) => URL.canParse(url));
  return [
    ...runtimeSet(homeOf(env)).modelHosts.map((host) => ({ host, port: 443 })),
    ...urls
      .map((url) => new URL(url))
      .map(({ hostname, port, protocol }) => ({
        host: hostname === 'localhost' ? '127.0.0.1' : hostname,
        port: Number(port) || (protocol === 'http:' ? 80 : 443),
      })),
  ];
}

export interface Entrances {
  /** Listening sockets inside the sandbox. */
  readonly proxy: number;
  readonly redirects: number;
  readonly calls: Listener;
}

export class Network {
  private readonly gate: Gate;

  constructor(
    private readonly setup: Setup,
    view: View,
    report: (observation: Observation) => void,
  ) {
    const { policy, facts } = setup;
    const rules = new NetworkRules(policy, modelServices(facts.env));
    this.gate = new Gate(rules, setup, new RunPlugins(policy, view, facts), report);
  }

  /** Opens the ways out of a sandbox that has a network of its own. Returns the handler for trapped connections. */
  serveSandbox({ proxy, redirects, calls }: Entrances): (redirect: Redirect) => Promise<void> {
    const clients = new Clients(isShown('warn', this.setup.policy));
    const server = proxyServer(this.gate, (client, text) => clients.tell(client, text)).listen({ fd: proxy });
    return serveRedirects(redirects, calls, this.gate, server, clients);
  }

  serveProxy({ listener, authorization }: StandInProxy): void {
    proxyServer(this.gate, () => {}, authorization).listen({ fd: listener });
  }
}
