import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { Database } from '../../src/base/sqlite.ts';
import { findEvents, verdictsOverTime } from '../../src/state/log/read/queries.ts';
import { verifyStore } from '../../src/state/log/verify/verify.ts';
import { LogWriter } from '../../src/state/log/write/writer.ts';
import { event, finding, prompt, shell } from '../support/events.js';
import { scratchLog } from './scratch.js';

const texts = (log) => log.events().map(({ text, kind }) => text ?? kind);
const check = (action, safe, more) => event('check', { action, safe, reason: safe ? '' : 'No', ...more });

test('an id is stored once, and order ignores the clock', () => {
  const log = scratchLog();
  const [a, b] = [
    prompt('a', { id: 'a', ts: '2030-01-01T00:00:00.000Z' }),
    prompt('b', { id: 'b', session: 's2', ts: '1999-01-01T00:00:00.000Z' }),
  ];
  expect([log.append(a), log.append(b, a, b)]).toEqual([[1], [2, 1, 2]]);
  expect(texts(log)).toEqual(['a', 'b']);
  expect(log.read((reader) => reader.session().id)).toBe('s2');
});

test('callers cannot write the chain or its own events', () => {
  const log = scratchLog(prompt('a', { seq: 9, prev: 'x', hash: 'y' }));
  expect(() => log.append(event('prune', { through: 1 }))).toThrow(/only the log itself/);
  expect([log.problems(), log.events()[0].seq]).toEqual(['', 1]);
});

test('files are private, and hold neither secrets nor a plain hash of them', () => {
  const secret = shell('deploy --token hunter2Hunter', {
    findings: [finding({ evidence: 'sends PASSWORD=hunter2Hunter' })],
  });
  const log = scratchLog();
  const writer = new LogWriter(log.path);
  writer.append([secret, prompt('use https://a:hunter2Hunter@example.com')]);
  expect(statSync(log.state).mode & 0o777).toBe(0o700);
  for (const path of readdirSync(log.state).map((name) => join(log.state, name))) {
    expect(statSync(path).mode & 0o777, path).toBe(0o600);
    expect(execFileSync('cat', [path], { encoding: 'latin1' })).not.toMatch(
      new RegExp(`hunter2|${secret.fingerprint.slice(0, 32)}`),
    );
  }
  expect(writer.isFingerprintOf(log.events()[0].fingerprint, secret.fingerprint)).toBe(true);
  writer.close();
});

test('events wait while the database is locked, and forged ones are not let in', () => {
  const log = scratchLog(prompt('a'));
  const holder = new Database(log.path);
  holder.exec('BEGIN IMMEDIATE');
  expect(log.record(prompt('b'))).toMatch(/locked.*are kept/);
  holder.close();
  writeFileSync(join(log.state, 'audit.pending/9.v1'), '0'.repeat(64) + JSON.stringify([prompt('forged')]));
  expect(log.record(prompt('c'))).toBeUndefined();
  log.append(prompt('d'));
  expect([texts(log), log.problems()]).toEqual([['a', 'b', 'gap', 'c', 'd'], '']);
}, 20_000);

test('a gap is recorded once the state folder is usable again', () => {
  const log = scratchLog(prompt('a'));
  renameSync(log.state, `${log.state}.away`);
  writeFileSync(log.state, '');
  expect(log.record(prompt('lost', { session: 'other' }))).toMatch(/gap will be recorded/);
  rmSync(log.state);
  renameSync(`${log.state}.away`, log.state);
  log.append(prompt('b'));
  log.append(prompt('c'));
  expect([texts(log), log.events()[1].session]).toEqual([['a', 'gap', 'b', 'c'], 'other']);
  expect(verifyStore(log.path)).toMatchObject({
    problems: [],
    notes: expect.arrayContaining([expect.stringContaining('lost')]),
  });
});

test('a closed log is whole in its one file, and holds no lock', () => {
  const log = scratchLog(prompt('a'));
  log.problems();
  log.append(prompt('b'));
  expect(statSync(`${log.path}-wal`, { throwIfNoEntry: false })?.size ?? 0).toBe(0);
});

test("another program's database is left alone", () => {
  const log = scratchLog();
  mkdirSync(log.state);
  log.sql('CREATE TABLE mine (a)');
  expect(() => log.append(prompt('a'))).toThrow(/not a Curfew log/);
});

