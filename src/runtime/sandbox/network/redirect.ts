// Serves a trapped `connect` by joining the caller's socket to a listener of ours inside, and that to the destination.
// The socket never leaves the sandbox's network, so the caller cannot turn it to anything else.
import type { Server } from 'node:http';
import { createServer, type Socket } from 'node:net';
import { codeOf, messageOf } from '../../../base/errors.js';
import { close } from '../kernel/descriptors.js';
import type { Listener } from '../kernel/seccomp.js';
import { connectToLoopback, localPort } from '../kernel/sockets.js';
import { errno } from '../kernel/syscall.js';
import { tellProcess } from '../tell-process.js';
import { type Gate, Refused } from './gate.js';
import { NAME_SERVER, StandInNames } from './names.js';
import { connectToAny, join, LOCALHOST } from './streams.js';

/** A `connect` that still waits for its answer. */
export interface Redirect {
  readonly id: bigint;
  readonly pid: number;
  /** Our copy of the caller's socket. */
  readonly socket: number;
  readonly address: string;
  readonly port: number;
  /** It is for Curfew's own hook service, which no rule applies to. */
  readonly own: boolean;
  /** It is for Curfew's proxy, and is redirected only so that the proxy knows whom to tell of a refusal. */
  readonly toProxy: boolean;
}

/** The process behind each redirected connection. */
export class Clients {
  readonly pids = new WeakMap<Socket, number>();

  constructor(readonly tellsUser: boolean) {}

  tell(client: Socket, text: string): void {
    const pid = this.pids.get(client);
    if (pid !== undefined) tellProcess(pid, text, this.tellsUser);
  }
}

interface Route {
  serve(client: Socket): void;
  abandon?(): void;
}

export function serveRedirects(
  listener: number,
  calls: Listener,
  gate: Gate,
  proxy: Server,
  clients: Clients,
): (redirect: Redirect) => Promise<void> {
  const names = new StandInNames((name, client) => {
    try {
      gate.checkName(name);
      return true;
    } catch (error) {
      clients.tell(client, messageOf(error));
      return false;
    }
  });
  const entrance = localPort(listener);
  /** By the port that the caller's socket connects from. */
  const expected = new Map<number | undefined, Route & { readonly pid: number }>();
  createServer({ allowHalfOpen: true, noDelay: true }, (client) => {
    const route = expected.get(client.remotePort);
    expected.delete(client.remotePort);
    if (!route) return void client.destroy();
    clients.pids.set(client, route.pid);
    route.serve(client);
  }).listen({ fd: listener });

  async function routeFor({ address, port, pid, own, toProxy }: Redirect): Promise<Route> {
    if (address === NAME_SERVER.address && port === NAME_SERVER.port) return { serve: (client) => names.serve(client) };
    const host = names.nameAt(address) ?? address;
    // A tool whose own settings name the user's proxy is served by ours, which keeps to the rules.
    if (toProxy || gate.isUsersProxy(host, port)) return { serve: (client) => proxy.emit('connection', client) };
    const upstream = own ? connectToAny(LOCALHOST, port) : await gate.dialEitherWay({ host, port, pid });
    upstream.on('error', () => upstream.destroy());
    return {
      serve: (client) => (upstream.destroyed ? client.destroy() : join(client, upstream)),
      abandon: () => upstream.destroy(),
    };
  }

  return async (redirect) => {
    const { id, pid, socket } = redirect;
    try {
      // Dialling first lets the caller see a closed port as closed.
      const route = await routeFor(redirect);
      const failure = calls.isWaiting(id) ? -connectToLoopback(socket, entrance) : errno.EINTR;
      if (failure === 0 || failure === errno.EINPROGRESS) expected.set(localPort(socket), { ...route, pid });
      else route.abandon?.();
      calls.answer(id, failure);
    } catch (error) {
      if (error instanceof Refused && calls.isWaiting(id)) tellProcess(pid, error.message, clients.tellsUser);
      calls.answer(id, error instanceof Refused ? errno.EACCES : errnoOf(error));
    } finally {
      close(socket);
    }
  };
}

function errnoOf(error: unknown): number {
  const code = codeOf(error);
  if (code === 'ABORT_ERR') return errno.ETIMEDOUT;
  return errno[code as keyof typeof errno] ?? errno.EHOSTUNREACH;
}
