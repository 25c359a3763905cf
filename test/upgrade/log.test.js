// The log, export and sink that 0.1.0 wrote.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { upgradedWorld } from './support.js';

const eventLines = (text) => text.split('\n').filter((line) => line.includes('"session":'));

test('the log verifies, and reports its sessions, prompts and findings', () => {
  const world = upgradedWorld();
  expect(world.curfew(['verify'])).toMatchObject({ status: 0, stderr: '' });
  expect(world.curfew(['list']).stdout).toMatch(/second-s.*first-se/s);
  expect(world.curfew(['report', '--session', 'first']).stdout).toContain('Tidy the project and raise the limit.');
  const { stdout } = world.curfew(['report', '--session', 'second']);
  for (const text of ['Write a plan and install jq.', 'cat ~/.ssh/id_rsa', 'credential-store', 'privilege-escalation'])
    expect(stdout).toContain(text);
});

test('the log takes new events, in old and new sessions, and keeps the old ones byte for byte', () => {
  const world = upgradedWorld();
  world.session({ id: 'first-session' }).bash('echo resumed');
  world.session().bash('echo begun');
  expect(world.curfew(['verify'])).toMatchObject({ status: 0, stderr: '' });
  const before = eventLines(world.read('export.jsonl'));
  const now = eventLines(world.curfew(['export']).stdout);
  expect(before.length).toBeGreaterThan(10);
  expect(now.slice(0, before.length)).toEqual(before);
  expect(now.slice(before.length).join('\n')).toMatch(/echo resumed.*echo begun/s);
});

test('the export verifies, unless it is altered', () => {
  const world = upgradedWorld();
  const verify = () => world.curfew(['verify', join(world.home, 'export.jsonl')]).status;
  expect(verify()).toBe(0);
  world.put({ 'export.jsonl': world.read('export.jsonl').replace('rm notes.txt', 'ls notes.txt') });
  expect(verify()).toBe(2);
});

test("the sink's cursor holds, and the sink gets each event once", () => {
  const world = upgradedWorld();
  expect(world.json(['sink', 'status'])).toMatchObject([{ name: 'copy', deliveredThrough: world.captured.events }]);
  world.session().bash('echo begun');
  expect(world.curfew(['sink', 'push']).status).toBe(0);
  expect(world.curfew(['verify', '--against', 'copy']).status).toBe(0);
  const copied = readdirSync(join(world.home, 'audit-copy'))
    .filter((name) => name.endsWith('.jsonl'))
    .flatMap((name) => eventLines(world.read(`audit-copy/${name}`)));
  expect(copied.join('\n')).toContain('echo begun');
  expect(copied.sort()).toEqual(eventLines(world.curfew(['export']).stdout).sort());
});
