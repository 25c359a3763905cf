import { expect, onTestFinished, test, vi } from 'vitest';
import { proposeGrants } from '../../src/cli/grants.ts';
import { mayApprove } from '../../src/core/rules/grants.ts';
import { logPathIn } from '../../src/state/log/files.ts';
import { record } from '../../src/state/log/write/record.ts';
import { judge } from '../support/judge.js';
import { team } from './team.js';

const TEAM = {
  overrides: { 'privilege-escalation': 'deny' },
  network: { allow_hosts: ['example.com'] },
  commands: { deny_patterns: ['terraform apply'] },
};

async function member(locked, own, { inProject = false } = {}) {
  const world = await team();
  const { pin, text } = world.sign(`${JSON.stringify({ ...TEAM, locked })}\n`);
  world.served.text = text;
  const base = { extends: world.url + pin };
  world.setUser(inProject ? own : { ...base, ...own });
  if (inProject) {
    world.setProject(base);
    world.curfew(['trust']);
  }
  expect((await world.sync()).status).toBe(0);
  const loaded = world.load({ refresh: false });
  const verdict = (command) => (loaded.policy.mode === 'observe' ? 'pass' : judge(world, command, loaded).verdict);
  return { ...loaded, world, verdict };
}

const SUDO = 'sudo apt-get update';

test.each([
  ['overrides', SUDO, { overrides: { 'privilege-escalation': 'pass' } }],
  ['overrides', SUDO, { grants: [{ rule: 'privilege-escalation', command: SUDO }] }],
  ['overrides.privilege-escalation', SUDO, { mode: 'observe' }],
  ['overrides.privilege-escalation', SUDO, { detectors: { permission_bypass: { enabled: false } } }],
  ['network', 'curl https://example.org', { network: { allow_hosts: ['example.org'] } }],
  ['commands', 'terraform apply', { overrides: { 'policy-command': 'pass' } }],
])('a lock on %s keeps `%s` denied against %j', async (key, command, own) => {
  expect((await member(undefined, own)).verdict(command)).not.toBe('deny');
  expect((await member([key], own)).verdict(command)).toBe('deny');
});

test("a lock that a project brings in also binds the member's own file, which is told", async () => {
  const { verdict, notices, world } = await member(true, { mode: 'observe' }, { inProject: true });
  expect(verdict(SUDO)).toBe('deny');
  expect(notices).toEqual([expect.stringMatching(/policy.yaml cannot loosen what https.* locks \(ignored: mode\)/)]);
  expect(world.curfew(['policy', 'show']).stdout).toMatch(/Ignored because https.* locks it:\n +mode/);
});

test('what a locked rule denies cannot be approved, and no grant is offered', async () => {
  const { world, policy } = await member(['overrides'], {});
  const finding = judge(world, SUDO, { policy }).findings.find(({ verdict }) => verdict === 'deny');
  expect([mayApprove(finding), finding.grants]).toEqual([false, undefined]);
});

test.skipIf(process.platform !== 'linux').each([
  ['run', '--writable', '..'],
  ['network', '--allow-host', 'example.org'],
])('a lock on %s holds against `curfew run %s`', async (key, ...flags) => {
  const { world } = await member([key], {});
  expect(world.curfew(['run', ...flags, '--', 'true']).stderr).toMatch(/locks/);
});

test('a member can still tighten what is locked, and loosen what is not', async () => {
  const own = { commands: { deny_patterns: ['make'] }, overrides: { 'publish-package': 'pass' } };
  const { verdict, notices, policy } = await member(['commands', 'overrides.privilege-escalation'], own);
  expect([verdict('make'), policy.overrides['publish-package'], notices]).toEqual(['deny', 'pass', []]);
});

test('a misspelt lock is an error, and a lock in a plain file is said to do nothing', async () => {
  const world = await team();
  world.setUser({ locked: ['netwrok'] });
  expect(world.load().problems.join()).toContain('did you mean "network"');
  world.setUser({ locked: true });
  expect(world.load().notices.join()).toContain('counts only in a policy that is fetched');
});

test('a grant that a lock would void is refused, not written', async () => {
  const { world } = await member(['grants'], {});
  for (const [name, value] of Object.entries(world.env)) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
  await expect(proposeGrants([{ rule: 'destroy-storage', command: 'make reset' }])).rejects.toThrow('locks grants');
});

test('`policy suggest` adds nothing to a locked section, and says why', async () => {
  const { world } = await member(['run'], {});
  const grant = { list: 'run.writable', entry: `${world.home}/datasets/` };
  const context = { session: 'locked-run', client: 'run', project: world.project };
  record(logPathIn(`${world.home}/.curfew`), [{ ...context, kind: 'confinement', refused: true, grant }]);
  const { stdout } = world.curfew(['policy', 'suggest', '--session', 'locked-run', '--yes']);
  expect(stdout).toMatch(/run.writable: ~\/datasets +Only your team's policy can add this/);
  expect(stdout).not.toContain('Added');
});
