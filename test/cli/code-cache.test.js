import { chownSync, existsSync, readdirSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { makeWorld } from '../support/world.js';

function cacheWorld(files = { '.curfew/policy.yaml': '{}' }) {
  const world = makeWorld(files);
  onTestFinished(world.remove);
  const stateDir = join(world.home, '.curfew');
  const folder = join(stateDir, 'bytecode');
  return { ...world, stateDir, folder, caches: () => (existsSync(folder) ? readdirSync(folder) : []) };
}

// `list` changes V8's flags.
test.each([[['check', 'ls']], [['list']]])('%j uses its cached bytecode, and replaces a damaged copy', (args) => {
  const world = cacheWorld();
  const { stdout } = world.curfew(args);
  const cache = join(world.folder, `curfew-${args[0]}`);
  const { ino } = statSync(cache);
  expect(world.curfew(args)).toMatchObject({ status: 0, stdout });
  expect(statSync(cache).ino).toBe(ino);
  writeFileSync(cache, 'damage', { flag: 'a' });
  expect(world.curfew(args)).toMatchObject({ status: 0, stdout });
  expect(statSync(cache).ino).not.toBe(ino);
});

test('a cache is saved again ever more seldom', () => {
  const world = cacheWorld();
  world.curfew(['--help']);
  const cache = join(world.folder, 'curfew-help');
  const isSavedAtAge = (seconds) => {
    const { ino } = statSync(cache);
    utimesSync(cache, new Date(), Date.now() / 1000 - seconds);
    world.curfew(['--help']);
    return statSync(cache).ino !== ino;
  };
  expect([61, 61, 121].map(isSavedAtAge)).toEqual([true, false, true]);
});

test('a mistyped command and `verify` keep no bytecode', () => {
  const world = cacheWorld();
  for (const args of [['reprot'], ['verify'], ['--config', '../.curfew/policy.yaml', 'verify']]) world.curfew(args);
  expect(world.caches()).toEqual([]);
});

test('no state folder is made for the bytecode', () => {
  const world = cacheWorld({});
  world.curfew(['--help']);
  expect(existsSync(world.stateDir)).toBe(false);
});

test('a state folder that is deleted while a command runs stays deleted', () => {
  const world = cacheWorld({
    '.curfew/policy.yaml': '{}',
    'delete.cjs':
      "process.on('exit', () => require('node:fs').rmSync(process.env.HOME + '/.curfew', { recursive: true }));",
  });
  world.curfew(['--help'], { env: { NODE_OPTIONS: `--require ${join(world.home, 'delete.cjs')}` } });
  expect(existsSync(world.stateDir)).toBe(false);
});

test.runIf(process.getuid() === 0)("root keeps no bytecode in another user's state folder", () => {
  const world = cacheWorld();
  chownSync(world.stateDir, 65534, 65534);
  for (const args of [['--help'], ['run', '--help']]) expect(world.curfew(args).status).toBe(0);
  expect(world.caches()).toEqual([]);
});
