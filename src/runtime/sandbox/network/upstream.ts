// The way on through the user's own proxy.
import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { connect, isIP, type Socket } from 'node:net';
import { connect as connectSecurely } from 'node:tls';
import { bareHost, portOf, proxyAuthorization } from '../../../base/proxy.js';

const DIAL_TIMEOUT_MS = 20_000;

export async function connected(socket: Socket): Promise<Socket> {
  try {
    await once(socket, 'connect', { signal: AbortSignal.timeout(DIAL_TIMEOUT_MS) });
    return socket;
  } catch (error) {
    socket.destroy();
    throw error;
  }
}

export function connectToProxy(proxy: URL): Promise<Socket> {
  const options = { host: bareHost(proxy), port: portOf(proxy), allowHalfOpen: true, noDelay: true };
  const servername = isIP(options.host) ? undefined : options.host;
  return connected(proxy.protocol === 'https:' ? connectSecurely({ ...options, servername }) : connect(options));
}

export function loginHeaders(proxy: URL): Record<string, string> {
  const authorization = proxyAuthorization(proxy);
  return authorization ? { 'proxy-authorization': authorization } : {};
}

/** `endpoint` is `host:port`. */
export async function tunnelThrough(proxy: URL, endpoint: string): Promise<Socket> {
  const socket = await connectToProxy(proxy);
  try {
    const headers = { host: endpoint, ...loginHeaders(proxy) };
    const asking = request({ method: 'CONNECT', path: endpoint, headers, createConnection: () => socket }).end();
    const answer = await once(asking, 'connect', { signal: AbortSignal.timeout(DIAL_TIMEOUT_MS) });
    const [{ statusCode }, , head] = answer as [IncomingMessage, Socket, Buffer];
    if (statusCode !== 200) throw new Error(`the proxy ${proxy.host} answered ${statusCode} for ${endpoint}`);
    socket.unshift(head);
    return socket;
  } catch (error) {
    socket.destroy();
    throw error;
  }
}
