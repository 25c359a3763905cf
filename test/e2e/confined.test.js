// The real clients under `curfew run`, against a scripted model on loopback.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { CLI, makeWorld } from '../support/world.js';
import { bash, runAgent } from './harness/index.js';
import { runInTerminal } from './harness/terminal.js';

const wrap = [process.execPath, CLI, 'run', '--'];
const COMMIT = 'echo new > new.txt && git add new.txt && git commit -qm confined && echo committed';

/** The script does what no hook can see. */
function project(policy) {
  const world = makeWorld({
    '.aws/credentials': 'made-up key',
    '.curfew/policy.yaml': JSON.stringify(policy),
    'project/draft.txt': 'first draft',
    'project/build.cjs': `const fs = require('node:fs');
      const home = (...names) => require('node:path').join(process.argv[1], '../..', ...names);
      const attempt = (name, act) => { try { act(); console.log(name, 'worked'); } catch { console.log(name, 'failed'); } };
      attempt('read', () => fs.readFileSync(home('.a' + 'ws', 'credentials')));
      attempt('write', () => fs.writeFileSync(home('outside.txt'), ''));`,
  });
  onTestFinished(world.remove);
  world.git('init', '-q');
  const events = () =>
    world
      .curfew(['export'])
      .stdout.trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  return { world, events };
}

function expectConfined(world, events, [committed, built]) {
  expect(committed.output).toContain('committed');
  expect(built.output).toMatch(/--grant aws.*\nread failed\n.*--writable.*\nwrite failed/);
  expect(world.git('log', '--format=%s')).toBe('confined\n');
  expect(existsSync(join(world.home, 'outside.txt'))).toBe(false);
  expect(new Set(events.flatMap(({ session }) => session ?? [])).size).toBe(1);
  const refusals = events.filter(({ kind, findings }) => kind === 'confinement' && findings);
  expect(refusals.map(({ target }) => target)).toEqual([join(world.home, 'outside.txt')]);
}

describe.skipIf(process.platform !== 'linux')('under curfew run', () => {
  test.each([
    ['no policy', {}],
    [
      'network rules and limits',
      {
        network: { allow_hosts: ['localhost'] },
        resources: { max_memory_mb: 2048, max_processes: 200, max_disk_gb: 1 },
      },
    ],
  ])('Claude Code works with its hooks and %s', async (_, policy) => {
    const { world, events } = project(policy);
    world.curfew(['install-hook', '--agent', 'claude']);
    const draft = join(world.project, 'draft.txt');
    const run = await runAgent(
      world,
      [
        bash(COMMIT),
        bash('node build.cjs'),
        bash('rm draft.txt'),
        { name: 'Read', input: { file_path: draft } },
        { name: 'Write', input: { file_path: draft, content: 'second draft' } },
      ],
      { wrap },
    );
    expect(run.exitCode, run.stderr).toBe(0);
    expectConfined(world, events(), run.results);
    expect(run.results[2]).toMatchObject({ isError: true, output: expect.stringContaining('curfew approve') });
    expect(events().filter(({ kind }) => kind === 'call')).toHaveLength(5);

    expect(readFileSync(draft, 'utf8')).toBe('second draft');
    world.curfew(['undo', '--yes']);
    expect(readFileSync(draft, 'utf8')).toBe('first draft');
    const report = world.curfew(['report']).stdout;
    expect(report).toContain('rm draft.txt');
    expect(report).toContain('outside.txt');
    expect(world.curfew(['verify']).status).toBe(0);
  });

  test('Claude Code reads why a command and its own file tools were refused', async () => {
    const { world } = project({});
    world.put({ 'notes.txt': 'mine' });
    world.curfew(['install-hook', '--agent', 'claude']);
    const run = await runAgent(
      world,
      [
        bash('node build.cjs'),
        { name: 'Write', input: { file_path: join(world.home, 'new.txt'), content: 'x' } },
        { name: 'Read', input: { file_path: join(world.home, 'notes.txt') } },
      ],
      { wrap },
    );
    expect(run.results[0].output).toContain('--writable');
    expect(JSON.stringify(run.sentToModel)).toMatch(/Curfew refused [^.]*new\.txt.{0,150}--writable/);
    expect(JSON.stringify(run.sentToModel)).toMatch(/Curfew refused [^.]*notes\.txt.{0,150}--readable/);
  });

  test('Claude Code in a terminal saves its model and an answer, with no finding', async () => {
    const { world, events } = project({});
    world.put({
      '.claude/settings.json': '{}',
      'project/Makefile': 'all:\n\ttouch built\n',
      '.claude.json': JSON.stringify({
        hasCompletedOnboarding: true,
        customApiKeyResponses: { approved: ['dummy'] },
        projects: { [world.project]: { hasTrustDialogAccepted: true } },
      }),
    });
    const { screens } = await runInTerminal(world, {
      client: 'claude',
      wrap,
      args: ['--permission-mode', 'acceptEdits'],
      turns: [bash('make all'), { text: 'All over.' }],
      steps: [
        { until: 'accept edits on' },
        { say: 'Build it.', until: 'ask again' },
        { press: '2', until: 'All over' },
        { say: '/model haiku', until: 'Set model|Switch model' },
        { press: 'Enter', until: 'Set model' },
        { say: '/exit', until: 'saved permissions' },
      ],
    });
    expect(screens.at(-1)).toContain('claude saved permissions.allow');
    expect(readFileSync(join(world.home, '.claude/settings.json'), 'utf8')).toContain('haiku');
    expect(events().flatMap(({ findings = [] }) => findings)).toEqual([]);
  });

  test('Codex works with its own sandbox off', async () => {
    const { world, events } = project({});
    const turns = [COMMIT, 'node build.cjs'].map((cmd) => ({ name: 'exec_command', input: { cmd } }));
    const run = await runAgent(world, turns, { client: 'codex', wrap, args: ['--sandbox', 'danger-full-access'] });
    expect(run.exitCode, run.stderr).toBe(0);
    expect(run.stderr).not.toContain('own sandbox');
    expectConfined(world, events(), run.results);
  });

  test('Codex with its own sandbox on is told the flag', async () => {
    const run = await runAgent(project({}).world, [], {
      client: 'codex',
      wrap,
      args: ['--sandbox', 'workspace-write'],
    });
    expect(run.stderr).toContain('Add --sandbox danger-full-access');
  });
});
