// The only way out of a sandbox with network rules. It resolves once, checks, and dials the address that it checked.

import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { isIP, type Socket } from 'node:net';
import { endpointText } from '../../../base/addresses.js';
import type { Refusal } from '../../../core/match/lists.js';
import type { Policy } from '../../../core/model/policy.js';
import { type Attempt, byPolicy, explain, type Observation, objected } from '../observation.js';
import type { NetworkRules } from './rules.js';
import { connectToAny, LOCALHOST } from './streams.js';

const DIAL_TIMEOUT_MS = 20_000;

export class Refused extends Error {}

export class Gate {
  constructor(
    private readonly rules: NetworkRules,
    private readonly policy: Policy,
    private readonly report: (observation: Observation) => void,
  ) {}

  get enforced(): boolean {
    return this.policy.mode === 'enforce';
  }

  mayLookUp(name: string): boolean {
    const refusal = this.rules.refusalOfName(name);
    if (refusal) this.object({ act: 'connect', target: name }, refusal);
    return !refusal || !this.enforced;
  }

  /** Throws `Refused`, or the network's own error. */
  async dial(host: string, port: number, pid?: number): Promise<Socket> {
    const attempt = { act: 'connect', target: endpointText(host, port), pid } as const;
    const refusalOfName = isIP(host) ? undefined : this.rules.refusalOfName(host, port);
    if (refusalOfName && this.enforced) throw this.object(attempt, refusalOfName);

    const addresses = host === 'localhost' ? LOCALHOST : await lookup(host, { all: true });
    const refusals = addresses.map(({ address }) => this.rules.refusalOfAddress(host, port, address));
    const allowed = addresses.filter((_, index) => !refusals[index]);
    if (refusals[0] && allowed.length === 0) {
      const refused = this.object(attempt, refusals[0]);
      if (this.enforced) throw refused;
    } else this.report({ ...attempt, refused: false });

    const socket = connectToAny(this.enforced ? allowed : addresses, port);
    try {
      await once(socket, 'connect', { signal: AbortSignal.timeout(DIAL_TIMEOUT_MS) });
      return socket;
    } catch (error) {
      socket.destroy();
      throw error;
    }
  }

  private object(attempt: Attempt, refusal: Refusal): Refused {
    const observation = objected(attempt, byPolicy(refusal.why), this.policy);
    this.report(observation);
    return new Refused(explain(observation));
  }
}
