// What install-hook and doctor make of the agent's release, the system and the state folder.
import { spawnSync } from 'node:child_process';
import { chmodSync, chownSync, existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test } from 'vitest';
import { ownershipProblem, systemProblem } from '../../src/runtime/install/system.ts';
import { CLI, makeWorld } from '../support/world.js';

let world;
afterEach(() => world.remove());

const isRoot = process.getuid() === 0;
const settings = () => readFileSync(join(world.home, '.claude/settings.json'), 'utf8');
const install = (agent, env) => world.curfew(['install-hook', '--no-daemon', '--agent', agent], { env });

/** A stand-in that only prints its version. */
function release(name, says) {
  world.put({ [`bin/${name}`]: `#!/bin/sh\necho '${says}'\n` });
  chmodSync(join(world.home, 'bin', name), 0o755);
  return { PATH: `${world.home}/bin:${world.env.PATH}` };
}

test.each([
  ['claude', '2.0.30 (Claude Code)', '2.1.89'],
  ['codex', 'codex-cli 0.99.0', '0.160.0'],
  ['gemini', '0.9.0', '0.26.0'],
  ['copilot', 'GitHub Copilot CLI 1.0.3.', '1.0.21'],
])('%s %s is refused, and nothing is written', (agent, says, needed) => {
  world = makeWorld();
  const env = release(agent, says);
  const { status, stderr } = install(agent, env);
  expect([status, stderr]).toEqual([2, expect.stringContaining(`Upgrade it to ${needed} or newer`)]);
  expect([`.${agent}`, '.curfew'].filter((name) => existsSync(join(world.home, name)))).toEqual([]);
  expect(world.curfew(['doctor', '--agent', agent], { env }).stdout).toContain('Not guarded');
});

test.each([
  [{ '.vscode/extensions/anthropic.claude-code-2.1.100-linux-x64/a': '' }, false],
  [
    {
      '.vscode/extensions/anthropic.claude-code-2.1.99/a': '',
      '.vscode/extensions/anthropic.claude-code-2.1.300/a': '',
    },
    true,
  ],
  [{ '.claude/projects/p/s.jsonl': '{"sessionId":"s","version":"2.1.100"}\n' }, false],
  [{}, true],
])('with %j, the newer events are registered: %s', (files, expected) => {
  world = makeWorld(files);
  install('claude');
  expect(settings().includes('PostToolBatch')).toBe(expected);
});

describe.each(['home', "it's a home"])('in the folder %j, a client that drops the arguments', (homeName) => {
  const send = (event) => {
    const [{ command }] = JSON.parse(settings()).hooks[event][0].hooks;
    const payload = { session_id: 's', cwd: world.project, hook_event_name: event, prompt: 'Hello' };
    const input = JSON.stringify({ ...payload, tool_name: 'Bash', tool_input: { command: 'cat ~/.ssh/id_rsa' } });
    return spawnSync('sh', ['-c', command], { input, env: world.env, encoding: 'utf8' });
  };

  test('has its calls judged and its prompts let by', () => {
    world = makeWorld({}, { homeName });
    install('claude');
    expect(send('PreToolUse').stdout).toContain('"deny"');
    expect(send('UserPromptSubmit')).toMatchObject({ status: 0, stdout: '' });
  });
});

test('Codex refuses a call when the hook script is missing', () => {
  world = makeWorld();
  install('codex');
  const [{ command }] = JSON.parse(readFileSync(join(world.home, '.codex/hooks.json'))).hooks.PreToolUse[0].hooks;
  rmSync(join(world.home, '.curfew/bin/hook'));
  const { status, stderr } = spawnSync('sh', ['-c', command], { input: '', env: world.env, encoding: 'utf8' });
  expect([status, stderr]).toEqual([2, expect.stringContaining('Curfew could not check this call')]);
});

test('native Windows is refused', () => {
  world = makeWorld();
  expect([systemProblem(world.env, 'win32'), systemProblem(world.env)]).toEqual([
    expect.stringContaining('WSL'),
    undefined,
  ]);
});

test.runIf(spawnSync('bwrap', ['--dev-bind', '/', '/', 'true']).status === 0)(
  'without Bash, nothing is installed',
  () => {
    world = makeWorld();
    const hidden = ['--dev-bind', '/', '/', '--ro-bind', '/dev/null', '/bin/bash'];
    const args = [...hidden, process.execPath, CLI, 'install-hook', '--no-daemon'];
    const { status, stderr } = spawnSync('bwrap', args, { env: world.env, encoding: 'utf8' });
    expect([status, stderr]).toEqual([2, expect.stringContaining('Install Bash')]);
    expect(existsSync(join(world.home, '.claude'))).toBe(false);
  },
);

test.runIf(isRoot)("root does not install into a user's home folder, and doctor names what root left there", () => {
  world = makeWorld({ '.curfew/undo/index.db': '' });
  for (const path of ['', '.curfew']) chownSync(join(world.home, path), 1234, 1234);
  expect(install('claude')).toMatchObject({ status: 2, stderr: expect.stringContaining('without sudo') });
  const { status, stdout } = world.curfew(['doctor']);
  expect([status, stdout]).toEqual([1, expect.stringContaining('.curfew/undo is owned by root')]);
});

test.skipIf(isRoot)('a state folder that cannot be written is named', () => {
  world = makeWorld();
  const stateDir = join(world.home, '.curfew');
  mkdirSync(stateDir, { mode: 0o500 });
  expect(ownershipProblem(stateDir, world.env)).toContain(`${stateDir} cannot be written`);
});