test('a resident writer moves the head by itself, and notices a deleted database', async () => {
  const log = scratchLog();
  const writer = new LogWriter(log.path, { resident: true });
  writer.append([prompt('a')]);
  await expect.poll(() => JSON.parse(readFileSync(log.head)).seq).toBe(1);
  rmSync(log.path);
  writer.append([prompt('b')]);
  writer.close();
  expect(texts(log)).toEqual(['break', 'b']);
});

test('16 writers, from no log at all and killed at random, lose no acknowledged event', async () => {
  const log = scratchLog();
  const root = resolve(import.meta.dirname, '../..');
  const program = join(log.world.temp, 'writer.cjs');
  const contents = `
    import { writeSync } from 'node:fs';
    import { LogWriter } from './src/state/log/write/writer.ts';
    for (let n = 0; n < 40; n++) {
      const [id, log] = [process.pid + '-' + n, new LogWriter(process.argv[2])];
      const problem = log.record([{ kind: 'prompt', id, session: 's' + (process.pid % 4), text: id }]);
      log.close();
      if (!problem?.includes('gap')) writeSync(1, id + '\\n');
    }`;
  const define = { 'import.meta.url': JSON.stringify(join(root, 'package.json')) };
  buildSync({ stdin: { contents, resolveDir: root }, outfile: program, bundle: true, platform: 'node', define });

  const acknowledged = [];
  const writers = Array.from({ length: 16 }, (_, n) => {
    const child = spawn(process.execPath, [program, log.path], {
      env: log.world.env,
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    let count = 0;
    child.stdout.on('data', (data) => {
      const ids = String(data).trim().split('\n');
      acknowledged.push(...ids);
      count += ids.length;
      if (n % 2 && count > 20 + n) child.kill('SIGKILL');
    });
    return once(child, 'close');
  });
  const seenMeanwhile = new Set();
  const watching = setInterval(() => seenMeanwhile.add(log.problems()), 25);
  await Promise.all(writers);
  clearInterval(watching);

  log.append();
  expect(acknowledged.length).toBeGreaterThan(500);
  expect(texts(log)).toEqual(expect.arrayContaining(acknowledged));
  expect([...seenMeanwhile.add(log.problems())]).toEqual(['']);
}, 120_000);

test.skipIf(spawnSync('sqlite3', ['-version']).error)(
  'the sqlite3 shell reads checks and hook decisions from audit_log',
  () => {
    const log = scratchLog(
      check('send_email', false, { metadata: { to: 1 } }),
      prompt('a'),
      shell('ls'),
      shell('cat k', { findings: [finding()] }),
    );
    const rows = JSON.parse(
      execFileSync('sqlite3', ['-json', log.path, 'SELECT id, ts, action, safe, reason, metadata FROM audit_log']),
    );
    expect(rows.map(({ id, action, safe, reason }) => [id, action, safe, reason])).toEqual([
      [1, 'send_email', 0, 'No'],
      [3, 'Bash', 1, ''],
      [4, 'Bash', 0, 'This call reads a private key'],
    ]);
    expect(rows.map(({ metadata }) => JSON.parse(metadata))).toMatchObject([
      { to: 1 },
      { input: { command: 'ls' } },
      { rule: 'credential-store' },
    ]);
    expect(rows[0].ts).toBe(new Date(rows[0].ts).toISOString());
    expect(
      log.read((reader) => [reader.blockedCount(), reader.blockedCount('Bash'), reader.recentChecks(1)[0].id]),
    ).toEqual([2, 1, 4]);
  },
);

test('searches, filters and tallies span indexed and recent events', () => {
  const ts = '2030-01-02T03:00:00.000Z';
  const log = scratchLog(
    ...Array.from({ length: 150 }, (_, n) =>
      n % 70 ? shell(`echo ${n}`, { ts }) : shell('cat Needle.pem', { ts, findings: [finding()] }),
    ),
  );
  const found = (filter) => log.read((reader) => findEvents(reader, { limit: 10, ...filter }).map(({ seq }) => seq));
  for (const filter of [
    { text: 'need "PEM' },
    { verdict: 'deny' },
    { rule: 'credential-store' },
    { severity: 'critical', session: 's1', text: 'cat' },
  ]) {
    expect(found(filter)).toEqual([141, 71, 1]);
  }
  expect(found({ text: 'needle', before: 141, limit: 1 })).toEqual([71]);
  expect(log.read((reader) => verdictsOverTime(reader, '2030', 'day'))).toEqual([
    { period: '2030-01-02', verdict: 'deny', count: 3 },
    { period: '2030-01-02', verdict: 'pass', count: 147 },
  ]);
});
