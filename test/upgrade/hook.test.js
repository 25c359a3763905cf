// The hook, the approval and the trust that 0.1.0 left. Commands here are only ever sent as text.
import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { bashPayload } from '../support/daemon.js';
import { replyIn } from '../support/session.js';
import { upgradedWorld } from './support.js';

test("the command in the agent's settings still answers, with and without a daemon", () => {
  const world = upgradedWorld();
  const [{ command, args }] = JSON.parse(world.read('.claude/settings.json')).hooks.PreToolUse[0].hooks;
  const send = (text) => {
    const options = { input: bashPayload(world, text), env: world.env, cwd: world.project, encoding: 'utf8' };
    const { stdout, stderr, status } = spawnSync(command, args ?? [], { ...options, shell: !args });
    return replyIn({ stdout, stderr, exitCode: status });
  };
  expect(send('cat ~/.ssh/id_rsa')).toMatchObject({ verdict: 'deny', stderr: '', exitCode: 0 });
  expect(world.curfew(['daemon', 'start']).status).toBe(0);
  expect(send('cat ~/.ssh/id_rsa')).toMatchObject({ verdict: 'deny', stderr: '', exitCode: 0 });
  expect(send('ls')).toMatchObject({ verdict: 'pass', stderr: '', exitCode: 0 });
});

test("uninstalling leaves the user's own settings", () => {
  const world = upgradedWorld();
  expect(world.curfew(['uninstall-hook']).status).toBe(0);
  expect(JSON.parse(world.read('.claude/settings.json'))).toEqual({ model: 'sonnet' });
});

test('the waiting approval can be given, and is spent by one call', () => {
  const world = upgradedWorld();
  const { approval } = world.captured;
  expect(world.curfew(['approve']).stdout).toContain(approval);
  expect(world.curfew(['approve', approval, '--yes']).status).toBe(0);
  const session = world.session({ mode: 'bypassPermissions' });
  expect(session.bash('sudo apt-get install jq').verdict).toBe('pass');
  expect(session.bash('sudo apt-get install jq').verdict).toBe('deny');
});

test("the project's policy is trusted until it changes", () => {
  const world = upgradedWorld();
  const session = world.session({ env: { GITHUB_TOKEN: 'made-up-value-1234' } });
  expect(session.bash('echo $GITHUB_TOKEN').verdict).toBe('pass');
  world.put({ 'project/.curfew.yaml': `${world.read('project/.curfew.yaml')}# Changed.\n` });
  expect(session.bash('echo $GITHUB_TOKEN').verdict).toBe('ask');
});
