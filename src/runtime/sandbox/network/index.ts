import type { Environment } from '../../../base/environment.js';
import { homeOf } from '../../../base/state.js';
import { runtimeSet } from '../../../core/match/runtime.js';
import { profiles } from '../../../core/model/agents/index.js';
import type { Policy } from '../../../core/model/policy.js';
import type { Listener } from '../kernel/seccomp.js';
import type { Observation } from '../observation.js';
import { Gate } from './gate.js';
import { serveProxy } from './proxy.js';
import { type Redirect, serveRedirects } from './redirect.js';
import { NetworkRules, type Service } from './rules.js';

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

/** Opens the ways out of a sandbox that has a network of its own. Returns the handler for trapped connections. */
export function serveNetwork(
  { proxy, redirects, calls }: Entrances,
  policy: Policy,
  env: Environment,
  report: (observation: Observation) => void,
): (redirect: Redirect) => Promise<void> {
  const gate = new Gate(new NetworkRules(policy, modelServices(env)), policy, report);
  serveProxy(proxy, gate);
  return serveRedirects(redirects, calls, gate);
}
