// Trapped calls on sockets.

import { existsSync, readFileSync, statSync } from 'node:fs';
import { endpointText, isThisMachine } from '../../../base/addresses.js';
import { isWithin } from '../../../base/paths.js';
import { diskFiles } from '../../../state/facts/files.js';
import { argumentsOf } from '../../limits/procfs.js';
import { borrowDescriptor, close } from '../kernel/descriptors.js';
import type { Answer, TrappedCall } from '../kernel/seccomp.js';
import { isStream, parseAddress } from '../kernel/sockets.js';
import type { Objection } from '../observation.js';
import { OUTSIDE_SERVICE } from '../view/objections.js';
import { isIncidental, isTerminalQuery } from '../view/services.js';
import { AT_FDCWD, type Caller } from './caller.js';
import type { Handlers, Supervision } from './handlers.js';

const MAX_ADDRESS_BYTES = 128;
/** The resolver connects to 53 to ask, and to 0 or 65535 to learn a route without sending anything. */
const RESOLVER_PORTS = [0, 53, 65535];
/** What the kernel calls a socket that was bound to no name. */
const AUTOMATIC_NAME = /^[0-9a-f]{5}$/;

export function socketHandlers({
  assignment,
  reporter,
  rules,
  ownSockets,
  procfs,
  proxyPort,
  plugins,
}: Supervision): Handlers {
  const { layout, ownNetwork, hooks, policy } = assignment;

  const addressIn = (call: TrappedCall, caller: Caller) =>
    parseAddress(caller.bytes(call.pointer(1), Math.max(0, Math.min(call.integer(2), MAX_ADDRESS_BYTES))));

  function refuse(target: string, objection: Objection, { pid }: Caller): Answer {
    const attempt = { act: 'connect', target, pid } as const;
    return isTerminalQuery(argumentsOf(pid)) ? reporter.refuseQuietly(attempt) : reporter.refuse(attempt, objection);
  }

  /** Being able to read a socket's folder would not help. */
  function objectionTo(socket: string): Objection {
    const objection = rules.toRead(socket);
    return objection && objection.grant?.list !== 'run.readable' ? objection : OUTSIDE_SERVICE;
  }

  function connectToPath(name: Buffer, caller: Caller): Answer {
    const inside = caller.resolve(AT_FDCWD, name, true).path;
    const path = diskFiles().realPath(inside);
    if (ownSockets.has(path) || isIncidental(path) || !isSocket(path)) return 'continue';
    if (!layout.sockets.some((granted) => isWithin(path, granted))) return refuse(path, objectionTo(path), caller);
    reporter.observe({ act: 'connect', target: path, refused: false, pid: caller.pid });
    return 'continue';
  }

  function connectToAddress(address: string, port: number, call: TrappedCall, caller: Caller): Answer | undefined {
    const own = port === hooks?.port && address === '127.0.0.1';
    const toProxy = port === proxyPort && isThisMachine(address);
    const staysInside = () =>
      !toProxy && isThisMachine(address) && (policy.run.exposePorts.includes(port) || listensInside(port));
    if (!ownNetwork || staysInside()) {
      if (own || RESOLVER_PORTS.includes(port) || toProxy) return 'continue';
      const refusal = plugins.judgeConnection(address, port, caller);
      if (refusal) return reporter.refuseFor(refusal);
      reporter.observe({ act: 'connect', target: endpointText(address, port), refused: false, pid: caller.pid });
      return 'continue';
    }
    const socket = borrowDescriptor(caller.pid, call.integer(0));
    if (socket < 0) return -socket;
    if (!isStream(socket)) {
      close(socket);
      return 'continue';
    }
    reporter.flush();
    reporter.send({ kind: 'redirect', id: call.id, pid: caller.pid, socket, address, port, own, toProxy });
  }

  function listensInside(port: number): boolean {
    const listening = new RegExp(`:${port.toString(16).padStart(4, '0')} 0+:0000 0A `, 'i');
    const tables = ['tcp', 'tcp6'].map((table) => `${procfs}/1/net/${table}`).filter((table) => existsSync(table));
    return tables.some((table) => listening.test(readFileSync(table, 'latin1')));
  }

  return {
    bind(call, caller) {
      const address = addressIn(call, caller);
      if (address?.kind === 'ip' && ownNetwork && address.port > 0 && !policy.run.exposePorts.includes(address.port))
        reporter.hint(
          caller.pid,
          `Port ${address.port} is reached only from inside. The user can add it to run.expose_ports.`,
        );
      if (address?.kind === 'abstract') ownSockets.add(`@${address.name}`);
      if (address?.kind === 'path') {
        const { path, exists } = caller.resolve(AT_FDCWD, address.path, false);
        if (!exists && !rules.toWrite(path)) ownSockets.add(path);
      }
      return 'continue';
    },

    connect(call, caller) {
      const address = addressIn(call, caller);
      if (address?.kind === 'ip') return connectToAddress(address.address, address.port, call, caller);
      if (address?.kind === 'path') return connectToPath(address.path, caller);
      if (!address || ownNetwork || ownSockets.has(`@${address.name}`) || AUTOMATIC_NAME.test(address.name))
        return 'continue';
      const isServed = readFileSync('/proc/net/unix', 'utf8').includes(` @${address.name}`);
      const objection = { ...OUTSIDE_SERVICE, instead: 'Use a socket that has a path.', grant: undefined };
      return isServed ? refuse(`@${address.name}`, objection, caller) : 'continue';
    },
  };
}

function isSocket(path: string): boolean {
  try {
    return statSync(path).isSocket();
  } catch {
    return false;
  }
}
