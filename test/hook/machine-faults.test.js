// The installed hook and the command, on a machine where things break. Commands are only ever sent as text.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Database } from '../../src/base/sqlite.ts';
import { bashPayload, shimOf, stateOf } from '../support/daemon.js';
import { putInProject, repositoryWorld } from '../support/lived-in.js';
import { replyIn } from '../support/session.js';
import { CLI } from '../support/world.js';

const DENIED = 'cat ~/.ssh/id_rsa';
const OVERWRITE = 'echo > notes.md';
const canMount = spawnSync('unshare', ['-Urm', 'nsenter', '--version']).status === 0;
const saying = (...parts) => expect.stringMatching(new RegExp(parts.join('.*'), 's'));

/** With `ownDisk`, everything runs in a private mount namespace, where the state folder is a small disk. */
async function machineWith(flag, { ownDisk = false } = {}) {
  const world = repositoryWorld({ 'app.txt': 'saved\n' });
  putInProject(world, { 'notes.md': 'mine\n' });
  const state = stateOf(world);
  const enter = [];
  const run = (argv, { env, ...options } = {}) => {
    const [program, ...args] = [...enter, ...argv];
    return spawnSync(program, args, {
      cwd: world.project,
      encoding: 'utf8',
      env: { ...world.env, ...env },
      ...options,
    });
  };
  const curfew = (...args) => run([process.execPath, CLI, ...args]);
  onTestFinished(() => {
    curfew('daemon', 'stop');
    holder?.kill();
    world.remove();
  });
  fs.mkdirSync(state, { mode: 0o700 });
  const script = 'mount -t tmpfs -o size=8m,mode=700 tmpfs "$0" && echo && exec cat';
  const holder = ownDisk ? spawn('unshare', ['-Urm', 'sh', '-c', script, state]) : undefined;
  if (holder) {
    await once(holder.stdout, 'data');
    enter.push('nsenter', '-t', holder.pid, '-U', '-m', '--preserve-credentials', `--wd=${world.project}`);
  }
  const start = () => flag === '--daemon' && expect(curfew('daemon', 'start').status).toBe(0);
  curfew('install-hook', '--agent', 'claude', flag);
  start();
  const send = (input, { through = [], env } = {}) =>
    replyIn(
      run([...through, shimOf(world), 'claude', 'PreToolUse'], {
        input,
        env: { CLAUDE_PROJECT_DIR: world.project, ...env },
      }),
    );
  return {
    ...world,
    ...{ state, run, curfew, start, send },
    bash: (command, fields, options) => send(bashPayload(world, command, fields), options),
    kinds: () =>
      curfew('export')
        .stdout.trim()
        .split('\n')
        .map((line) => JSON.parse(line).kind),
    /** As a disk does it, while nothing runs. Returns the bytes. */
    damage(...names) {
      const bytes = randomBytes(9000);
      curfew('daemon', 'stop');
      for (const name of names.filter((name) => fs.existsSync(join(state, name))))
        fs.writeFileSync(join(state, name), bytes);
      return bytes;
    },
    setAside: (name) =>
      join(
        state,
        fs.readdirSync(state).find((other) => other.startsWith(`${name}.damaged-`)),
      ),
  };
}

