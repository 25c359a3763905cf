// What a newcomer gets wrong first. Each answer names the cause and the next step.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { makeWorld } from '../support/world.js';

const world = makeWorld({
  'pretend.cjs': "Object.defineProperty(process.versions, 'node', { value: process.env.AS });",
});
afterAll(world.remove);

const onNode = (AS, ...args) => world.curfew(args, { env: { AS, NODE_OPTIONS: `-r ${world.home}/pretend.cjs` } });

test.each(['18.20.8', '20.9.0'])('Node %s installs nothing', (version) => {
  const stderr = expect.stringMatching(`needs Node.js 20.19 or newer, and .* is ${version}`);
  expect(onNode(version, 'install-hook')).toMatchObject({ status: 2, stderr });
  expect(existsSync(join(world.home, '.claude'))).toBe(false);
});

test.each(['20.19.0', '22.0.0'])('Node %s will do', (version) => expect(onNode(version, 'check', 'ls').status).toBe(0));

test.each(['check rm -rf build', 'check git status'])('curfew %s is told to quote', (line) => {
  const stderr = expect.stringContaining('Quote the command');
  expect(world.curfew(line.split(' '))).toMatchObject({ status: 2, stderr });
});

test('the page that an error points to can be opened from any folder', () => {
  const [page] = /\/.*sinks\.md/.exec(world.curfew(['sink', 'push']).stderr);
  expect(existsSync(page)).toBe(true);
});

test('before there are hooks, doctor has one piece of advice', () =>
  expect(world.curfew(['doctor']).stdout.match(/Run `.*?`/g)).toEqual(['Run `curfew install-hook`']));

test('every command in the help starts with a capital', () =>
  expect(world.curfew(['--help']).stdout.split(/^Guard:|^Examples:/m)[1]).not.toMatch(/\S {2,}[a-z]/));
