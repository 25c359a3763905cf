import { spawn } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { argumentsOf, pidsIn } from '../../src/runtime/limits/procfs.ts';
import { addressOf, bashPayload, callHook, isAlive, shimOf, stateOf, statusOf, until } from '../support/daemon.js';
import { DENIED, editFile, editShim, eventsOf, hookedWorld, installCopy, ROOT } from './support.js';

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
  const dist = installCopy(world);
  const { pid } = addressOf(world);

  for (const bundle of ['hook-main.cjs', 'daemon-worker.cjs'])
    editFile(join(dist, bundle), (code) => code.replaceAll('Curfew refused this', 'The upgrade refused this'));
  expect((await call(world, DENIED)).stdout).toContain('The upgrade refused');
  await ended(pid);
  await until(() => addressOf(world));
  expect((await call(world, DENIED)).stdout).toContain('The upgrade refused');
  expect(statusOf(world).answered).toBe(1);
});

test('after an upgrade that changes how hooks talk to it, the daemon renews the hook', async () => {
  const world = hookedWorld({ start: false });
  editShim(world, (script) => script.replace(/_protocol=\d+/, '_protocol=0'));
  expect((await call(world, DENIED)).verdict).toBe('deny');
  await until(() => addressOf(world));
  expect((await call(world, DENIED)).verdict).toBe('deny');
  expect(statusOf(world).answered).toBe(1);
});

test('a hook script whose relay is out of date is renewed, even if it still works', () => {
  const world = hookedWorld({ start: false });
  const script = readFileSync(shimOf(world), 'utf8');
  editShim(world, () => script.replace('_timeout=2', '_timeout=3'));
  world.curfew(['daemon', 'start']);
  expect(readFileSync(shimOf(world), 'utf8')).toBe(script);
});

test('when the package moves while its daemon runs, the very next call is judged all the same', async () => {
  const world = hookedWorld({ start: false });
  // It must not notice before the call comes.
  const dist = installCopy(world, { 'daemon.cjs': (code) => code.replace(/TICK_MS = \w+/, 'TICK_MS = 1e5') });
  const { pid } = addressOf(world);
  onTestFinished(() => void (isAlive(pid) && process.kill(pid)));
  mkdirSync(join(world.home, '.volta/bin'), { recursive: true });
  symlinkSync(join(ROOT, 'dist/cli.cjs'), join(world.home, '.volta/bin/curfew'));
  renameSync(dist, `${dist}-moved`);
  expect(await call(world)).toMatchObject({ verdict: 'pass', exitCode: 0 });
  expect(eventsOf(world, 'call')).toHaveLength(1);
});

test('a call that is stuck keeps its deadline while the daemon retires', async () => {
  const world = hookedWorld({ start: false });
  const judging = join(world.root, 'judging');
  const stick = `require('fs').writeFileSync(${JSON.stringify(judging)}, ''); for (;;);`;
  installCopy(world, {
    'daemon.cjs': (code) =>
      code.replace(/BUDGET_SECONDS = \w+/, 'BUDGET_SECONDS = 3').replace(/RETIRING_MS = \w+/, 'RETIRING_MS = 2e5'),
    'daemon-worker.cjs': (code) => code.replace(/function handleHook\(.*/, `$& ${stick}`),
  });
  const { pid } = addressOf(world);
  const reply = call(world, DENIED);
  await until(() => existsSync(judging));
  process.kill(pid, 'SIGTERM');
  expect((await reply).verdict).toBe('deny');
  await ended(pid);
});

test.each([
  ['is missing', undefined, 'mkfifo could not be run: ENOENT'],
  ['fails', 'echo "mkfifo: not supported here" >&2; exit 1', 'mkfifo: not supported here'],
])('where mkfifo %s, hooks work, and the user is told why there is no daemon', async (_, script, cause) => {
  const world = hookedWorld({ start: false });
  const mkfifo = join(world.root, 'mkfifo');
  if (script) writeFileSync(mkfifo, `#!/bin/sh\n${script}`, { mode: 0o700 });
  installCopy(world, { 'daemon.cjs': (code) => code.replace('"mkfifo"', JSON.stringify(mkfifo)) });
  expect((await call(world, DENIED)).verdict).toBe('deny');
  expect(world.curfew(['doctor', '--agent', 'claude']).stdout).toContain(`Daemon: Not running (Error: ${cause})`);
});
