import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { checkedUrl } from '../../src/reports/sinks/post.ts';
import { pushPending } from '../../src/reports/sinks/push.ts';
import { deliveredThrough } from '../../src/reports/sinks/status.ts';
import { callEvent, callEvents, denialEvent, makeMachine, startServer } from '../support/sinks.js';

let machine, server;
beforeEach(async () => {
  machine = makeMachine();
  server = await startServer();
  vi.useFakeTimers({ toFake: ['Date'] });
});
afterEach(() => {
  vi.useRealTimers();
  server.close();
  machine.remove();
});

it('allows clear text only on loopback', () => {
  for (const address of ['https://logs.example', 'http://localhost:1', 'http://127.1:1', 'http://[::1]:1']) {
    expect(checkedUrl(address, 'url')).toBeInstanceOf(URL);
  }
  for (const address of [
    'http://logs.example',
    'http://127.0.0.1.example',
    'http://localhost@x.example',
    'ftp://localhost',
    '?',
  ]) {
    expect(() => checkedUrl(address, 'url')).toThrow('must start with https://');
  }
});

describe('the HTTP sink', () => {
  const sink = () => ({ type: 'http', name: 'web', url: `${server.url}/in`, tokenEnv: 'TOKEN' });
  const received = () => server.accepted.flatMap(({ body }) => body.trimEnd().split('\n'));
  const automatic = () => machine.push(sink(), { manual: false });

  it('posts NDJSON in batches, with the token', async () => {
    machine.record(callEvents(1200));
    expect(await machine.push(sink(), { env: { TOKEN: 'made-up\n' } })).toMatchObject({
      outcome: 'pushed',
      sent: 1200,
    });
    expect(received()).toEqual(machine.lines());
    const headers = { authorization: 'Bearer made-up', 'content-type': 'application/x-ndjson' };
    expect(server.requests).toMatchObject(Array(3).fill({ path: '/in', headers }));
  });

  it.each([{ status: 500 }, { status: 401 }, 'hang up'])('resumes after %j', async (failure) => {
    machine.record(callEvents(700));
    server.answer = () => (server.requests.length === 2 ? failure : undefined);
    expect(await machine.push(sink())).toMatchObject({ outcome: 'failed', sent: 500 });
    expect(await machine.push(sink())).toMatchObject({ outcome: 'pushed', sent: 200, message: undefined });
    expect(received()).toEqual(machine.lines());
  });

  it('backs off for longer each time, up to five minutes', async () => {
    machine.record(callEvents(1));
    server.answer = () => ({ status: 503 });
    const waits = [];
    for (let attempt = 1; attempt <= 12; attempt++) {
      const { retryAt } = await automatic();
      expect(await automatic()).toMatchObject({ outcome: 'waiting', retryAt });
      expect(server.requests).toHaveLength(attempt);
      waits.push(retryAt - Date.now());
      vi.setSystemTime(retryAt);
    }
    expect(waits.slice(0, 10)).toEqual(waits.slice(0, 10).toSorted((a, b) => a - b));
    expect(waits.at(-1)).toBeGreaterThan(200_000);
    expect(waits.at(-1)).toBeLessThanOrEqual(300_000);
  });

  it('follows no redirect', async () => {
    machine.record(callEvents(1));
    server.answer = () => ({ status: 307, headers: { location: `${server.url}/elsewhere` } });
    expect((await machine.push(sink())).message).toContain('redirects are not followed');
    expect(server.requests).toHaveLength(1);
  });

  it('halves a batch that is too large', async () => {
    machine.record(callEvents(50));
    server.answer = ({ body }) => (body.length > 4000 ? { status: 413 } : undefined);
    await machine.push(sink());
    expect(received()).toEqual(machine.lines());
  });

  it('does not repeat a token that it cannot send', async () => {
    machine.record(callEvents(1));
    const { message } = await machine.push(sink(), { env: { TOKEN: 'made\nup' } });
    expect(message).toBe('TOKEN holds a character that cannot go in an HTTP header');
  });

  it('leaves a slow sink to its pusher, and meanwhile serves the others', async () => {
    machine.record(callEvents(1));
    let release;
    server.answer = () => new Promise((resolve) => (release = resolve));
    const slow = automatic();
    await vi.waitFor(() => expect(server.requests).toHaveLength(1), { timeout: 10_000 });
    machine.record(callEvents(1));
    const sinks = [sink(), { type: 'file', name: 'copy', path: join(machine.root, 'share') }];
    const results = await pushPending({ stateDir: machine.stateDir, sinks, env: {} });
    expect(results.map(({ outcome }) => outcome)).toEqual(['busy', 'pushed']);
    release();
    expect(await slow).toMatchObject({ sent: 1, retryAt: expect.any(Number) });
  });

  it('starts again from a damaged cursor, and refuses a newer one', async () => {
    machine.record(callEvents(2));
    await automatic();
    const folder = join(machine.stateDir, 'sinks');
    const file = join(
      folder,
      readdirSync(folder).find((name) => name.endsWith('.json')),
    );
    writeFileSync(file, '{"v":1,"cur');
    expect(await automatic()).toMatchObject({ sent: 2 });
    writeFileSync(file, '{"v":2}');
    expect((await automatic()).message).toContain('Upgrade Curfew');
  });

  it('notices a rolled-back log, and sends what took the place of the lost events', async () => {
    machine.record(callEvents(1));
    const rollBack = machine.backUp();
    machine.record(callEvents(1));
    await automatic();
    rollBack();
    machine.record([callEvent('rewritten')]);
    expect((await automatic()).surplus).toBe('its event 2 is not the one in the local log');
    expect(received()).toEqual(expect.arrayContaining(machine.lines()));
  });

  it('rides out a short failure on the command line, and reports a long one', async () => {
    machine.configure({ type: 'http', url: `${server.url}/in?key=made-up` });
    machine.record(callEvents(2));
    server.answer = () => (server.requests.length === 1 ? { status: 503 } : undefined);
    expect(await machine.run(['sink', 'push'])).toEqual({ status: 0, stdout: 'http: sent 2 events\n', stderr: '' });
    machine.record(callEvents(1));
    server.answer = () => ({ status: 429, headers: { 'retry-after': '120' } });
    expect(await machine.run(['sink', 'push'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('answered 429'),
    });
    const status = await machine.run(['sink', 'status']);
    expect(status).toMatchObject({ status: 1, stdout: expect.stringContaining('1 event pending') });
    expect(status.stdout).not.toContain('made-up');
  });
});

describe('the OTLP sink', () => {
  const sink = () => ({ type: 'otlp', name: 'otel', url: server.url, headersEnv: 'HEADERS' });
  const automatic = () => machine.push(sink(), { manual: false });
  const pruningLimit = () => deliveredThrough({ stateDir: machine.stateDir, sinks: [sink()], env: {} });

  it('exports log records in the JSON encoding', async () => {
    machine.record([callEvent('ls', { id: 'first', ts: '2024-01-01T00:00:00.123Z' }), denialEvent('wipes home')]);
    await machine.push(sink(), { env: { HEADERS: 'Authorization=Basic%20YQ==, x-team = red' } });
    const [{ path, headers, body }] = server.requests;
    expect(path).toBe('/v1/logs');
    expect(headers).toMatchObject({ 'content-type': 'application/json', authorization: 'Basic YQ==', 'x-team': 'red' });
    const [{ resource, scopeLogs }] = JSON.parse(body).resourceLogs;
    expect(resource.attributes).toContainEqual({ key: 'service.name', value: { stringValue: 'curfew' } });
    const [passed, denied] = scopeLogs[0].logRecords;
    expect(passed).toMatchObject({ timeUnixNano: '1704067200123000000', severityNumber: 9, eventName: 'curfew.call' });
    expect(passed.attributes).toContainEqual({ key: 'log.record.uid', value: { stringValue: 'first' } });
    expect(denied.attributes).toContainEqual({ key: 'curfew.seq', value: { intValue: '2' } });
    expect(denied).toMatchObject({ severityNumber: 17, body: { stringValue: machine.lines()[1] } });
  });

  it.each([429, 502, 503, 504])('retries %i, no sooner than Retry-After', async (status) => {
    machine.record(callEvents(1));
    vi.setSystemTime('2030-01-01T00:00:00Z');
    const retryAfter = status === 429 ? '90' : 'Tue, 01 Jan 2030 00:01:30 GMT';
    server.answer = () =>
      server.requests.length === 1 ? { status, headers: { 'retry-after': retryAfter } } : undefined;
    expect(await automatic()).toMatchObject({ outcome: 'failed', retryAt: Date.now() + 90_000 });
    expect((await machine.push(sink())).outcome).toBe('waiting');
    vi.setSystemTime(Date.now() + 90_000);
    expect(await automatic()).toMatchObject({ outcome: 'pushed', sent: 1 });
  });

  it.each([401, 404, 500])('keeps the events after %i, until the user pushes', async (status) => {
    machine.record(callEvents(1));
    server.answer = () => (server.requests.length === 1 ? { status, body: { message: 'bad key k-123' } } : undefined);
    const { message, retryAt } = await machine.push(sink(), { env: { HEADERS: 'api-key=k-123' } });
    expect([message.endsWith('bad key …'), retryAt]).toEqual([true, undefined]);
    vi.setSystemTime(Date.now() + 86_400_000);
    expect((await automatic()).outcome).toBe('waiting');
    expect(await machine.push(sink())).toMatchObject({ outcome: 'pushed', sent: 1 });
  });

  it.each([
    [{ body: { partialSuccess: { rejectedLogRecords: '2', errorMessage: 'too old' } } }, 2],
    [{ status: 400, body: { message: 'too old' } }, 3],
  ])('does not retry %j, but reports it and keeps the events from pruning', async (reply, events) => {
    machine.record(callEvents(3));
    server.answer = () => (server.requests.length === 1 ? reply : undefined);
    expect((await automatic()).rejected).toMatchObject({ events, reason: expect.stringContaining('too old') });
    await machine.push(sink());
    expect([server.requests.length, await pruningLimit()]).toEqual([1, 0]);
    expect(await machine.push(sink(), { resend: true })).toMatchObject({ sent: 3, rejected: undefined });
    expect(await pruningLimit()).toBe(3);
  });

  it.each([{ partialSuccess: { errorMessage: 'a warning' } }, 'not JSON', 'null'])(
    'takes 200 with %j as success',
    async (body) => {
      machine.record(callEvents(1));
      server.answer = () => ({ body });
      expect(await automatic()).toMatchObject({ outcome: 'pushed', rejected: undefined });
    },
  );
});
