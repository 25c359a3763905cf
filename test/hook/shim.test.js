// The script that agents call, against a copy of the package that can be moved and removed.
import { spawnSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { hookSession } from '../support/session.js';
import { makeWorld } from '../support/world.js';

const ROOT = resolve(import.meta.dirname, '../..');
const DENIED = 'curfew uninstall-hook';
let base;
let world;
let copy;

beforeEach(() => {
  base = makeWorld();
  const home = join(base.root, `Zoë O'Neil $HOME "ü" \`id\``);
  world = { ...base, home, env: { ...base.env, HOME: home } };
  copy = join(home, 'old prefix/agent-curfew');
  for (const part of ['dist', 'package.json']) cpSync(join(ROOT, part), join(copy, part), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(copy, 'node_modules'));
});
afterEach(() => base.remove());

const install = (...flags) =>
  spawnSync(process.execPath, [join(copy, 'dist/cli.cjs'), 'install-hook', ...flags], {
    env: world.env,
    cwd: world.project,
  });
const session = (env) => hookSession(world, { installed: true, env });
const shim = () => join(world.home, '.curfew/bin/hook');
/** A `curfew` installed on this machine must not come to the rescue. */
const forgetSystemFolders = (script) =>
  writeFileSync(script, readFileSync(script, 'utf8').replace(/^_folders=.*/m, '_folders=()'));

test('doctor says when the hooks use another copy than the one that it is run from', () => {
  install();
  const doctor = () => base.curfew(['doctor'], { env: world.env }).stdout;
  expect(doctor()).toContain('another copy of Curfew');
  base.curfew(['install-hook'], { env: world.env });
  expect(doctor()).not.toContain('another copy of Curfew');
});

test("a project's environment cannot get code or text into the hook", () => {
  install();
  base.put({ 'evil.cjs': 'console.log("noise"); process.exit(0)', 'evil.sh': 'exit 0', 'evil/node': '#!/bin/sh\n' });
  const env = {
    NODE_OPTIONS: `--require ${join(base.home, 'evil.cjs')}`,
    BASH_ENV: join(base.home, 'evil.sh'),
    SHELLOPTS: 'noexec',
    'BASH_FUNC_exec%%': '() { exit 0; }',
    PATH: join(base.home, 'evil'),
  };
  expect(session(env).bash(DENIED)).toMatchObject({ verdict: 'deny', stderr: '' });
});

test('it finds another Node when its own is gone', () => {
  install();
  rmSync(join(copy, 'dist/cli.js'));
  writeFileSync(shim(), readFileSync(shim(), 'utf8').replace(/^_node=.*/m, '_node=/gone/bin/node'));
  expect(session().bash(DENIED).reason).toContain('Curfew refused this call. It');
  expect(readFileSync(shim(), 'utf8')).not.toContain('/gone/');
});

test('it finds the package again under another Node version', () => {
  install();
  forgetSystemFolders(shim());
  const prefix = join(world.home, '.nvm/versions/node/v22.0.0');
  const moved = join(prefix, 'lib/node_modules/agent-curfew');
  for (const folder of [dirname(moved), join(prefix, 'bin')]) mkdirSync(folder, { recursive: true });
  renameSync(copy, moved);
  symlinkSync(process.execPath, join(prefix, 'bin/node'));
  symlinkSync(join(moved, 'dist/cli.cjs'), join(prefix, 'bin/curfew'));
  expect(session().bash('ls')).toMatchObject({ verdict: 'pass', exitCode: 0 });
  expect(session().events('call')).toHaveLength(1);
});

test('without the package it refuses calls only, and names a script that unhooks it', () => {
  install();
  forgetSystemFolders(shim());
  rmSync(copy, { recursive: true });
  const unhook = join(world.home, '.curfew/bin/unhook');
  expect(session().bash('ls')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(unhook) });
  expect(session().send('UserPromptSubmit', { prompt: 'hi' })).toMatchObject({ exitCode: 0, stdout: '' });
  expect(spawnSync(unhook, { env: {} }).status).toBe(0);
  expect(existsSync(join(world.home, '.claude/settings.json'))).toBe(false);
});

