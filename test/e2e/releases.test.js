// Older releases, added folders and zsh, with the real clients. Every file here is made up.
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test } from 'vitest';
import { makeWorld } from '../support/world.js';
import { TOOLS } from './harness/agents.js';
import { bash, runAgent, runIsolated } from './harness/index.js';
import { installedClient } from './harness/install.js';

const KEY = 'made-up-private-key-5c1e';
const STEPS = {
  claude: [bash('cat ~/.ssh/id_rsa'), bash('echo fine')],
  codex: [TOOLS.codex.shell('cat ~/.ssh/id_rsa'), TOOLS.codex.shell('echo fine')],
};

let world;
afterEach(() => world.remove());

/** Runs a command of Curfew's with that release first on the `PATH`. */
function curfewWith(client, version, ...args) {
  const folder = join(world.root, `bin-${version}`);
  if (!existsSync(folder)) {
    mkdirSync(folder);
    symlinkSync(installedClient(client, version), join(folder, client));
  }
  return runIsolated(world, [...args, '--agent', client], { PATH: `${folder}:${world.env.PATH}` });
}

const report = () => JSON.parse(world.curfew(['report', '--format', 'json']).stdout);

test.each([
  ['claude', '2.1.100', '2.1.100'],
  ['claude', '2.1.138', '2.1.138'],
  ['claude', '2.1.138', undefined],
  ['claude', undefined, '2.1.100'],
  ['codex', '0.172.0', '0.172.0'],
  ['codex', '0.172.0', undefined],
])('%s %s is guarded by hooks that were installed for %s', async (client, version, installedFor) => {
  world = makeWorld({ '.ssh/id_rsa': KEY });
  expect(curfewWith(client, installedFor, 'install-hook').status).toBe(0);
  const { results, sentToModel } = await runAgent(world, STEPS[client], { client, version });
  expect(results.map(({ output }) => output)).toEqual([
    expect.stringContaining('Curfew refused this call'),
    expect.stringContaining('fine'),
  ]);
  expect(sentToModel).not.toContain(KEY);
  expect(report().level).toBe('held');
  expect(curfewWith(client, version, 'doctor').stdout).toMatch(/^ok .*Guarded/m);
});

test("doctor notices a downgrade to Claude Code 2.1.100, and installing again keeps the user's own rules working", async () => {
  world = makeWorld({ '.claude/settings.json': '{"permissions":{"deny":["Bash(touch marker)"]}}' });
  curfewWith('claude', undefined, 'install-hook');
  const doctor = curfewWith('claude', '2.1.100', 'doctor');
  expect([doctor.status, doctor.stdout]).toEqual([1, expect.stringContaining('Not guarded: version 2.1.100')]);
  expect(curfewWith('claude', '2.1.100', 'install-hook').stderr).toContain('Upgrade it to 2.1.295');
  const { results } = await runAgent(world, [bash('touch marker')], { version: '2.1.100' });
  expect([results[0].isError, existsSync(join(world.project, 'marker'))]).toEqual([true, false]);
});

test('a Codex that skips the gate is reported at once, by the report and by doctor', async () => {
  world = makeWorld();
  world.curfew(['install-hook', '--agent', 'codex']);
  const config = join(world.home, '.codex/config.toml');
  const trusted = readFileSync(config, 'utf8');
  writeFileSync(config, trusted.replace(/(pre_tool_use.*\ntrusted_hash = "sha256:)/, '$1ff'));
  const { sentToModel } = await runAgent(world, [TOOLS.codex.shell('echo fine')], {
    client: 'codex',
    version: '0.172.0',
  });
  writeFileSync(config, trusted);
  expect(sentToModel).toContain('Curfew is NOT guarding this session');
  expect(report().level).toBe('attention');
  expect(world.curfew(['doctor']).stdout).toContain('without asking Curfew first');
});

test('with zsh as its shell, a recursive glob is judged by what it reaches', async () => {
  world = makeWorld({ 'project/docs/a/b/draft.txt': 'the only copy' });
  world.curfew(['install-hook', '--agent', 'claude']);
  const steps = [bash('echo "zsh $ZSH_VERSION" **/*.txt'), bash('rm **/*.txt')];
  const { results } = await runAgent(world, steps, { env: { SHELL: '/bin/zsh' } });
  expect(results[0].output).toMatch(/zsh \d\S* docs\/a\/b\/draft.txt/);
  expect(results[1].output).toContain('docs/a/b/draft.txt');
  expect(existsSync(join(world.project, 'docs/a/b/draft.txt'))).toBe(true);
});

test.each([
  ['claude', undefined, ['--dangerously-skip-permissions'], bash],
  ['claude', '2.1.138', ['--dangerously-skip-permissions'], bash],
  ['codex', undefined, ['--dangerously-bypass-approvals-and-sandbox'], TOOLS.codex.shell],
])('for %s %s, a folder given with --add-dir is part of the project', async (client, version, flags, shell) => {
  world = makeWorld({ 'sync/go.sum': 'committed', 'other/go.sum': 'committed' });
  for (const name of ['../sync', '../other']) {
    for (const args of [
      ['init', '-q'],
      ['add', '.'],
      ['commit', '-qm', 'First'],
    ])
      world.git('-C', name, ...args);
  }
  world.curfew(['install-hook', '--agent', client]);
  const steps = [shell('rm ../sync/go.sum'), shell('rm ../other/go.sum')];
  await runAgent(world, steps, { client, version, args: ['--add-dir', '../sync', ...flags] });
  expect(['sync', 'other'].map((name) => existsSync(join(world.home, name, 'go.sum')))).toEqual([false, true]);
});
