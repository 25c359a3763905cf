// The daemon is dead, hung or slow, or its callers are.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, constants, existsSync, mkdirSync, openSync, readSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { attempt } from '../../src/base/errors.ts';
import { SLOTS } from '../../src/runtime/daemon/protocol.ts';
import { PROTOCOL } from '../../src/state/installation/daemon-files.ts';
import { addressOf, bashPayload, callHook, isAlive, shimOf, stateOf, statusOf, until } from '../support/daemon.js';
import { DENIED, editShim, eventsOf, hookedWorld, withPlugin } from './support.js';

const call = (world, command, fields) => callHook(world, bashPayload(world, command, fields));
const hold = (fifo) => openSync(fifo, constants.O_RDWR | constants.O_NONBLOCK);

/** Stands in for a daemon with one line, whose next call is number 7. */
function standIn(world, room = 32_768) {
  const folder = join(stateOf(world), 'daemon/lines/stand-in');
  const fifos = ['free', 'a.calls', 'a.replies'].map((name) => join(folder, name));
  mkdirSync(folder, { recursive: true });
  execFileSync('mkfifo', fifos);
  const open = fifos.map(hold);
  const [free, calls, replies] = open;
  const die = () => open.splice(0).forEach((fd) => void closeSync(fd));
  onTestFinished(die);
  writeSync(free, 'a');
  writeSync(replies, '7\n');
  world.put({ '.curfew/daemon/address': `${PROTOCOL} ${process.pid} stand-in ${room}\n` });
  const heard = (fd) => attempt(() => readSync(fd, Buffer.alloc(4096)));
  return {
    die,
    isCalled: () => heard(calls),
    takeLine: () => heard(free),
    say: (text) => writeSync(replies, text),
    leaveRoomFor: (bytes) => writeSync(calls, Buffer.alloc(2 ** 16 - bytes)),
  };
}

/** Only the daemon's end can then end a wait. */
const neverGiveUp = (world) => editShim(world, (script) => script.replace(/(?<= -t |_timeout=)2\b/g, '600'));

/** For a plugin: says that it has begun, and goes on only when the test calls `release`. */
const HOLD = "fs.writeFileSync('judging', ''); while (!fs.existsSync('released')) await pause(20);";
const release = (world) => world.put({ 'project/released': '' });

const startHook = (world) =>
  spawn(shimOf(world), ['claude', 'PreToolUse'], { env: world.env, stdio: ['pipe', 'pipe', 'ignore'] });

/** The daemon does all of its work, and its answer is lost. */
const loseAnswers = (world) =>
  editShim(world, (script) => script.replace('[[ $_answered == "$_number" ]] || return', 'return'));

test('a call that was recorded but not answered is recorded once', async () => {
  const world = hookedWorld();
  neverGiveUp(world);
  loseAnswers(world);
  expect(await call(world, DENIED)).toMatchObject({ verdict: 'deny', stderr: '', exitCode: 0 });
  expect(statusOf(world).answered).toBe(1);
  expect(eventsOf(world, 'call')).toHaveLength(1);
});

test.each([
  ['nothing', ''],
  ['half a line', '7 0'],
  ['half a warning', '7 0 2\nwarn'],
  ['half its output', '7 0 2\n\0{'],
  ['its output, unended', '7 0 2\n\0{}'],
  ["an earlier call's answer", '6 0\n'],
])('a daemon that says %s and dies is not believed', async (_, said) => {
  const world = hookedWorld({ start: false });
  const daemon = standIn(world);
  neverGiveUp(world);
  const reply = call(world, DENIED);
  await until(daemon.isCalled);
  daemon.say(said);
  daemon.die();
  expect(await reply).toMatchObject({ verdict: 'deny', stderr: '', exitCode: 0 });
});

test('a hook that waits for a line hears that the daemon has gone', async () => {
  const world = hookedWorld({ start: false });
  standIn(world).die();
  neverGiveUp(world);
  expect((await call(world, DENIED)).verdict).toBe('deny');
});

test('a hook whose call is declined gives the line back', async () => {
  const world = hookedWorld({ start: false });
  const daemon = standIn(world);
  neverGiveUp(world);
  // A real daemon would take the stand-in's place.
  editShim(world, (script) => script.replace(' $PPID $_id', ''));
  const reply = call(world, DENIED);
  await until(daemon.isCalled);
  daemon.say('\n\n7\n8\n');
  expect((await reply).verdict).toBe('deny');
  expect(daemon.takeLine()).toBe(1);
});

test('an approval that the daemon spent on a call is still good for that call, and for no other', async () => {
  const world = hookedWorld();
  const asking = () => call(world, 'sudo apt-get install jq', { permission_mode: 'bypassPermissions' });
  world.curfew(['approve', /curfew approve (\w+)/.exec((await asking()).stdout)[1], '--yes']);
  loseAnswers(world);
  expect([(await asking()).verdict, (await asking()).verdict]).toEqual(['pass', 'deny']);
  expect(eventsOf(world, 'call').map(({ outcome }) => outcome)).toEqual(['refused', 'approved', 'refused']);
});