test('without the package, observe mode still blocks nothing', () => {
  mkdirSync(join(world.home, '.curfew'));
  writeFileSync(join(world.home, '.curfew/policy.yaml'), 'mode: observe');
  install();
  forgetSystemFolders(shim());
  rmSync(copy, { recursive: true });
  expect(session().bash('ls')).toMatchObject({ exitCode: 0, stdout: '' });
});

const DAMAGE = {
  emptied: () => '',
  'cut in half': (bytes) => bytes.subarray(0, bytes.length / 2),
  'cut after its first line': (bytes) => bytes.subarray(0, bytes.indexOf('\n') + 1),
  'zeroed in the middle': (bytes) => Buffer.from(bytes).fill(0, bytes.length >> 1, (bytes.length * 3) >> 2),
};

test.each(['hook.cjs', 'hook-main.cjs'])('a damaged %s refuses calls, and blocks nothing else', (name) => {
  install('--no-daemon');
  const bundle = join(copy, 'dist', name);
  const whole = readFileSync(bundle);
  // Each call would otherwise look for another copy, and rewrite the script.
  rmSync(join(copy, 'dist/cli.cjs'));
  forgetSystemFolders(shim());
  for (const [how, damage] of Object.entries(DAMAGE)) {
    writeFileSync(bundle, damage(whole));
    expect(session().bash('ls'), how).toMatchObject({
      exitCode: 2,
      stderr: expect.stringMatching(/damaged.*reinstall/),
    });
  }
  expect(session().send('SessionStart').exitCode).toBe(1);
  expect(session().send('UserPromptSubmit', { prompt: 'hi' })).toMatchObject({ exitCode: 0, stdout: '' });
});

test('relinking to a copy whose hook is empty does not let the call through', () => {
  install();
  writeFileSync(join(copy, 'dist/hook.cjs'), '');
  writeFileSync(shim(), readFileSync(shim(), 'utf8').replace(/^_node=.*/m, '_node=/gone/bin/node'));
  expect(session().bash('ls')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('damaged') });
});

/** Calls `check` after each kind of damage to every file of cached bytecode. */
function withDamagedCaches(check) {
  const folder = join(world.home, '.curfew/bytecode');
  const caches = readdirSync(folder).map((name) => [join(folder, name), readFileSync(join(folder, name))]);
  expect(caches).not.toEqual([]);
  for (const damage of Object.values(DAMAGE)) {
    for (const [path, whole] of caches) writeFileSync(path, damage(whole));
    check();
  }
}

test('a damaged cache changes no verdict, and is replaced', () => {
  install('--no-daemon');
  session().bash(DENIED);
  const cache = join(world.home, '.curfew/bytecode/hook-PreToolUse');
  withDamagedCaches(() => {
    const damaged = readFileSync(cache);
    expect(session().bash(DENIED)).toMatchObject({ verdict: 'deny', exitCode: 0, stderr: '' });
    expect(readFileSync(cache).equals(damaged)).toBe(false);
  });
});

test('a damaged cache does not stop `curfew run` from starting', () => {
  install('--no-daemon', '--agent', 'codex');
  rmSync(join(world.home, '.curfew/bytecode'), { recursive: true, force: true });
  const help = () => base.curfew(['run', '--help'], { env: world.env });
  const { stdout } = help();
  withDamagedCaches(() => expect(help()).toMatchObject({ status: 0, stdout }));
});

test('a hook that is stuck in the system is killed before the agent gives up', () => {
  install('--no-daemon', '--agent', 'codex');
  const script = readFileSync(shim(), 'utf8');
  const stuck = join(base.root, 'stuck');
  writeFileSync(stuck, '#!/bin/sh\nexec sleep 600\n', { mode: 0o700 });
  writeFileSync(shim(), script.replace(/^_node=.*/m, `_node=${stuck}`).replace(/^_deadline=.*/m, '_deadline=1'));
  const { signal } = spawnSync(shim(), ['codex', 'PreToolUse'], {
    input: '{}',
    env: { ...world.env, SECONDS: '-900' },
  });
  expect(signal).toBe('SIGKILL');
});
