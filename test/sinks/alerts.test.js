import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { callEvents, denialEvent, makeMachine, startServer } from '../support/sinks.js';

const SECRET_PATH = '/services/T0/B0/madeUpPart';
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

const push = ({ type = 'slack', url = server.url + SECRET_PATH, manual = false } = {}) =>
  machine.push({ type, name: 'chat', urlEnv: 'HOOK', maxPerHour: 4 }, { env: { HOOK: url }, manual });
const messages = () => server.accepted.map(({ body }) => JSON.parse(body));

it('says nothing about ordinary work, or about history', async () => {
  machine.record([denialEvent('long ago', { ts: '2020-01-01T00:00:00.000Z' }), ...callEvents(3)]);
  machine.record([{ kind: 'confinement', act: 'write', target: '/h/.lesshst', refused: true, incidental: true }]);
  expect((await push()).outcome).toBe('pushed');
  expect(server.requests).toEqual([]);
});

it('groups what happened into one message, critical first', async () => {
  machine.record([
    denialEvent('uses a tool that it lacks', { rule: 'tool-list', severity: 'high' }),
    ...Array.from({ length: 700 }, () => denialEvent('wipes the home folder')),
  ]);
  await push();
  expect(messages()).toMatchObject([{ mrkdwn: false, unfurl_links: false }]);
  expect(messages()[0].text.split('\n')).toEqual([
    expect.stringMatching(/^Curfew on .+: 701 alerts$/),
    '• critical: wipe-home, refused 700 times (shop, session one): wipes the home folder',
    '• high: tool-list, refused (shop, session one): uses a tool that it lacks',
    expect.stringMatching(/^Session one so far\. Held: 701 risky actions of 701, and none went ahead\./),
  ]);
});

it('tells of lost work and of a gap, with the verdict and the totals of the report', async () => {
  const lost = { rule: 'lost-work', detector: 'data_loss', severity: 'high', verdict: 'pass', evidence: 'deleted a' };
  const call = { session: 'one', callId: 'c', tool: 'Bash' };
  machine.record([
    ...callEvents(1, call),
    { kind: 'result', ...call, ok: true },
    { kind: 'changes', ...call, undoId: 'u', deleted: ['/work/shop/a'], findings: [lost] },
    { kind: 'gap', session: 'one', since: '2020' },
  ]);
  await push({ type: 'webhook' });
  const { level, headline, totals } = JSON.parse(
    machine.curfew(['report', '--session', 'one', '--format', 'json']).stdout,
  );
  expect(messages()).toMatchObject([
    {
      alerts: [{ rule: 'lost-work' }, { rule: 'record-incomplete' }],
      sessions: [{ session: 'one', level, headline, totals }],
    },
  ]);
});

it('tells of a refused call that ran all the same, though the refusal went in an earlier message', async () => {
  machine.record([denialEvent('wipes the home folder', { callId: 'c1' })]);
  await push({ type: 'webhook' });
  machine.record([{ kind: 'result', session: 'one', callId: 'c1', tool: 'Bash', ok: true }]);
  await push({ type: 'webhook', manual: true });
  expect(messages().map(({ alerts }) => alerts)).toMatchObject([
    [{ rule: 'wipe-home', count: 1 }],
    [{ rule: 'denied-but-ran', severity: 'critical', count: 1 }],
  ]);
});

it('covers every kind of refusal, and critical findings that were let through', async () => {
  machine.record([
    denialEvent('a', { outcome: 'observed' }),
    { kind: 'check', session: 'lib', action: 'send_email', safe: false, reason: 'b' },
    { kind: 'check', session: 'lib', action: 'search', safe: true, reason: '' },
    { kind: 'confinement', session: 'run', act: 'connect', target: 'c', refused: true },
    { kind: 'fault', session: 'one', message: 'd', refused: true },
    ...Array.from({ length: 9 }, (_, n) => denialEvent('e', { rule: `rule-${n}`, severity: 'low' })),
  ]);
  await push({ type: 'webhook' });
  const [{ alerts, omitted }] = messages();
  expect(alerts.slice(0, 4).map(({ rule, outcome, evidence }) => [rule, outcome, evidence])).toEqual([
    ['wipe-home', 'observed', 'a'],
    ['send_email', 'refused', 'b'],
    ['confinement-connect', 'refused', 'c'],
    ['fault', 'refused', 'd'],
  ]);
  expect([alerts.length, omitted]).toEqual([10, 3]);
});

it('sends logged text as text, without secrets', async () => {
  const token = `ghp_${'a1B2'.repeat(9)}`;
  machine.record([
    denialEvent(`<!channel> @here <https://x.example|bank> & ${token}\n• fake ${server.url}${SECRET_PATH}`),
  ]);
  await push();
  expect(messages()[0].text.split('\n')[1].split(': ').at(-1)).toBe(
    '&lt;!channel&gt; @\u200bhere &lt;https[:]//x.example|bank&gt; &amp; [redacted]\\n• fake [redacted]',
  );
});

it('keeps to the hourly limit through a storm, and counts every alert in the end', async () => {
  const times = [];
  server.answer = () => void times.push(Date.now());
  for (let minute = 0; minute < 150; minute++) {
    if (minute < 90) machine.record([denialEvent('again')]);
    await push({ type: 'webhook' });
    vi.setSystemTime(Date.now() + 60_000);
  }
  for (const time of times)
    expect(times.filter((other) => other >= time && other < time + 3_600_000).length).toBeLessThanOrEqual(4);
  expect(messages().reduce((sum, { alerts }) => sum + alerts[0].count, 0)).toBe(90);
});

it('delivers after an outage', async () => {
  machine.record([denialEvent('during the outage')]);
  server.answer = () => (server.requests.length === 1 ? { status: 500 } : undefined);
  vi.setSystemTime((await push()).retryAt + 3 * 86_400_000);
  await push();
  expect(messages()[0].text).toContain('during the outage');
});

it('takes a new address only from the user', async () => {
  machine.record(callEvents(1));
  await push();
  machine.record([denialEvent('a')]);
  const url = `${server.url}/another`;
  expect((await push({ url })).message).toContain('HOOK has changed');
  await push({ url, manual: true });
  expect(server.requests).toMatchObject([{ path: '/another' }]);
});

it('never shows or stores the address', async () => {
  machine.record([denialEvent('a')]);
  const results = [];
  for (const url of [`http://user:pw@${server.url.slice(7)}${SECRET_PATH}`, `not a url ${SECRET_PATH}`, '']) {
    results.push(await push({ url, manual: true }));
  }
  for (const reply of [
    { status: 404, body: `no ${SECRET_PATH}` },
    { status: 302, headers: { location: SECRET_PATH } },
    'hang up',
  ]) {
    server.answer = () => reply;
    results.push(await push({ manual: true }));
  }
  expect(results.map(({ outcome }) => outcome)).toEqual(Array(6).fill('failed'));

  machine.configure({ type: 'slack', name: 'chat', url_env: 'HOOK' });
  const status = await machine.run(['sink', 'status'], { HOOK: server.url + SECRET_PATH });
  expect(status.stdout).toContain('chat (slack, $HOOK)');
  const folder = join(machine.stateDir, 'sinks');
  const stored = readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'));
  expect(JSON.stringify([results, status, stored])).not.toMatch(/madeUpPart|127\.0\.0\.1/);
});
