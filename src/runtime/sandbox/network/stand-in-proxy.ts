// A proxy's address with a password in it is a secret, and also the only way out. So a program that shares the user's
// network is given the address of Curfew's proxy instead, which passes its requests on.
import { randomBytes } from 'node:crypto';
import type { Environment } from '../../../base/environment.js';
import { PROXY_ADDRESS_VARIABLES, proxyAuthorization } from '../../../base/proxy.js';
import type { RunEnvironment } from '../environment.js';
import { listenOnLoopback, localPort } from '../kernel/sockets.js';

export interface StandInProxy {
  readonly listener: number;
  readonly port: number;
  /** Other users can reach the port, so it has a password of its own, which is worth nothing after the run. */
  readonly authorization?: string;
  readonly variables: Environment;
}

export function standInProxy({ withheld }: RunEnvironment): StandInProxy | undefined {
  const names = PROXY_ADDRESS_VARIABLES.filter((name) => withheld.includes(name));
  if (names.length === 0) return undefined;
  const listener = listenOnLoopback(0);
  const port = localPort(listener);
  const address = `http://curfew:${randomBytes(16).toString('hex')}@127.0.0.1:${port}`;
  const variables = Object.fromEntries(names.map((name) => [name, address]));
  return { listener, port, authorization: proxyAuthorization(new URL(address)), variables };
}
