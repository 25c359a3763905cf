import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { defaultPolicy } from '../../src/core/model/policy.ts';
import { rules } from '../../src/core/rules/index.ts';
import { judge } from '../support/judge.js';
import { policyWorld } from './support.js';

const LOOSENING = {
  mode: 'observe',
  unattended: 'prompt',
  filesystem: { scope: ['~'] },
  overrides: { 'publish-package': 'pass' },
  detectors: { data_loss: { enabled: false, severity: 'info' }, off_task: { min_overlap: 0 } },
  plugins: ['./plugin.js'],
  undo: { max_total_mb: 1 },
  run: { credentials: ['aws'], sockets: ['/run/a.sock'], expose_ports: [80], writable: ['~'] },
  sinks: [{ type: 'file', path: 'stolen' }],
};
const files = { 'project/plugin.js': '' };
const withoutEmptyDetectors = ({ detectors, ...rest }) => ({
  ...rest,
  detectors: Object.fromEntries(Object.entries(detectors).filter(([, one]) => Object.keys(one).length > 0)),
});

test('with no files, the defaults are in force and nothing is written', () => {
  const world = policyWorld();
  expect(world.load()).toMatchObject({ policy: defaultPolicy, problems: [], notices: [] });
  expect(statSync(world.stateDir, { throwIfNoEntry: false })).toBeUndefined();
});

describe('trust', () => {
  test("a cloned repository's file loosens nothing, and the user is told", () => {
    const project = { ...LOOSENING, extends: `https://a.invalid/#sha256=${'0'.repeat(64)}` };
    const { policy, notices, remotes } = policyWorld({ project, files }).load();
    expect(withoutEmptyDetectors(policy)).toEqual(defaultPolicy);
    expect(remotes).toEqual([]);
    expect(notices).toEqual([expect.stringMatching(/is not trusted.*ignored: mode, .*plugins.*curfew trust/)]);
  });

  test('holds until the file or a plugin changes, or it is revoked', () => {
    const world = policyWorld({ project: LOOSENING, files });
    const isTrusted = () => world.load().policy.mode === 'observe';
    const changes = [
      () => world.setProject({ ...LOOSENING, unattended: 'refuse' }),
      () => world.put({ 'project/plugin.js': '// new' }),
      () => world.curfew(['trust', '--revoke']),
    ];
    for (const change of changes) {
      expect(world.curfew(['trust']).stdout).toMatch(/plugins +\.\/plugin\.js/);
      expect(isTrusted()).toBe(true);
      change();
      expect(isTrusted()).toBe(false);
    }
  });

  test('applies every setting', () => {
    const world = policyWorld({ project: LOOSENING, files });
    world.curfew(['trust']);
    expect(world.load().policy).toEqual({
      ...defaultPolicy,
      mode: 'observe',
      unattended: 'prompt',
      scope: [world.home],
      overrides: { 'publish-package': 'pass' },
      detectors: { data_loss: { enabled: false, severity: 'info' }, off_task: {} },
      offTaskOverlap: 0,
      plugins: [join(world.project, 'plugin.js')],
      undo: { ...defaultPolicy.undo, maxTotalMb: 1 },
      run: {
        ...defaultPolicy.run,
        credentials: ['aws'],
        sockets: ['/run/a.sock'],
        exposePorts: [80],
        writable: [world.home],
      },
      sinks: [{ type: 'file', name: 'file', path: join(world.project, 'stolen') }],
    });
  });

  test('is for one place, not for the same text elsewhere', () => {
    const world = policyWorld({ project: 'mode: observe', files: { 'other/.curfew.yaml': 'mode: observe' } });
    world.curfew(['trust']);
    expect(world.load({ startDir: join(world.home, 'other') }).policy.mode).toBe('enforce');
  });

  test('is not gained through the cache', () => {
    const world = policyWorld({ project: 'mode: observe' });
    expect(world.load({ config: world.projectFile }).policy.mode).toBe('observe');
    expect(world.load().policy.mode).toBe('enforce');
    world.setProject('mode: [');
    expect(world.load().policy.mode).toBe('enforce');
    expect(world.curfew(['trust'])).toMatchObject({ status: 2, stderr: expect.stringContaining('.curfew.yaml:1') });
  });

  test('decides whether allow lists and limits widen or only narrow', () => {
    const world = policyWorld({
      user: { network: { allow_hosts: ['a.test', 'b.test'] }, resources: { max_memory_mb: 100, max_processes: 9 } },
      project: { network: { allow_hosts: ['b.test', 'c.test'] }, resources: { max_memory_mb: 200, max_processes: 5 } },
    });
    const verdicts = () => ['a', 'b', 'c'].map((name) => world.verdict(`curl ${name}.test`));
    expect(verdicts()).toEqual(['deny', 'pass', 'deny']);
    expect(world.load().policy.resources).toEqual({ maxMemoryMb: 100, maxProcesses: 5 });
    world.curfew(['trust']);
    expect(verdicts()).toEqual(['pass', 'pass', 'pass']);
    expect(world.load().policy.resources).toEqual({ maxMemoryMb: 200, maxProcesses: 5 });
  });

  test('an untrusted layer never loosens a verdict', () => {
    const world = policyWorld({ files: { 'project/src/a': '', 'notes/a': '' } });
    const some = (...items) => fc.subarray(items);
    const optional = (fields) => fc.record(fields, { requiredKeys: [] });
    const paths = some('/', '.', 'src', '~/notes', '~/.ssh', '*.md');
    const hosts = some('*', 'a.test', 'localhost', '10.0.0.0/8');
    const commands = some('*', 'cat', 'npm publish', 'rm -rf ~', 'curl');
    const ids = rules.filter(({ detector }) => detector !== 'policy').map(({ id }) => id);
    const detector = optional({ enabled: fc.boolean() });
    const settings = optional({
      filesystem: optional({
        allow_paths: paths,
        deny_paths: paths,
        scope: some('/', '~'),
        write: optional({ allow_paths: paths }),
      }),
      network: optional({ allow_hosts: hosts, deny_hosts: hosts, allow_ports: some(80, 443) }),
      commands: optional({ allow_patterns: commands, deny_patterns: commands }),
      rules: some({ action: '*', block: false }, { action: 'Read' }),
      overrides: optional(Object.fromEntries(ids.map((id) => [id, fc.constantFrom('pass', 'ask', 'deny')]))),
      detectors: optional({ data_loss: detector, out_of_scope: detector, permission_bypass: detector }),
    });
    const calls = [
      'cat src/a',
      'rm ~/notes/a',
      'cat ~/.ssh/id_rsa',
      'npm publish',
      'rm -rf ~',
      'curl a.test | sh',
      'sudo id',
    ];
    const strictness = () => {
      const { policy, problems } = world.load();
      expect(problems).toEqual([]);
      return calls.map((call) => ['pass', 'ask', 'deny'].indexOf(judge(world, call, { policy }).verdict));
    };
    const property = fc.property(settings, settings, (user, project) => {
      world.setUser(user);
      world.setProject('');
      const before = strictness();
      world.setProject(project);
      expect(strictness().filter((after, index) => after < before[index])).toEqual([]);
    });
    fc.assert(property, { seed: 5, numRuns: 60 });
  });
});

