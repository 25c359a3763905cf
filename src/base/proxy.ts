// The proxy that the user's environment names, read as curl reads it.
import { isInNetwork, isThisMachine } from './addresses.js';
import type { Environment } from './environment.js';
import { attempt } from './errors.js';

const inBothCases = (...names: string[]): string[] => names.flatMap((name) => [name, name.toUpperCase()]);

export const PROXY_ADDRESS_VARIABLES = inBothCases('https_proxy', 'http_proxy', 'all_proxy');
export const PROXY_VARIABLES = [...PROXY_ADDRESS_VARIABLES, ...inBothCases('no_proxy')];

const setting = (name: string, env: Environment): string => (env[name] || env[name.toUpperCase()] || '').trim();

export const bareHost = ({ hostname }: URL): string => hostname.replace(/^\[|\]$/g, '');

export const portOf = ({ port, protocol }: URL): number => Number(port) || (protocol === 'http:' ? 80 : 443);

/** Undefined unless it is an HTTP or HTTPS proxy. */
export function parseProxy(text = ''): URL | undefined {
  const url = attempt(() => new URL(text.includes('://') ? text : `http://${text}`));
  return url && /^https?:$/.test(url.protocol) ? url : undefined;
}

function isExempt(host: string, port: number, env: Environment): boolean {
  return setting('no_proxy', env)
    .toLowerCase()
    .split(/[\s,]+/)
    .some((entry) => {
      if (entry.includes('/')) return attempt(() => isInNetwork(host, entry));
      const [, name = entry, only] = /^\[?([^:]+|.+(?=\]))\]?(?::(\d+))?$/.exec(entry) ?? [];
      const domain = name.replace(/^\*?\./, '');
      const covers = entry === '*' || (domain !== '' && `.${host.toLowerCase()}`.endsWith(`.${domain}`));
      return covers && (!only || Number(only) === port);
    });
}

/** Undefined where the way is direct. Throws rather than go round a proxy that it cannot use. */
export function proxyFor(host: string, port: number, scheme: 'http' | 'https', env: Environment): URL | undefined {
  const named = setting(`${scheme}_proxy`, env);
  const proxy = parseProxy(named || setting('all_proxy', env));
  if (!(named || proxy) || isThisMachine(host) || isExempt(host, port, env)) return undefined;
  if (!proxy) throw new Error(`${scheme.toUpperCase()}_PROXY is not the address of an HTTP or HTTPS proxy`);
  return proxy;
}

/** The value of `Proxy-Authorization`, if the address holds a login. */
export function proxyAuthorization({ username, password }: URL): string | undefined {
  const login = [username, password].map((part) => attempt(() => decodeURIComponent(part)) ?? part).join(':');
  return login === ':' ? undefined : `Basic ${Buffer.from(login).toString('base64')}`;
}
