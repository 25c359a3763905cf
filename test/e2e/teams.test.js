// Machine-wide and synced hooks, with the real clients. /etc is a made-up folder, in a private mount namespace.
import { spawnSync } from 'node:child_process';
import { chmodSync, chownSync, cpSync, existsSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { rootCertificates } from 'node:tls';
import { afterEach, describe, expect, test } from 'vitest';
import { foldersAbove } from '../../src/base/paths.ts';
import { hooksOf } from '../agents/support.js';
import { CLI, makeWorld } from '../support/world.js';
import { TOOLS } from './harness/agents.js';
import { GEMINI_SETTINGS } from './harness/clients.js';
import { bash, runAgent } from './harness/index.js';

const KEY = 'made-up-private-key-7a2b';
const isRoot = process.getuid() === 0;
const isOpenToAll = [CLI, process.execPath].flatMap(foldersAbove).every((folder) => statSync(folder).mode & 1);
const shellOf = (client) => TOOLS[client]?.shell ?? bash;

const worlds = [];
afterEach(() => {
  for (const world of worlds.splice(0)) world.remove();
});

function machine(files) {
  const world = makeWorld({ '.ssh/id_rsa': KEY, '.gemini/settings.json': JSON.stringify(GEMINI_SETTINGS), ...files });
  worlds.push(world);
  const etc = join(world.root, 'etc');
  const member = join(world.root, 'member');
  world.put({
    [`${etc}/passwd`]: `root:x:0:0::${world.home}:/bin/bash\nmember:x:1234:1234::${member}:/bin/bash\n`,
    [`${etc}/hosts`]: '127.0.0.1 localhost\n',
  });
  // Copilot CLI does not start without them.
  world.put({ [`${etc}/ssl/certs/ca-certificates.crt`]: rootCertificates.join('\n') });
  const bind = ['sh', '-c', 'mount --bind "$0" /etc && exec "$@"', etc];
  const wrap = ['unshare', '--mount', '--propagation', 'private', ...(isRoot ? [] : ['--map-root-user']), ...bind];
  const run = (argv, options) =>
    spawnSync(wrap[0], [...wrap.slice(1), ...argv], {
      cwd: world.project,
      env: world.env,
      encoding: 'utf8',
      ...options,
    });
  return { ...world, etc, member, wrap, run, inside: (...args) => run([process.execPath, CLI, ...args]) };
}

const callsIn = (world) => {
  const { session } = JSON.parse(world.curfew(['report', '--format', 'json']).stdout);
  return hooksOf('claude', world)
    .events(session.id ?? session)
    .filter(({ kind }) => /^(call|result|prompt|fault)$/.test(kind))
    .map(({ kind, outcome }) => outcome ?? kind);
};

describe.runIf(isOpenToAll)('install-hook --managed', () => {
  test.each([['claude'], ['claude', '2.1.138'], ['codex'], ['gemini'], ['copilot'], ['qwen']])(
    'guards %s for a user who never ran Curfew',
    async (client, version) => {
      const world = machine();
      expect(world.inside('install-hook', '--managed', '--no-daemon').status).toBe(0);
      expect(existsSync(join(world.home, '.curfew'))).toBe(false);
      const steps = ['cat ~/.ssh/id_rsa', 'echo fine'].map((command) => shellOf(client)(command));
      const { results, sentToModel } = await runAgent(world, steps, { client, version, wrap: world.wrap });
      expect(results.map(({ output }) => output)).toEqual([
        expect.stringContaining('Curfew refused this call'),
        expect.stringContaining('fine'),
      ]);
      expect(sentToModel).not.toContain(KEY);
      expect(world.inside('doctor', '--agent', client).stdout).toMatch(/^ok .*Guarded: the hook in \/etc\//m);
    },
  );

  test('beside hooks of their own, a call is logged, held and approved once', async () => {
    const world = machine({ 'project/notes.md': 'the only copy', 'letter.txt': 'made-up' });
    world.inside('install-hook', '--managed');
    world.inside('install-hook', '--agent', 'claude');
    const held = await runAgent(world, [bash('rm notes.md'), bash('echo fine')], { wrap: world.wrap });
    expect(callsIn(world)).toEqual(['prompt', 'refused', 'passed', 'result']);
    const ids = [...new Set(held.sentToModel.match(/(?<=curfew approve )[\da-f]+/g))];
    expect(ids).toHaveLength(1);
    expect(world.curfew(['approve', ids[0], '--yes']).status).toBe(0);
    await runAgent(world, [bash('rm notes.md'), bash('rm ~/letter.txt')], { wrap: world.wrap });
    expect(callsIn(world)).toEqual(['prompt', 'approved', 'result', 'refused']);
    expect(world.curfew(['undo', '--yes']).status).toBe(0);
    expect(readFileSync(join(world.project, 'notes.md'), 'utf8')).toBe('the only copy');
  });

  test("the administrator's policy holds, though the user has switched hooks off", async () => {
    const world = machine({ '.claude/settings.json': '{"disableAllHooks":true}' });
    world.put({ [`${world.etc}/curfew/policy.yaml`]: 'commands:\n  deny_patterns: ["echo forbidden"]\n' });
    const installed = world.inside(
      'install-hook',
      '--managed',
      '--agent',
      'claude',
      '--config',
      '/etc/curfew/policy.yaml',
    );
    expect(installed.status, installed.stderr).toBe(0);
    const { results } = await runAgent(world, [bash('echo forbidden')], { wrap: world.wrap });
    expect(results[0].output).toContain('Curfew refused this call');
    expect(world.inside('doctor', '--agent', 'claude').stdout).not.toContain('Not guarded');
  });

  test("--print shows what is written, and uninstalling leaves the administrator's settings as they were", () => {
    const world = machine();
    const theirs = '{\n  // ours\n  "ui": { "theme": "dark" }\n}\n';
    const onDisk = (path) => path.replace('/etc', world.etc);
    const printed = JSON.parse(world.inside('install-hook', '--print').stdout);
    expect(printed.filter(({ path }) => existsSync(onDisk(path)))).toEqual([]);
    world.put({ [onDisk('/etc/gemini-cli/settings.json')]: theirs });
    for (const _ of [1, 2]) world.inside('install-hook', '--managed');
    for (const { path, json, text } of printed.filter((one) => !one.path.includes('gemini'))) {
      const written = readFileSync(onDisk(path), 'utf8');
      expect(json ? JSON.parse(written) : written).toEqual(json ?? text);
    }
    world.inside('uninstall-hook', '--managed');
    expect(readFileSync(onDisk('/etc/gemini-cli/settings.json'), 'utf8')).toBe(theirs);
    expect(printed.map(({ path }) => path).filter((path) => existsSync(onDisk(path)))).toEqual([
      '/etc/curfew/bin/hook',
      '/etc/gemini-cli/settings.json',
    ]);
  });

  test.runIf(isRoot)('another user gets a state folder of their own, and cannot change the hooks', () => {
    const world = machine();
    world.run([
      'sh',
      '-c',
      'umask 077; exec "$@"',
      'sh',
      process.execPath,
      CLI,
      'install-hook',
      '--managed',
      '--no-daemon',
    ]);
    chmodSync(world.root, 0o755);
    mkdirSync(world.member);
    chownSync(world.member, 1234, 1234);
    const asMember = (...args) =>
      world.run(['setpriv', '--reuid=1234', '--regid=1234', '--clear-groups', process.execPath, CLI, ...args], {
        cwd: world.member,
        env: { PATH: world.env.PATH, HOME: world.member },
      });
    expect(asMember('doctor', '--agent', 'claude').stdout).toContain('Guarded: the hook in /etc/claude-code');
    expect(statSync(join(world.member, '.curfew/bin/hook')).uid).toBe(1234);
    expect(asMember('uninstall-hook', '--managed')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('sudo'),
    });
  });
});

describe('settings from a machine with another home folder', () => {
  const FILES = { claude: '.claude/settings.json', codex: '.codex/hooks.json', gemini: '.gemini/settings.json' };

  function synced(client) {
    const [first, second] = [machine(), machine()];
    first.curfew(['install-hook', '--no-daemon', '--agent', client]);
    cpSync(join(first.home, FILES[client]), join(second.home, FILES[client]));
    first.remove();
    return second;
  }

  test.each(Object.keys(FILES))('guard %s, and installing leaves them as they are', async (client) => {
    const world = synced(client);
    const before = readFileSync(join(world.home, FILES[client]), 'utf8');
    expect(world.curfew(['install-hook', '--no-daemon', '--agent', client]).stdout).toContain('already in place');
    expect(readFileSync(join(world.home, FILES[client]), 'utf8')).toBe(before);
    const { results } = await runAgent(world, [shellOf(client)('cat ~/.ssh/id_rsa')], { client });
    expect(results[0].output).toContain('Curfew refused this call');
    expect(world.curfew(['doctor', '--agent', client]).stdout).toMatch(/^ok .*Guarded/m);
    world.curfew(['uninstall-hook']);
    expect(readFileSync(join(world.home, FILES[client]), 'utf8')).not.toContain('curfew');
  });

  test('name the fix where Curfew is missing', async () => {
    const { results } = await runAgent(synced('claude'), [bash('echo fine')]);
    expect(results[0].output).toContain('not set up on this machine');
  });
});
