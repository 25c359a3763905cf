import { spawn, spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { argumentsOf, pidsIn } from '../../src/confine/limits/procfs.ts';
import { addressOf, bashPayload, callHook, isAlive, stateOf, statusOf, until } from '../support/daemon.js';
import { DENIED, editShim, eventsOf, hookedWorld } from './support.js';

const ROOT = resolve(import.meta.dirname, '../..');
const call = (world, command = 'ls') => callHook(world, bashPayload(world, command));
const ended = (pid) => until(() => !isAlive(pid));

test('the first hook decides alone and starts the daemon, which answers the next', async () => {
  const world = hookedWorld({ start: false });
  expect(world.curfew(['daemon', 'status'])).toMatchObject({ status: 1, stdout: 'Not running.\n' });
  expect((await call(world, DENIED)).verdict).toBe('deny');
  await until(() => addressOf(world));
  expect((await call(world, DENIED)).verdict).toBe('deny');
  expect(statusOf(world)).toMatchObject({ state: 'running', answered: 1, pid: addressOf(world).pid });
  const folder = join(stateOf(world), 'daemon');
  for (const path of ['.', ...readdirSync(folder, { recursive: true })].filter((path) => !/lock|starting/.test(path)))
    expect(statSync(join(folder, path)).mode & 0o077, path).toBe(0);
  expect(world.curfew(['doctor', '--agent', 'claude']).stdout).toMatch(/^ok +Daemon: Running as process \d+/m);
});

test.runIf(process.platform === 'linux')('16 hooks that race, and 4 starts, leave one daemon', async () => {
  const world = hookedWorld({ start: false });
  const hooks = Array.from({ length: 16 }, () => call(world));
  await until(() => existsSync(join(stateOf(world), 'daemon')));
  for (let n = 0; n < 4; n++)
    spawn(process.execPath, [join(ROOT, 'dist/daemon.cjs'), stateOf(world)], { stdio: 'ignore' });
  await Promise.all(hooks);
  const daemons = () => pidsIn('/proc').filter((pid) => argumentsOf(pid).includes(stateOf(world)));
  await until(() => daemons().length === 1 && daemons()[0] === addressOf(world)?.pid);
  expect(eventsOf(world, 'call')).toHaveLength(16);
});

test('stopping it gains an agent nothing, and an agent may not', async () => {
  const world = hookedWorld();
  const { pid } = addressOf(world);
  expect(world.curfew(['daemon', 'start']).stdout).toContain(`already running, as process ${pid}`);
  expect((await call(world, 'curfew daemon stop')).verdict).toBe('deny');
  expect(world.curfew(['daemon', 'stop']).stdout).toContain('has stopped');
  expect([isAlive(pid), addressOf(world)]).toEqual([false, undefined]);
  expect((await call(world, DENIED)).verdict).toBe('deny');
  await until(() => addressOf(world));
  expect(world.curfew(['verify']).status).toBe(0);
});

test('it exits when idle', async () => {
  const world = hookedWorld({ start: false });
  const [pid] = /\d+/.exec(world.curfew(['daemon', 'start', '--idle', '3']).stdout);
  await ended(Number(pid));
  expect(addressOf(world)).toBeUndefined();
});

test('it exits when its state folder is removed, and does not make it again', async () => {
  const world = hookedWorld();
  const { pid } = addressOf(world);
  await call(world);
  rmSync(stateOf(world), { recursive: true });
  await ended(pid);
  expect(existsSync(stateOf(world))).toBe(false);
});

test.each([[['uninstall-hook']], [['install-hook', '--agent', 'claude', '--no-daemon']]])(
  '%s stops it, and a session that is still running does not bring it back',
  async (args) => {
    const world = hookedWorld();
    const { pid } = addressOf(world);
    world.curfew(args);
    expect(isAlive(pid)).toBe(false);
    expect((await call(world, DENIED)).verdict).toBe('deny');
    expect(existsSync(join(stateOf(world), 'daemon/starting'))).toBe(false);
    expect(addressOf(world)).toBeUndefined();
  },
);

test('a change of policy or of the files counts from the very next call', async () => {
  const world = hookedWorld({ files: { 'project/notes.md': 'mine' } });
  const verdicts = async () => [(await call(world, 'make deploy')).verdict, (await call(world, 'rm notes.md')).verdict];
  world.git('init');
  expect(await verdicts()).toEqual(['pass', 'ask']);
  world.put({ '.curfew/policy.yaml': 'commands: { deny_patterns: [make deploy] }' });
  world.git('add', '.');
  world.git('commit', '-m', 'Keep the notes');
  expect(await verdicts()).toEqual(['deny', 'pass']);
  world.put({ '.curfew/policy.yaml': 'commands: { deny_patterns: [make launch] }', 'project/notes.md': 'more' });
  expect(await verdicts()).toEqual(['pass', 'ask']);
  expect(statusOf(world).answered).toBe(6);
});

test('after an upgrade, the very next call is judged by the new code', async () => {
  const world = hookedWorld({ start: false });
  const copy = join(world.root, 'agent-curfew');
  for (const part of ['dist', 'package.json']) cpSync(join(ROOT, part), join(copy, part), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(copy, 'node_modules'));
  for (const args of [
    ['install-hook', '--agent', 'claude'],
    ['daemon', 'start'],
  ])
    spawnSync(process.execPath, [join(copy, 'dist/cli.cjs'), ...args], { env: world.env });
  const { pid } = addressOf(world);

  for (const bundle of ['hook-main.cjs', 'daemon-worker.cjs'].map((name) => join(copy, 'dist', name)))
    writeFileSync(bundle, readFileSync(bundle, 'utf8').replaceAll('Curfew refused this', 'The upgrade refused this'));
  expect((await call(world, DENIED)).stdout).toContain('The upgrade refused');
  await ended(pid);
  await until(() => addressOf(world));
  expect((await call(world, DENIED)).stdout).toContain('The upgrade refused');
  expect(statusOf(world).answered).toBe(1);
});

test('after an upgrade that changes how hooks talk to it, the daemon renews the hook', async () => {
  const world = hookedWorld({ start: false });
  editShim(world, (script) => script.replace(/_version == \d+/, '_version == 0'));
  expect((await call(world, DENIED)).verdict).toBe('deny');
  await until(() => addressOf(world));
  expect((await call(world, DENIED)).verdict).toBe('deny');
  expect(statusOf(world).answered).toBe(1);
});
