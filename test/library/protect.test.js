import { execFileSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { Guard } from '../../src/index.ts';
import { workbench } from '../undo/support.js';

afterEach(() => vi.unstubAllEnvs());

function guarded(options) {
  const bench = workbench(options);
  const { world } = bench;
  for (const [name, value] of Object.entries(world.env)) vi.stubEnv(name, value);
  const guard = new Guard({ cwd: world.project });
  const shell = (command, more) =>
    guard.protect(command, () => execFileSync('sh', ['-c', command], { cwd: world.project, encoding: 'utf8' }), more);
  return { ...bench, guard, shell, at: (name) => join(world.project, name) };
}

test('a call that passes runs, and can be read and undone', async () => {
  const { shell, curfew, undo, state } = guarded();
  const before = state();
  expect(await shell('echo new > made.txt; echo done')).toMatchObject({ ran: true, safe: true, result: 'done\n' });
  expect(curfew('diff').stdout).toContain('+new');
  expect(undo('--session').status).toBe(0);
  expect(state()).toEqual(before);
});

test("what the agent made is its own to delete, and the user's is asked about", async () => {
  const { shell, text } = guarded();
  await shell('echo new > made.txt');
  expect(await shell('rm made.txt')).toMatchObject({ ran: true, verdict: 'pass' });
  for (const onAsk of [undefined, () => false, async () => 'yes'])
    expect(await shell('rm -r notes', { onAsk })).toMatchObject({ ran: false, verdict: 'ask' });
  expect(text('notes/ideas.md')).toBe('mine\n');
});

test('what the user writes while they are asked comes back', async () => {
  const { shell, put, undo, text } = guarded();
  const onAsk = ({ reason }) => {
    put({ 'notes/ideas.md': 'meanwhile\n' });
    return reason.includes('notes');
  };
  const { undoId, warning } = await shell('rm -r notes', { onAsk });
  expect([text('notes/ideas.md'), warning]).toEqual([undefined, undefined]);
  undo(undoId);
  expect(text('notes/ideas.md')).toBe('meanwhile\n');
});

test('a refused call is neither asked about nor run, unless the policy only observes', async () => {
  const [run, onAsk] = [vi.fn(), vi.fn(() => true)];
  expect(await guarded().guard.protect('rm -rf ~', run, { onAsk })).toMatchObject({ ran: false, verdict: 'deny' });
  expect([run.mock.calls, onAsk.mock.calls]).toEqual([[], []]);
  const { guard } = guarded({ policy: 'mode: observe' });
  expect(await guard.protect('rm -rf ~', run)).toMatchObject({ ran: true, verdict: 'deny' });
});

test('a loss that nothing predicted is told and reported', async () => {
  const { guard, at, curfew } = guarded();
  const { warning } = await guard.protect({ tool: 'mcp__x__tidy', input: {} }, () => rmSync(at('notes/ideas.md')));
  expect(warning).toMatch(/only copy.*ideas.md.*curfew undo \w{8}/);
  expect(JSON.parse(curfew('report', '--format', 'json').stdout).level).toBe('attention');
});

test('a call that throws is recorded too', async () => {
  const { guard, at, undo, text } = guarded();
  const failing = () => {
    writeFileSync(at('app.txt'), 'half');
    throw new Error('it broke');
  };
  await expect(guard.protect('mystery', failing)).rejects.toThrow('it broke');
  undo('--session');
  expect(text('app.txt')).toBe('saved\n');
});

test.each([
  [['ls', 'not a function'], /run: must be a function/],
  [['ls', () => {}, () => true], /options: must be an object/],
  [['ls', () => {}, { ask: () => true }], /ask/],
])('wrong arguments are named: %j', async (args, message) => {
  await expect(guarded().guard.protect(...args)).rejects.toThrow(message);
});

test("a database that an earlier call made is the agent's own to drop", async () => {
  const { guard } = guarded();
  const pretend = () => 'ok';
  await guard.protect('createdb sketches', pretend);
  expect(await guard.protect('dropdb sketches', pretend)).toMatchObject({ ran: true });
  expect(await guard.protect('dropdb shop', pretend)).toMatchObject({ ran: false, verdict: 'ask' });
});

test("a secret of the project's is kept out of the record, with no name beside it", async () => {
  const { guard, at, put, curfew } = guarded();
  const secret = 'quiet-harbour-7391-lantern';
  put({ '.env': `DB_PASSWORD=${secret}\n` });
  guard.judge(`mystery login ${secret}`);
  await guard.protect(`mystery login ${secret}`, () => writeFileSync(at('app.txt'), 'changed'));
  const shown = curfew('export').stdout + curfew('undo', '--list').stdout;
  expect(shown).toContain('mystery login');
  expect(shown).not.toContain(secret);
});
