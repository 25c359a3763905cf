// Diffs from real checkpoints, which the hook took while commands really ran on made-up files.
import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { makeWorld } from '../support/world.js';
import { agentIn } from '../undo/agent.js';
import { startServe } from './server.js';

/** Nothing marks it as a secret but the file that it is in. */
const PLAIN = 'pelican-harbour-lantern';
const KEY_LINES = Array.from({ length: 12 }, (_, n) => `MadeUpKeyLine${n}`.padEnd(64, 'A'));
const pem = (lines) => ['-----BEGIN PRIVATE KEY-----', ...lines, '-----END PRIVATE KEY-----', ''].join('\n');

let world, agent, server;
beforeAll(async () => {
  world = makeWorld({
    'elsewhere.txt': PLAIN,
    'project/.env': `REGION=${PLAIN}\n`,
    'project/payroll.csv': PLAIN,
    'project/vault/.env': `REGION=${PLAIN}\n`,
    'project/fixture.txt': pem(KEY_LINES),
    'project/image.bin': '\0\x01',
    'project/large.txt': 'line\n'.repeat(120_000),
    ...Object.fromEntries(
      ['notes', 'gone', 'copy', 'moved', 'chained', 'linked'].map((name) => [`project/${name}.txt`, 'one\ntwo\n']),
    ),
  });
  world.git('init');
  agent = agentIn(world);
  server = await startServe(world);
});
afterAll(async () => {
  await server.stop();
  world.remove();
});

async function diffsOf(name, more) {
  const [{ id }] = (await server.api('sessions')).rows;
  const { diffs } = await server.api('diffs', { session: id, path: join(world.project, name), ...more });
  expect(JSON.stringify(diffs)).not.toContain(PLAIN);
  return diffs.map(({ note, hunks }) => note ?? hunks.flatMap(({ lines }) => lines));
}

it('shows what the session or one call changed, and not what the user did later', async () => {
  agent.write('notes.txt', 'one\n2\n');
  agent.write('notes.txt', 'one\n2\nthree\n');
  agent.run('rm gone.txt');
  world.put({ 'project/notes.txt': 'mine\none\n2\nthree\n' });
  expect(await diffsOf('notes.txt')).toEqual([[' one', '-two', '+2', '+three']]);
  const call = agent.events('changes')[1].undoId;
  expect(await diffsOf('notes.txt', { call })).toEqual([[' one', ' 2', '+three']]);
  expect(await diffsOf('notes.txt', { call: 'none' })).toEqual([]);
  expect(await diffsOf('gone.txt')).toEqual([['-one', '-two']]);
});

it('shows new files, appends, and what a program changed without naming it', async () => {
  agent.write('new.txt', 'a\n');
  agent.run('echo b >> new.txt; split new.txt');
  expect([await diffsOf('new.txt'), await diffsOf('xaa')]).toEqual(Array(2).fill([['+a', '+b']]));
});

it.each([
  ['.env', 'echo OTHER=1 > .env'],
  ['copy.txt', 'cp vault/.env copy.txt'],
  ['chained.txt', 'cat copy.txt > chained.txt'],
  ['moved.txt', 'mv vault/.env moved.txt'],
])('never shows %s after `%s`', async (name, command) => {
  agent.run(command);
  expect(await diffsOf(name)).toEqual([expect.stringContaining('may hold secrets')]);
});

it('never shows a file that the policy has since marked, or may have', async () => {
  agent.run('echo none > payroll.csv');
  for (const key of ['sensitive_pathz', 'sensitive_paths']) {
    world.put({ '.curfew/policy.yaml': `filesystem: { ${key}: ["**/payroll.csv"] }` });
    expect(await diffsOf('payroll.csv')).toEqual([expect.stringContaining('may hold secrets')]);
  }
});

it('redacts a key whose first line lies outside the changed part', async () => {
  agent.write('fixture.txt', pem(KEY_LINES.with(6, 'MadeUpKeyLineChanged'.padEnd(64, 'B'))));
  const diffs = await diffsOf('fixture.txt');
  expect(diffs).toHaveLength(1);
  expect(JSON.stringify(diffs)).not.toContain('MadeUpKeyLine');
});

it('follows no link that took the place of a file', async () => {
  agent.write('linked.txt', 'other\n');
  rmSync(join(world.project, 'linked.txt'));
  symlinkSync(join(world.home, 'elsewhere.txt'), join(world.project, 'linked.txt'));
  expect(await diffsOf('linked.txt')).toEqual([['-one', '-two', '+other']]);
});

it('says why it shows no binary or large file', async () => {
  agent.run('echo text > image.bin; echo small > large.txt');
  expect(await diffsOf('image.bin')).toEqual(['It is not text.']);
  expect(await diffsOf('large.txt')).toEqual([expect.stringContaining('too large')]);
});

it('opens no file that the session did not change, and keeps secrets out of a whole folder', async () => {
  expect(await diffsOf('../elsewhere.txt')).toEqual([]);
  expect((await diffsOf('..')).length).toBeGreaterThan(10);
});