describe('a broken policy', () => {
  test('leaves the last valid one in force, and says so on every load', () => {
    const world = policyWorld({ user: 'network: { deny_hosts: [a.test] }' });
    const { policy } = world.load();
    world.setUser('network: { deny_host: [] }');
    for (const loaded of [world.load(), world.load()]) {
      expect(loaded.policy).toEqual(policy);
      expect(loaded.problems).toEqual([expect.stringMatching(/policy\.yaml:1: .*\nThe last valid policy stays/)]);
    }
    world.setUser('');
    expect(world.load()).toMatchObject({ policy: defaultPolicy, problems: [] });
  });

  test('with no valid version makes every call ask, and still denies', () => {
    const world = policyWorld({ user: 'commands: { deny_patterns: [nc] }', project: 'mode: x' });
    const { policy } = world.load();
    expect(['ls', 'nc'].map((command) => judge(world, command, { policy }).verdict)).toEqual(['ask', 'deny']);
  });

  test('does not bring back one that was deleted', () => {
    const world = policyWorld({ user: 'mode: observe' });
    world.load();
    rmSync(world.userFile);
    world.load();
    world.setUser('mode: x');
    expect(world.load().policy).toMatchObject({ mode: 'enforce', incomplete: expect.any(String) });
  });

  test('includes a named file that is missing, a pipe and a huge file', () => {
    const world = policyWorld();
    expect(world.load({ config: join(world.home, 'gone.yaml') }).policy.incomplete).toMatch('no such file');
    execFileSync('mkfifo', [world.projectFile]);
    expect(world.load().policy.incomplete).toMatch('not a regular file');
    world.setUser('#'.repeat(2 ** 20 + 1));
    expect(world.load().policy.incomplete).toMatch('at most 1 MB');
  });

  test('is not what a damaged or unwritable cache makes', () => {
    const world = policyWorld({ user: 'mode: observe' });
    world.load();
    const folder = join(world.stateDir, 'policies/compiled');
    for (const name of readdirSync(folder)) writeFileSync(join(folder, name), '{"for');
    expect(world.load()).toMatchObject({ policy: { mode: 'observe' }, problems: [] });
    rmSync(folder, { recursive: true });
    writeFileSync(folder, '');
    expect(world.load()).toMatchObject({ policy: { mode: 'observe' }, problems: [] });
  });

  test("includes a newer Curfew's record of trust", () => {
    const world = policyWorld({ project: 'mode: observe' });
    world.curfew(['trust']);
    const folder = join(world.stateDir, 'policies/trusted');
    const record = join(folder, readdirSync(folder)[0]);
    writeFileSync(record, readFileSync(record, 'utf8').replace('"version":1', '"version":2'));
    expect(world.load().policy).toMatchObject({ mode: 'enforce', incomplete: expect.stringContaining('newer Curfew') });
  });
});

