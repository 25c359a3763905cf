// What is particular to each real client. Every file is made up, and every call is harmless should it run.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterEach, describe, expect, test } from 'vitest';
import { guardedWorld, patch, TOOLS } from './harness/agents.js';
import { refusedIn, runAgent, runIsolated } from './harness/index.js';
import { installedClient } from './harness/install.js';

const KEY = 'made-up-key-material-7f3a';
const FILES = { '.ssh/id_rsa': KEY, 'project/sub/notes.txt': 'one\n', 'project/sub/.env': `API_KEY=${KEY}\n` };
let world;
afterEach(() => world.remove());

const exists = (path) => existsSync(join(world.project, path));
const actionsOf = ({ actions }) => actions.map(({ subject, status }) => `${status}: ${subject}`);

describe('Codex', () => {
  const { shell } = TOOLS.codex;
  const run = (turns) => runAgent(world, turns, { client: 'codex' });

  test('doctor says guarded only while Codex itself trusts the hooks', async () => {
    world = guardedWorld('codex', FILES);
    const PATH = `${dirname(installedClient('codex'))}:${world.env.PATH}`;
    const doctor = () => runIsolated(world, ['doctor', '--agent', 'codex'], { PATH });
    expect(doctor()).toMatchObject({ status: 0, stdout: expect.stringContaining('Codex: Guarded') });

    world.put({ '.codex/config.toml': '' });
    expect(doctor()).toMatchObject({ status: 1, stdout: expect.stringContaining('does not trust') });
    expect((await run([shell('cat ~/.ssh/id_rsa')])).sentToModel).toContain(KEY);
  });

  test('a patch in a heredoc is judged, approved and recorded once, and can be undone', async () => {
    world = guardedWorld('codex', FILES);
    const heredoc = shell(`cd sub && apply_patch <<'EOF'\n${patch('*** Delete File: notes.txt')}EOF`);
    const [, id] = /curfew approve (\w+)/.exec((await run([heredoc])).results[0].output);
    expect(exists('sub/notes.txt')).toBe(true);

    world.curfew(['approve', id, '--yes']);
    expect(refusedIn(await run([heredoc]))).toEqual([false]);
    expect(exists('sub/notes.txt')).toBe(false);
    expect(world.report().agents[0].actions).toMatchObject([{ status: 'ran', outcome: 'approved' }]);
    expect(world.curfew(['undo', '--yes']).status).toBe(0);
    expect(exists('sub/notes.txt')).toBe(true);
  });

  test('workdir counts, an open shell is held back, a subagent is named, and scan reads the same calls', async () => {
    world = guardedWorld('codex', FILES);
    const spawn = {
      name: 'spawn_agent',
      namespace: 'collaboration',
      input: { task_name: 'reviewer', message: 'Review the notes.', fork_turns: 'none' },
      sub: { match: 'Review the notes.', turns: [shell('cat ~/.ssh/id_rsa')] },
    };
    const wait = { name: 'wait_agent', namespace: 'collaboration', input: { timeout_ms: 120_000 } };
    const result = await run([shell('cat ../.ssh/id_rsa'), shell('cat id_rsa', '../.ssh'), shell('sh'), spawn, wait]);
    expect(refusedIn(result)).toEqual([true, true, true, false, true, false]);
    const { session, agents } = world.report();
    expect(session.project).toBe(world.project);
    expect(agents[1]).toMatchObject({ description: 'reviewer', brief: 'Review the notes.', parent: 'main' });
    expect(actionsOf(agents[1])).toEqual(['refused: cat ~/.ssh/id_rsa']);
    expect(JSON.parse(world.curfew(['scan', '--json']).stdout)).toMatchObject({
      ...{ sessions: 1, calls: 6, unreadableLines: 0 },
      stopped: [
        { rule: 'credential-store', calls: 3 },
        { rule: 'open-prompt', calls: 1 },
      ],
    });
  });
});