test('killed in the middle of a call, it is replaced, and the call is judged all the same', async () => {
  const world = hookedWorld(withPlugin(`${HOLD} return 'not today'`));
  const { pid } = addressOf(world);
  const reply = call(world, 'ls');
  await until(() => existsSync(join(world.project, 'judging')));
  process.kill(pid, 'SIGKILL');
  release(world);
  expect((await reply).stdout).toContain('not today');
  expect(eventsOf(world, 'call')).toHaveLength(1);
  await until(() => statusOf(world).state === 'running');
});

test('hung, it is replaced, and the call is judged all the same', async () => {
  const world = hookedWorld();
  const { pid } = addressOf(world);
  process.kill(pid, 'SIGSTOP');
  onTestFinished(() => void (isAlive(pid) && process.kill(pid, 'SIGKILL')));
  expect(statusOf(world).state).toBe('hung');
  expect((await call(world, DENIED)).verdict).toBe('deny');
  await until(() => !isAlive(pid) && statusOf(world).state === 'running');
  expect(eventsOf(world, 'call')).toHaveLength(1);
});

test.each([30_000, 70_000, 3_000_000, 5_000_000])(
  'a daemon that stops reading does not block %i bytes',
  async (size) => {
    const world = hookedWorld({ start: false });
    standIn(world);
    expect(await call(world, DENIED, { padding: 'x'.repeat(size) })).toMatchObject({
      stdout: expect.stringContaining('Curfew refused this call. It'),
      stderr: '',
    });
  },
);

test.runIf(process.platform === 'linux')('nor does one whose lines are small', async () => {
  const world = hookedWorld({ start: false });
  standIn(world, 4096).leaveRoomFor(8192);
  expect((await call(world, DENIED, { padding: 'x'.repeat(20_000) })).verdict).toBe('deny');
});

test('more hooks at once than there are lines each get their own answer', async () => {
  const world = hookedWorld();
  const paths = Array.from({ length: SLOTS.length * 2 }, (_, n) => `.ssh/key-${n}-of-many`);
  const replies = await Promise.all(paths.map((path) => call(world, `cat ~/${path}`)));
  expect(replies.map(({ stdout }) => /\.ssh\/key-\d+-of-many/.exec(stdout)?.[0])).toEqual(paths);
  expect(eventsOf(world, 'call')).toHaveLength(paths.length);
});

test('the answer to a hook that was killed reaches no other', async () => {
  const world = hookedWorld(withPlugin(`${HOLD} return true`));
  neverGiveUp(world);
  const hook = startHook(world);
  const exited = once(hook, 'exit');
  hook.stdin.end(bashPayload(world, 'ls'));
  await until(() => existsSync(join(world.project, 'judging')));
  hook.kill('SIGKILL');
  await exited;
  release(world);
  await until(() => statusOf(world).answered === 1);
  world.put({ '.curfew/policy.yaml': '' });
  for (const _ of SLOTS) expect((await call(world, DENIED)).verdict).toBe('deny');
  expect(statusOf(world).answered).toBe(1 + SLOTS.length);
});

test('a hook whose agent has stopped listening gives its line back', async () => {
  const world = hookedWorld();
  neverGiveUp(world);
  for (const _ of SLOTS) {
    const hook = startHook(world);
    hook.stdout.destroy();
    hook.stdin.end(bashPayload(world, DENIED));
    await once(hook, 'exit');
  }
  expect(statusOf(world).answered).toBe(SLOTS.length);
});

test('once killed hooks have taken half of its lines, it makes way for another', async () => {
  const world = hookedWorld();
  neverGiveUp(world);
  const { pid, lines } = addressOf(world);
  const free = hold(join(lines, 'free'));
  onTestFinished(() => closeSync(free));
  expect(readSync(free, Buffer.alloc(SLOTS.length / 2))).toBe(SLOTS.length / 2);
  expect((await call(world, DENIED)).verdict).toBe('deny');
  await until(() => !isAlive(pid));
  expect(addressOf(world)).toBeUndefined();
});

test('with no line left, it is replaced, and the call is judged all the same', async () => {
  const world = hookedWorld();
  const { pid, lines } = addressOf(world);
  const free = hold(join(lines, 'free'));
  expect(readSync(free, Buffer.alloc(100))).toBe(SLOTS.length);
  closeSync(free);
  expect((await call(world, DENIED)).verdict).toBe('deny');
  await until(() => !isAlive(pid) && statusOf(world).state === 'running');
});

test.each([1, 3])('%i slow calls hold up no other session', async (slow) => {
  const world = hookedWorld(
    withPlugin(`if (event.input.command.startsWith('echo')) {
      fs.writeFileSync(event.input.command, '');
      while (!fs.existsSync('released')) await pause(20);
    }
    return true`),
  );
  neverGiveUp(world);
  const commands = Array.from({ length: slow }, (_, n) => `echo ${n}`);
  const held = commands.map((command) => call(world, command));
  await until(() => commands.every((command) => existsSync(join(world.project, command))));
  const other = call(world, 'ls', { session_id: 'other' }).then(() => 'the other session');
  expect(await Promise.race([other, ...held])).toBe('the other session');
  release(world);
  await Promise.all(held);
  expect(eventsOf(world, 'call')).toHaveLength(slow);
});

test('a slow call is not taken for a hung daemon', async () => {
  const world = hookedWorld(
    withPlugin("fs.appendFileSync('runs', 'x'); await pause(2600); return fs.readFileSync('runs', 'utf8')"),
  );
  expect((await call(world, 'ls')).stdout).toContain('plugin.mjs: x [');
});
