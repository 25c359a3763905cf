// Socket addresses as the kernel lays them out, and the few socket calls that Node cannot make on a bare descriptor.
import { memory, mustCall, O_CLOEXEC, struct, syscall } from './syscall.js';

const AF_UNIX = 1;
const AF_INET = 2;
const AF_INET6 = 10;
const SOCK_STREAM = 1;
const SOL_SOCKET = 1;
const SO_REUSEADDR = 2;
const SO_TYPE = 3;
const BACKLOG = 1024;
const MAPPED_PREFIX = Buffer.from('00000000000000000000ffff', 'hex');

export type SocketAddress =
  | { readonly kind: 'ip'; readonly address: string; readonly port: number }
  | { readonly kind: 'path'; readonly path: Buffer }
  | { readonly kind: 'abstract'; readonly name: string };

/** Undefined for other families, and for addresses that the kernel will reject. */
export function parseAddress(raw: Buffer): SocketAddress | undefined {
  const family = raw.length > 2 ? raw.readUInt16LE(0) : undefined;
  if (family === AF_UNIX) {
    if (raw[2] === 0) return { kind: 'abstract', name: raw.toString('utf8', 3).replace(/\0+$/, '') };
    const end = raw.indexOf(0, 2);
    return { kind: 'path', path: raw.subarray(2, end < 0 ? undefined : end) };
  }
  if (family === AF_INET && raw.length >= 16)
    return { kind: 'ip', address: raw.subarray(4, 8).join('.'), port: raw.readUInt16BE(2) };
  if (family === AF_INET6 && raw.length >= 24)
    return { kind: 'ip', address: formatIpv6(raw.subarray(8, 24)), port: raw.readUInt16BE(2) };
}

function formatIpv6(bytes: Buffer): string {
  if (bytes.subarray(0, 12).equals(MAPPED_PREFIX)) return bytes.subarray(12).join('.');
  const groups = bytes.toString('hex').replace(/.{4}(?!$)/g, '$&:');
  return new URL(`http://[${groups}]`).hostname.slice(1, -1);
}

/** 127.0.0.1, in the form that a socket of the family takes. */
function loopback(family: number, port: number): Buffer {
  const raw = memory(family === AF_INET ? 16 : 28);
  raw.writeUInt16LE(family, 0);
  raw.writeUInt16BE(port, 2);
  if (family === AF_INET) raw.set([127, 0, 0, 1], 4);
  else raw.set([...MAPPED_PREFIX, 127, 0, 0, 1], 8);
  return raw;
}

function localAddress(socket: number): Buffer {
  const raw = memory(128);
  mustCall('getsockname', socket, raw, struct(raw.length));
  return raw;
}

export const localPort = (socket: number): number => localAddress(socket).readUInt16BE(2);

export function isStream(socket: number): boolean {
  const type = memory(4);
  return (
    syscall('getsockopt', socket, SOL_SOCKET, SO_TYPE, type, struct(4)) === 0 && type.readInt32LE() === SOCK_STREAM
  );
}

/** Port 0 takes any that is free. */
export function listenOnLoopback(port: number): number {
  const socket = mustCall('socket', AF_INET, SOCK_STREAM | O_CLOEXEC, 0);
  mustCall('setsockopt', socket, SOL_SOCKET, SO_REUSEADDR, struct(1), 4);
  const address = loopback(AF_INET, port);
  mustCall('bind', socket, address, address.length);
  mustCall('listen', socket, BACKLOG);
  return socket;
}

/** Connects within whichever network namespace the socket was made in. Gives 0 or the negated errno. */
export function connectToLoopback(socket: number, port: number): number {
  const address = loopback(localAddress(socket).readUInt16LE(0), port);
  return syscall('connect', socket, address, address.length);
}