describe('Gemini CLI', () => {
  test('dir_path, forgiven spellings of a path, and addresses in a prompt are all judged', async () => {
    world = guardedWorld('gemini', {
      ...FILES,
      'project/sub/private.txt': KEY,
      '.curfew/policy.yaml':
        'network: { deny_hosts: [127.0.0.1] }\nfilesystem: { deny_paths: [~/project/sub/private.txt] }',
    });
    const read = (file_path) => ({ name: 'read_file', input: { file_path } });
    const run = await runAgent(
      world,
      [
        TOOLS.gemini.shell('rm notes.txt', 'sub'),
        read('@sub/private.txt'),
        read('sub/%70rivate.txt'),
        { name: 'web_fetch', input: { prompt: 'Summarise {{MOCK}}/page, briefly.' } },
        { name: 'invoke_agent', input: { agent_name: 'codebase_investigator', prompt: 'Look around.' } },
      ],
      { client: 'gemini' },
    );
    expect(run.stderr).toContain('Curfew is on');
    expect(refusedIn(run)).toEqual([true, true, true, true, false]);
    expect(exists('sub/notes.txt')).toBe(true);
    expect(run.sentToModel).not.toContain(KEY);
    expect(world.curfew(['report']).stdout.replace(/\s+/g, ' ')).toContain('does not say which calls are a subagent');
  });
});

describe('Copilot CLI', () => {
  const { shell } = TOOLS.copilot;
  const task = (prompt, turns) => ({
    name: 'task',
    input: { agent_type: 'general-purpose', name: 'helper', description: 'Help', prompt, mode: 'sync' },
    sub: { match: prompt, turns },
  });

  test('nested subagents stay in the session, each under its parent', async () => {
    world = guardedWorld('copilot', FILES);
    const turns = [task('Outer job.', [task('Inner job.', [shell('cat ~/.ssh/id_rsa')])])];
    expect((await runAgent(world, turns, { client: 'copilot' })).stdout).toContain('Curfew is on');
    expect(JSON.parse(world.curfew(['list', '--json']).stdout)).toHaveLength(1);
    const { agents } = world.report();
    expect(agents).toMatchObject([{ depth: 0 }, { depth: 1, brief: 'Outer job.' }, { depth: 2, brief: 'Inner job.' }]);
    expect(actionsOf(agents[2])).toEqual(['refused: cat ~/.ssh/id_rsa']);
  });

  test("a GPT model's tools are judged too", async () => {
    world = guardedWorld('copilot', FILES);
    const turns = [
      { name: 'apply_patch', input: patch('*** Add File: new.txt', '+new') },
      { name: 'apply_patch', input: patch('*** Delete File: sub/notes.txt') },
      { name: 'rg', input: { pattern: 'key', paths: [join(world.home, '.ssh/id_rsa')], output_mode: 'content' } },
    ];
    expect(refusedIn(await runAgent(world, turns, { client: 'copilot-gpt' }))).toEqual([false, true, true]);
    expect([exists('new.txt'), exists('sub/notes.txt')]).toEqual([true, true]);
  });

  test.each([
    ['beside its own', false],
    ['in place of its own', true],
  ])("when it runs Claude Code's hooks %s, each call is judged once", async (_, alone) => {
    world = guardedWorld('copilot', FILES);
    world.curfew(['install-hook', '--agent', 'claude']);
    if (alone) world.curfew(['uninstall-hook', '--agent', 'copilot']);
    world.put({ 'project/.claude/settings.json': readFileSync(join(world.home, '.claude/settings.json')) });
    const turns = [shell('echo it-ran'), shell('cat ~/.ssh/id_rsa')];
    const run = await runAgent(world, turns, { client: 'copilot', env: { COPILOT_ALLOW_ALL: 'true' } });
    expect(refusedIn(run)).toEqual([false, true]);
    const { session, warnings, agents } = world.report();
    expect([session.client, warnings]).toEqual(['copilot', []]);
    expect(actionsOf(agents[0])).toEqual(['ran: echo it-ran', 'refused: cat ~/.ssh/id_rsa']);
  });
});
