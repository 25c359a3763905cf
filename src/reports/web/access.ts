// Who may ask the dashboard anything. These are decisions only: nothing here touches a socket.

import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { isIP } from 'node:net';
import { isLoopback } from '../../base/addresses.js';
import { UserError } from '../../base/errors.js';

export const TOKEN_VARIABLE = 'CURFEW_SERVE_TOKEN';
const TOKEN_SHAPE = /^[\w.~+/=-]{24,512}$/;

export interface Access {
  readonly token: string;
  /** Host names that it answers to, besides loopback's. */
  readonly names: readonly string[];
  /** It is bound beyond loopback, so it answers to any address: only a name can be rebound by a web page. */
  readonly exposed: boolean;
}

export function accessFor(host: string, allowedNames: readonly string[], configured: string | undefined): Access {
  const token = configured?.trim();
  const exposed = !isLoopback(host);
  const howTo = 'For example: openssl rand -hex 32';
  if (token && !TOKEN_SHAPE.test(token))
    throw new UserError(`${TOKEN_VARIABLE} must be 24 to 512 letters, digits or any of _.~+/=-. ${howTo}`);
  if (exposed && !token)
    throw new UserError(`${host} can be reached from other machines, so set a token in ${TOKEN_VARIABLE}. ${howTo}`);
  const names = [host, ...allowedNames].map((name) => name.toLowerCase());
  return { token: token || randomBytes(24).toString('base64url'), names, exposed };
}

export interface Visit {
  readonly method: string;
  readonly host?: string;
  readonly origin?: string;
}

export interface Refusal {
  readonly status: 403 | 405;
  readonly message: string;
}

/** The port is not compared, so that a forwarded one works. */
export function refusalOf({ names, exposed }: Access, { method, host = '', origin }: Visit): Refusal | undefined {
  const [, address, plain] = /^(?:\[([\da-f:.]+)\]|([\w.-]+))(?::\d{1,5})?$/.exec(host.toLowerCase()) ?? [];
  const name = address ?? plain ?? '';
  if (!isLoopback(name) && !names.includes(name) && !(exposed && isIP(name)))
    return {
      status: 403,
      message: 'This host name is not allowed. To allow it, start `curfew serve --allow-host NAME`.',
    };
  if (origin !== undefined && origin.replace(/^https?:\/\//, '') !== host.toLowerCase())
    return { status: 403, message: 'Requests from other sites are refused.' };
  if (method !== 'GET' && method !== 'HEAD') return { status: 405, message: 'The dashboard is read-only.' };
  return undefined;
}

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

export const isToken = ({ token }: Access, offered: string | undefined): boolean =>
  offered !== undefined && timingSafeEqual(digest(token), digest(offered));