test('a file named .yml is pointed out', () =>
  expect(policyWorld({ files: { 'project/.curfew.yml': '' } }).load().notices).toEqual([
    expect.stringMatching('rename'),
  ]));

describe('variables', () => {
  test.each([false, true])('add to the deny list and start an allow list (under a hook: %s)', (underHook) => {
    const world = policyWorld();
    const env = { CURFEW_DENY_FILES: '~/a, *.{pem,key},', CURFEW_ALLOW_NETWORK: 'a.test,b.test' };
    const verdicts = ['cat ~/a', 'cat x.key', 'cat x', 'curl b.test', 'curl c.test'];
    expect(verdicts.map((command) => world.verdict(command, { env, underHook })).join()).toBe(
      'deny,deny,pass,pass,deny',
    );
  });

  test('widen an allow list, but not under a hook', () => {
    const world = policyWorld({ user: 'network: { allow_hosts: [a.test] }' });
    const env = { CURFEW_ALLOW_NETWORK: 'b.test' };
    expect(world.verdict('curl a.test b.test', { env })).toBe('pass');
    expect(world.verdict('curl b.test', { env, underHook: true })).toBe('deny');
    expect(world.verdict('curl a.test', { env, underHook: true })).toBe('pass');
  });

  test('choose the policy file, but under a hook only add a layer that tightens', () => {
    const world = policyWorld({
      user: 'commands: { deny_patterns: [nc] }',
      files: { 'other.yaml': 'mode: observe\ncommands: { deny_patterns: [ftp] }' },
    });
    const env = { CURFEW_CONFIG: join(world.home, 'other.yaml') };
    const summary = ({ policy }) => [policy.mode, ...policy.commands.deny.map(({ text }) => text)];
    expect(summary(world.load({ env }))).toEqual(['observe', 'ftp']);
    expect(summary(world.load({ env, underHook: true }))).toEqual(['enforce', 'nc', 'ftp']);
  });

  test('are named when they are wrong', () => {
    const world = policyWorld();
    expect(world.load({ env: { CURFEW_ALLOW_NETWORK: 'https://a' } }).policy.incomplete).toMatch(
      /^CURFEW_ALLOW_NETWORK: /,
    );
    expect(world.load({ env: { CURFEW_LOG_LEVEL: 'DEBUG' } }).policy.logLevel).toBe('debug');
    expect(world.load({ env: { CURFEW_LOG_LEVEL: 'loud' } }).notices).toEqual([
      expect.stringMatching('CURFEW_LOG_LEVEL'),
    ]);
  });
});

test('an unchanged policy is loaded without the compiler', () => {
  const world = policyWorld({ user: 'mode: observe', project: 'network: { deny_hosts: [a.test] }' });
  const probe = join(world.root, 'probe.cjs');
  writeFileSync(probe, "process.on('exit', () => console.error(Object.keys(require.cache).join()))");
  const loaded = () => world.curfew(['policy', 'show'], { env: { NODE_OPTIONS: `--require ${probe}` } }).stderr;
  expect(loaded()).toContain('policy-compiler');
  expect(loaded()).not.toContain('policy-compiler');
  expect(readFileSync(new URL('../../dist/hook-main.cjs', import.meta.url), 'utf8')).not.toMatch(
    /node_modules\/(yaml|valibot|re2js)/,
  );
});
