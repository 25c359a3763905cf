// Every command and door agrees on which policy is in force, and on what a rule's settings mean.
import { execFileSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { defaultPolicy } from '../../src/core/model/policy.ts';
import { allRules } from '../../src/core/rules/index.ts';
import { raise } from '../../src/core/rules/raise.ts';
import { confined } from '../../src/core/rules/raised.ts';
import { hookSession } from '../support/session.js';
import { CLI } from '../support/world.js';
import { policyWorld } from './support.js';

const denying = (command) => JSON.stringify({ commands: { deny_patterns: [command] } });

function installedWith(policy) {
  const world = policyWorld({ user: denying('default'), files: { 'team.yaml': policy } });
  const args = ['install-hook', '--agent', 'claude', '--no-daemon', '--config', join(world.home, 'team.yaml')];
  expect(world.curfew(args).status).toBe(0);
  return world;
}

describe('the policy given at install', () => {
  test('comes after the flag and the variable, and before the default', () => {
    const world = installedWith(denying('installed'));
    world.put({ 'flag.yaml': denying('flag'), 'variable.yaml': denying('variable') });
    const env = { CURFEW_CONFIG: join(world.home, 'variable.yaml') };
    const denied = (args, options) =>
      JSON.parse(world.curfew(['policy', 'show', '--json', ...args], options).stdout).policy.commands.deny.map(
        ({ text }) => text,
      );
    expect(denied(['--config', '../flag.yaml'], { env })).toEqual(['flag']);
    expect(denied([], { env })).toEqual(['variable']);
    expect(denied([])).toEqual(['installed']);
    expect(world.curfew(['check', 'installed']).stdout).toMatch(/^deny/);
  });

  test('keeps compact from pruning what its sink has not received, whatever other policy is named', () => {
    const world = installedWith(JSON.stringify({ sinks: [{ type: 'file', name: 'team', path: 'copies' }] }));
    hookSession(world, { installed: true }).bash('ls');
    expect(world.curfew(['sink', 'status']).stdout).toContain('1 event pending');
    for (const flags of [[], ['--config', world.userFile]]) {
      const { stdout } = world.curfew(['compact', '--prune-older-than', '0', ...flags]);
      expect(stdout).toMatch(/^Pruned 0 events.\nKeeping 1 older event/);
    }
  });
});

test("the hook, check and the library all refuse a write to Curfew's own code", () => {
  const world = installedWith('{}');
  const command = `echo x > ${dirname(CLI)}/hook.cjs`;
  expect(hookSession(world, { installed: true }).bash(command).reason).toContain('change-curfew');
  expect(world.curfew(['check', command]).stdout).toContain('change-curfew');
  const script = 'console.log(new (require(process.argv[1]).Guard)().judge(process.argv[2]).findings[0].rule)';
  const options = { cwd: world.project, env: world.env, encoding: 'utf8' };
  expect(execFileSync(process.execPath, ['-e', script, `${dirname(CLI)}/index.cjs`, command], options)).toBe(
    'change-curfew\n',
  );
});

describe('overrides', () => {
  test('take every rule that a finding can name', () => {
    const overrides = Object.fromEntries(allRules.map(({ id }) => [id, 'ask']));
    expect(policyWorld({ user: { overrides } }).load()).toMatchObject({ errors: [], policy: { overrides } });
  });

  test("turn a policy's own denial into a question, unless they come from an untrusted project", () => {
    const commands = { deny_patterns: ['npm test'] };
    const overrides = { 'policy-command': 'ask' };
    expect(policyWorld({ user: { commands, overrides } }).verdict('npm test')).toBe('ask');
    expect(policyWorld({ user: { commands }, project: { overrides } }).verdict('npm test')).toBe('deny');
  });

  test('change only the severity of what has already happened', () => {
    const under = (verdict) =>
      raise(confined('write'), 'writes /etc', { ...defaultPolicy, overrides: { 'confined-write': verdict } });
    expect(under('pass')).toMatchObject({ verdict: 'deny', severity: 'info' });
    expect(under('deny')).toMatchObject({ verdict: 'deny', severity: 'critical' });
  });
});
