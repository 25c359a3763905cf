// The HTTP proxy for programs that honour HTTPS_PROXY. It neither reads nor changes what goes through a tunnel.
import { createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import { messageOf } from '../../../base/errors.js';
import { type Gate, Refused } from './gate.js';
import { join } from './streams.js';

export function serveProxy(listener: number, gate: Gate): void {
  const dial = async (address: string) => {
    const { protocol, hostname, port } = new URL(address);
    if (protocol !== 'http:') throw new Error(`${protocol} needs a CONNECT tunnel`);
    return gate.dial(hostname.replace(/^\[|\]$/g, ''), Number(port || 80));
  };

  async function tunnel({ url }: IncomingMessage, client: Duplex, head: Buffer): Promise<void> {
    client.on('error', () => client.destroy());
    try {
      const upstream = await dial(`http://${url}`);
      if (client.destroyed) return void upstream.destroy();
      client.write('HTTP/1.1 200 Connection Established\r\n\r\n');
      upstream.write(head);
      join(client, upstream);
    } catch (error) {
      const { status, text } = failure(error);
      client.end(`HTTP/1.1 ${status} Stopped by Curfew\r\nContent-Length: ${Buffer.byteLength(text)}\r\n\r\n${text}`);
    }
  }

  async function forward(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const fail = (error: unknown): void => {
      const { status, text } = failure(error);
      if (response.headersSent) response.destroy();
      else response.writeHead(status, { 'content-type': 'text/plain' }).end(text);
    };
    try {
      const url = new URL(incoming.url ?? '');
      const upstream = await dial(url.href);
      const ownHeaders = Object.entries(incoming.headers).filter(([name]) => !name.startsWith('proxy-'));
      // The Host header must name what was checked, or a shared server would hand the request to another site.
      const headers = { ...Object.fromEntries(ownHeaders), host: url.host };
      const outgoing = request(url, { method: incoming.method, headers, createConnection: () => upstream }, (reply) => {
        try {
          response.writeHead(reply.statusCode ?? 502, reply.rawHeaders);
          reply.on('error', fail).pipe(response);
        } catch (error) {
          fail(error);
        }
      });
      response.on('close', () => upstream.destroy());
      incoming.pipe(outgoing.on('error', fail));
    } catch (error) {
      fail(error);
    }
  }

  createServer({ requestTimeout: 0 }, forward).on('connect', tunnel).listen({ fd: listener });
}

const failure = (error: unknown) => ({
  status: error instanceof Refused ? 403 : 502,
  text: `curfew: ${messageOf(error)}\n`,
});
