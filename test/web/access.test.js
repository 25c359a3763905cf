// What someone who finds the port can and cannot do.
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { accessFor, isToken, refusalOf } from '../../src/reports/web/access.ts';
import { callEvent, makeMachine } from '../support/sinks.js';
import { startServe } from './server.js';

const TOKEN = 'made-up-token-0123456789abcdef';
const ROUTES = ['status', 'overview', 'findings', 'activity', 'sessions', 'events', 'session', 'diffs'].map(
  (name) => `/api/${name}?session=one`,
);

describe('the decision', () => {
  const local = accessFor('127.0.0.1', [], undefined);
  const shared = accessFor('0.0.0.0', ['Curfew.Internal'], TOKEN);
  const statusOf = (access, visit) => refusalOf(access, { method: 'GET', ...visit })?.status ?? 200;

  it.each(['0.0.0.0', '::', '192.0.2.7', 'curfew.internal'])('needs a configured token to bind %s', (host) => {
    expect(() => accessFor(host, [], undefined)).toThrow('set a token in CURFEW_SERVE_TOKEN');
    expect(() => accessFor(host, [], ' ')).toThrow('set a token');
    expect(() => accessFor(host, [], 'short')).toThrow('24 to 512');
    expect(accessFor(host, [], `${TOKEN}\n`)).toMatchObject({ token: TOKEN, exposed: true });
  });

  it.each([
    ['localhost:7411', 200, 200],
    ['LOCALHOST', 200, 200],
    ['[::1]:9000', 200, 200],
    ['192.0.2.7:7411', 403, 200],
    ['curfew.internal', 403, 200],
    ['rebound.example:7411', 403, 403],
    ['127.0.0.1.rebound.example', 403, 403],
    ['localhost@rebound.example', 403, 403],
    [undefined, 403, 403],
  ])('answers Host %s with %i on loopback and %i beyond', (host, onLoopback, beyond) => {
    expect([statusOf(local, { host }), statusOf(shared, { host })]).toEqual([onLoopback, beyond]);
  });

  it.each([
    ['http://localhost:7411', 200],
    ['http://localhost:3000', 403],
    ['https://other.example', 403],
    ['null', 403],
  ])('answers Origin %s with %i', (origin, status) => {
    expect(statusOf(local, { host: 'localhost:7411', origin })).toBe(status);
  });

  it('makes a new token each time, and takes no part of one', () => {
    expect(accessFor('127.0.0.1', [], undefined).token).not.toBe(local.token);
    const offers = [local.token, local.token.slice(0, -1), `${local.token}x`, '', undefined];
    expect(offers.map((offer) => isToken(local, offer))).toEqual([true, false, false, false, false]);
  });
});

describe('the server', () => {
  let machine, server, bearer;
  beforeAll(async () => {
    machine = makeMachine();
    machine.record([callEvent('echo logged-words')]);
    server = await startServe(machine);
    bearer = { Authorization: `Bearer ${server.token}` };
  });
  afterAll(async () => {
    await server.stop();
    machine.remove();
  });

  /** `fetch` would not let a test choose the Host, and would tidy the path. */
  async function visit(path, headers, method = 'GET') {
    const [response] = await once(request(server.origin, { path, headers, method, agent: false }).end(), 'response');
    return { status: response.statusCode, headers: response.headers, body: (await response.toArray()).join('') };
  }

  it('prints a link to loopback with a long token', () => {
    expect(server.link).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=[\w-]{32}$/);
  });

  it.each(ROUTES)('answers %s only with the token, from its own page', async (path) => {
    const statuses = [
      await visit(path, bearer),
      await visit(path),
      await visit(path, { Authorization: `Bearer ${TOKEN}` }),
      await visit(`${path}&token=${server.token}`),
      await visit(path, { ...bearer, Host: 'rebound.example' }),
      await visit(path, { ...bearer, Origin: 'http://127.0.0.1:1' }),
    ].map(({ status }) => status);
    expect(statuses).toEqual([200, 401, 401, 401, 403, 403]);
  });

  it('gives away nothing with the page and its assets, and serves no other file', async () => {
    for (const path of ['/', `/?token=${server.token}`, '/app.js', '/app.css']) {
      const { body, headers } = await visit(path);
      expect(body).not.toContain('logged-words');
      expect(body).not.toContain(server.token);
      expect(headers['set-cookie']).toBeUndefined();
    }
    expect((await visit('/')).status).toBe(401);
    for (const path of ['/../package.json', '/%2e%2e/cli.js', '/api/../../curfew.cjs'])
      expect((await visit(path, bearer)).status).toBeOneOf([400, 404]);
  });

  it('sends a strict policy with every answer, refusals and errors included', async () => {
    for (const [path, given] of [
      ['/'],
      ['/app.js'],
      [ROUTES[0]],
      ['/api/session', bearer],
      ['/', { Host: 'a.example' }],
    ]) {
      const { headers } = await visit(path, given);
      expect(headers['content-security-policy']).toMatch(/default-src 'none'.*script-src 'self';/);
      expect(headers['content-security-policy']).not.toMatch(/unsafe|\*|https?:/);
      expect(headers).toMatchObject({
        'x-content-type-options': 'nosniff',
        'x-frame-options': 'DENY',
        'referrer-policy': 'no-referrer',
        'cache-control': 'no-store',
      });
      expect(headers['access-control-allow-origin']).toBeUndefined();
    }
  });

  it('is read-only', async () => {
    // SQLite's readers keep these two files of their own.
    const files = () =>
      readdirSync(machine.stateDir, { recursive: true }).filter((name) => !/-(?:shm|wal)$/.test(name));
    const state = () => [
      files(),
      ...['audit.db', 'audit.chain.head'].map((name) => readFileSync(join(machine.stateDir, name), 'hex')),
    ];
    const before = state();
    for (const path of ROUTES) {
      await visit(path, bearer);
      for (const method of ['POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS'])
        expect(await visit(path, bearer, method)).toMatchObject({ status: 405, headers: { allow: 'GET, HEAD' } });
    }
    expect(state()).toEqual(before);
  });

  it('names what is wrong with a link', async () => {
    await expect(server.api('events', { before: '1 OR 1' })).rejects.toThrow(
      '400 In this link, "before" must be a whole number.',
    );
    await expect(server.api('activity', { range: '1y' })).rejects.toThrow('must be one of 24h, 7d, 30d, 90d');
    await expect(server.api('events', { q: 'x'.repeat(5000) })).rejects.toThrow('"q" is too long');
    await expect(server.api('session', { session: 'none' })).rejects.toThrow('404 There is no such session');
  });

  it('takes any text in a filter as text', () => {
    const text = fc.string({ unit: fc.constantFrom(...`"'*%_\\()[]^:;- aß😀`, 'OR', 'NEAR', 'echo') });
    const filter = fc.record({ q: text, rule: text, session: text }, { requiredKeys: [] });
    const isAnswered = async (params) => Array.isArray((await server.api('events', params)).rows);
    return fc.assert(fc.asyncProperty(filter, isAnswered), { seed: 1 });
  });

  it('does not print a configured token, and stops cleanly', async () => {
    const other = await startServe(machine, [], { CURFEW_SERVE_TOKEN: TOKEN });
    const { team } = await other.api('status');
    expect([team, other.link, await other.stop()]).toEqual([false, `${other.origin}/`, 0]);
  });

  it('says when the port is taken', async () => {
    await expect(startServe(machine, ['--port', new URL(server.origin).port])).rejects.toThrow('is in use');
  });
});