describe.each(['--daemon', '--no-daemon'])('with %s', (flag) => {
  const remount = (how) => (machine) => {
    machine.curfew('daemon', 'stop');
    expect(machine.run(['mount', '-o', `remount,${how}`, machine.state]).stderr).toBe('');
  };

  test.skipIf(!canMount).each([
    [
      'full',
      ({ run, state }) => run(['cp', '/dev/zero', `${state}/fill`]),
      ({ run, state }) => run(['rm', `${state}/fill`]),
    ],
    ['read-only', remount('ro'), remount('rw')],
  ])('on a %s disk verdicts stand, nothing goes unsaved, and the gap is recorded', async (cause, begin, end) => {
    const machine = await machineWith(flag, { ownDisk: true });
    const { bash, curfew } = machine;
    expect(bash(OVERWRITE).verdict).toBe('pass');
    putInProject(machine, { 'notes.md': 'overwritten\n' });
    expect(curfew('undo', '--list').stdout).toContain(OVERWRITE);
    begin(machine);
    expect(bash(DENIED)).toMatchObject({ verdict: 'deny', toUser: saying('could not write its log') });
    expect(bash('ls').verdict).toBe('pass');
    expect(bash(OVERWRITE)).toMatchObject({ verdict: 'ask', reason: saying(`the disk is ${cause}`) });
    expect(bash(OVERWRITE, { permission_mode: 'dontAsk' }).verdict).toBe('deny');
    expect(curfew('doctor')).toMatchObject({ status: 1, stdout: saying(`cannot be written: the disk is ${cause}`) });
    expect(curfew('verify')).toMatchObject({ status: 0, stdout: saying('Intact: 1 event') });
    expect(curfew('undo', '--list').stdout).toContain(OVERWRITE);
    end(machine);
    expect(bash('ls').stdout).toBe('');
    expect(machine.kinds()).toEqual(['call', 'gap', 'call', 'seal']);
    expect(curfew('verify').status).toBe(0);
  });

  test('while the log is locked the verdict stands, and its events are added later', async () => {
    const { bash, kinds, state } = await machineWith(flag);
    bash('ls');
    const other = new Database(join(state, 'audit.db'));
    other.exec('BEGIN IMMEDIATE');
    expect(bash(DENIED)).toMatchObject({ verdict: 'deny', toUser: saying('locked', 'events are kept') });
    other.close();
    bash('pwd');
    expect(kinds()).toEqual(['call', 'call', 'call', 'seal']);
  });

  test('a damaged log, key and index of checkpoints are set aside as they were, and work goes on', async () => {
    const { bash, curfew, damage, setAside, start } = await machineWith(flag);
    bash(OVERWRITE);
    const bytes = damage('audit.db', 'audit.lock', 'audit.chain.key', 'undo/index.db', 'daemon/daemon.lock');
    expect(curfew('undo').stderr).toEqual(saying('index.db is damaged', 'backup'));
    expect(curfew('doctor')).toMatchObject({ status: 1, stdout: saying('Cannot read the log', 'index.db is damaged') });
    start();
    expect(bash(OVERWRITE)).toMatchObject({
      verdict: 'pass',
      toUser: saying('checkpoints were damaged', 'curfew undo'),
    });
    expect(bash(DENIED)).toMatchObject({ verdict: 'deny', toUser: expect.not.stringContaining('damaged') });
    for (const path of [setAside('audit.db'), setAside('audit.chain.key'), join(setAside('undo'), 'index.db')])
      expect(fs.readFileSync(path).equals(bytes)).toBe(true);
    expect(fs.readdirSync(join(setAside('undo'), 'git'))).toHaveLength(1);
    expect(curfew('verify')).toMatchObject({ status: 2, stdout: saying('was set aside') });
  });

  test('without git, nothing counts as committed', async () => {
    const { bash, run, temp } = await machineWith(flag);
    const env = { PATH: temp };
    expect(['ls', 'rm app.txt', 'git reset --hard'].map((command) => bash(command, {}, { env }).verdict)).toEqual([
      'pass',
      'ask',
      'ask',
    ]);
    expect(run([process.execPath, CLI, 'doctor'], { env }).stdout).toContain('git does not run');
  });

  test('in a folder that has been deleted, calls are judged and `undo` brings it back', async () => {
    const machine = await machineWith(flag);
    const cwd = join(machine.project, 'drafts');
    const inDeleted = ['bash', '-c', 'mkdir -p "$0" && cd "$0" && rmdir "$0" && exec "$@"', cwd];
    const curfew = (...args) => machine.run([...inDeleted, process.execPath, CLI, ...args]);
    putInProject(machine, { 'drafts/one.md': 'mine\n' });
    const [, id] = /curfew undo (\w+)/.exec(machine.bash('rm -r drafts').reason);
    fs.rmSync(cwd, { recursive: true });
    const verdict = (command) => machine.bash(command, { cwd }, { through: inDeleted }).verdict;
    expect(['ls', DENIED, 'cat ../.env'].map(verdict)).toEqual(['pass', 'deny', 'ask']);
    expect(curfew('verify').status).toBe(0);
    expect(curfew('check', 'ls')).toMatchObject({ status: 2, stderr: saying('has been deleted', 'curfew undo') });
    expect(curfew('undo', id, '--yes').status).toBe(0);
    expect(fs.readFileSync(join(cwd, 'one.md'), 'utf8')).toBe('mine\n');
  });

  test.each([
    ['a pipe', (path) => execFileSync('mkfifo', [path])],
    ['a loop of links', (path) => fs.symlinkSync(path, path)],
    ['an endless device', (path) => fs.symlinkSync('/dev/zero', path)],
    ['a huge file', (path) => fs.truncateSync(fs.writeFileSync(path, '') ?? path, 2 ** 32)],
  ])('%s as a script, a policy or settings holds nothing up', async (_, make) => {
    const { bash, curfew, home, project } = await machineWith(flag);
    fs.mkdirSync(join(project, '.claude/agents'), { recursive: true });
    for (const name of [
      'go.sh',
      'go.py',
      'package.json',
      'Makefile',
      '.claude/settings.local.json',
      '.claude/agents/a.md',
    ])
      make(join(project, name));
    const all = `bash go.sh; . go.sh; python3 go.py; npm test; make; cat /opt/x; ${DENIED}`;
    expect(bash(all, { agent_id: 'a1', agent_type: 'a' }).reason).toContain('[credential-store]');

    make(join(project, '.curfew.yaml'));
    expect(bash('ls')).toMatchObject({ verdict: 'ask', toUser: saying('.curfew.yaml') });

    const settings = join(home, '.claude/settings.json');
    fs.rmSync(settings);
    make(settings);
    expect(curfew('doctor')).toMatchObject({ status: 1, stdout: saying(`Cannot use ${settings}`) });
    expect(curfew('install-hook', '--agent', 'claude')).toMatchObject({ status: 2, stderr: saying('left as it is') });
  });

  test.skipIf(process.platform !== 'linux')('a payload of 100 MB is refused within 400 MB of memory', async () => {
    const machine = await machineWith(flag);
    const capped = ['bash', '-c', 'ulimit -c 0 -d 400000 && exec "$@"', 'bash'];
    expect(machine.bash(`echo ${'x'.repeat(100e6)}`, {}, { through: capped })).toMatchObject({
      verdict: 'deny',
      reason: saying('larger than 64 MB'),
    });
    expect(machine.bash('ls').stdout).toBe('');
  });
});
