// The HTTP proxy for programs that honour HTTPS_PROXY. It neither reads nor changes what goes through a tunnel.

import { createServer, type IncomingMessage, request, type Server, type ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { messageOf } from '../../../base/errors.js';
import { sha256 } from '../../../base/hash.js';
import { bareHost, portOf } from '../../../base/proxy.js';
import { type Gate, Refused } from './gate.js';
import { join } from './streams.js';
import { loginHeaders } from './upstream.js';

const CHALLENGE = 'Basic realm="curfew"';

class LoginNeeded extends Error {}

/** `tell` is given each refusal, since few clients show a proxy's own words. With `authorization`, a request needs it. */
export function proxyServer(gate: Gate, tell: (client: Socket, text: string) => void, authorization?: string): Server {
  function destinationOf(address: string, { headers }: IncomingMessage) {
    if (authorization && sha256(headers['proxy-authorization'] ?? '') !== sha256(authorization))
      throw new LoginNeeded('a login is needed');
    const url = new URL(address);
    if (url.protocol !== 'http:') throw new Error(`${url.protocol} needs a CONNECT tunnel`);
    return { host: bareHost(url), port: portOf(url) };
  }

  function failure(error: unknown, { socket }: IncomingMessage) {
    if (error instanceof Refused) tell(socket, error.message);
    const status = error instanceof Refused ? 403 : error instanceof LoginNeeded ? 407 : 502;
    return { status, text: `curfew: ${messageOf(error)}\n` };
  }

  async function tunnel(incoming: IncomingMessage, client: Duplex, head: Buffer): Promise<void> {
    client.on('error', () => client.destroy());
    try {
      const upstream = await gate.dial(destinationOf(`http://${incoming.url}`, incoming));
      if (client.destroyed) return void upstream.destroy();
      client.write('HTTP/1.1 200 Connection Established\r\n\r\n');
      upstream.write(head);
      join(client, upstream);
    } catch (error) {
      const { status, text } = failure(error, incoming);
      const challenge = status === 407 ? `Proxy-Authenticate: ${CHALLENGE}\r\n` : '';
      client.end(
        `HTTP/1.1 ${status} Stopped by Curfew\r\n${challenge}Content-Length: ${Buffer.byteLength(text)}\r\n\r\n${text}`,
      );
    }
  }

  async function forward(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const fail = (error: unknown): void => {
      const { status, text } = failure(error, incoming);
      if (response.headersSent) response.destroy();
      else
        response
          .writeHead(status, {
            'content-type': 'text/plain',
            ...(status === 407 && { 'proxy-authenticate': CHALLENGE }),
          })
          .end(text);
    };
    try {
      const url = new URL(incoming.url ?? '');
      const { socket: upstream, proxy } = await gate.dialForRequest(destinationOf(url.href, incoming));
      const ownHeaders = Object.entries(incoming.headers).filter(([name]) => !name.startsWith('proxy-'));
      // The Host header must name what was checked, or a shared server would hand the request to another site.
      const headers = { ...Object.fromEntries(ownHeaders), host: url.host, ...(proxy && loginHeaders(proxy)) };
      const path = `${proxy ? url.origin : ''}${url.pathname}${url.search}`;
      const outgoing = request(
        url,
        { method: incoming.method, path, headers, createConnection: () => upstream },
        (reply) => {
          try {
            response.writeHead(reply.statusCode ?? 502, reply.rawHeaders);
            reply.on('error', fail).pipe(response);
          } catch (error) {
            fail(error);
          }
        },
      );
      response.on('close', () => upstream.destroy());
      incoming.pipe(outgoing.on('error', fail));
    } catch (error) {
      fail(error);
    }
  }

  return createServer({ requestTimeout: 0 }, forward).on('connect', tunnel);
}
