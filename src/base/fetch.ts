// Curfew's own requests. Node's `fetch` knows of no proxy.
import type { Dispatcher, RequestInit, Response } from 'undici';
import type { Environment } from './environment.js';
import { bareHost, portOf, proxyAuthorization, proxyFor } from './proxy.js';

/** By the proxy's address, so that its connections are used again. */
const dispatchers = new Map<string, Dispatcher>();

/** Follows no redirect. */
export async function fetchFrom(url: URL, init: RequestInit, env: Environment): Promise<Response> {
  const { fetch, ProxyAgent } = await import('undici');
  const proxy = proxyFor(bareHost(url), portOf(url), url.protocol === 'http:' ? 'http' : 'https', env);
  if (proxy && !dispatchers.has(proxy.href))
    dispatchers.set(proxy.href, new ProxyAgent({ uri: proxy.origin, token: proxyAuthorization(proxy) }));
  return fetch(url, { ...init, redirect: 'manual', dispatcher: proxy && dispatchers.get(proxy.href) });
}
