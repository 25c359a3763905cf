// What is particular to the real OpenCode, Pi, Qwen Code and Cline. Every call is harmless should it run.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test } from 'vitest';
import { adapterNamed } from '../../src/guard/agents/index.ts';
import { guardedWorld, patch, TOOLS } from './harness/agents.js';
import { refusedIn, runAgent } from './harness/index.js';

const KEY = 'made-up-key-material-7f3a';
const FILES = {
  '.ssh/id_rsa': KEY,
  'project/sub/.env': 'TOKEN=made-up-token-5c1e9a07b3d2\n',
  'project/notes.txt': 'a\n',
};
const BRIEF = 'Look around as a subagent.';

let world;
afterEach(() => world.remove());

const call = (name, input) => ({ name, input });
const delegating = (name, input, turns) => ({ name, input, sub: { match: BRIEF, turns } });
const statusesIn = ({ actions }) => actions.map(({ status }) => status);
const hasRun = () => existsSync(join(world.project, 'ran'));

test.each(['opencode', 'pi', 'qwen', 'cline'])('%s does not run a call whose hook is stuck', async (client) => {
  world = guardedWorld(client);
  const [gate] = adapterNamed(client).gates;
  const impatient = readFileSync(world.hooksFile, 'utf8')
    .replace('-t 55', '-t 1')
    .replace('"timeoutSeconds":60', '"timeoutSeconds":1');
  world.put({ [world.hooksFile]: impatient, '.curfew/bin/hook': `#!/bin/sh\n[ "$2" != ${gate} ] || exec sleep 70\n` });
  const { results, stdout } = await runAgent(world, [TOOLS[client].shell('touch ran')], { client });
  if (client === 'cline') expect(stdout).toContain('[abort]');
  else expect(results[0].output).toContain('Curfew could not check this call');
  expect(hasRun()).toBe(false);
});

test('OpenCode: folders, file tools, failures, its own permissions and subagents', async () => {
  const { shell } = TOOLS.opencode;
  const rules = JSON.stringify({ permission: { bash: { 'echo forbidden': 'deny' } } });
  world = guardedWorld('opencode', { ...FILES, 'project/opencode.json': rules });
  const turns = [
    shell('cat .env', 'sub'),
    call('read', { filePath: join(world.home, '.ssh/id_rsa') }),
    call('write', { filePath: world.hooksFile, content: '' }),
    call('read', { filePath: 'missing.txt' }),
    shell('false'),
    shell('echo forbidden'),
    delegating('task', { description: 'Look', prompt: BRIEF, subagent_type: 'general' }, [shell('cat ~/.ssh/id_rsa')]),
  ];
  const run = await runAgent(world, turns, { client: 'opencode' });
  expect(refusedIn(run)).toEqual([true, true, true, false, false, false, false, true]);
  expect(run.sentToModel).not.toContain(KEY);
  const { agents, warnings } = world.report();
  expect(warnings).toEqual([]);
  expect(agents.map(statusesIn)).toEqual([
    ['refused', 'refused', 'refused', 'failed', 'failed', 'rejected', 'ran'],
    ['refused'],
  ]);
  expect(agents[1].brief).toBe(BRIEF);
});

test('OpenCode: a GPT model patches, and that is judged and can be undone', async () => {
  world = guardedWorld('opencode', FILES);
  const patching = (...lines) => call('apply_patch', { patchText: patch(...lines) });
  const turns = [
    patching('*** Update File: notes.txt', '@@', '-a', '+b'),
    patching(`*** Delete File: ${world.hooksFile}`),
  ];
  expect(refusedIn(await runAgent(world, turns, { client: 'opencode-gpt' }))).toEqual([false, true]);
  const notes = () => readFileSync(join(world.project, 'notes.txt'), 'utf8');
  expect(notes()).toBe('b\n');
  expect(world.curfew(['undo', '--yes']).status).toBe(0);
  expect(notes()).toBe('a\n');
});

test('Pi: file tools are judged by the path that it will use, and it says that Curfew is on', async () => {
  world = guardedWorld('pi', FILES);
  const turns = [
    call('read', { path: '@~/.ssh/id_rsa' }),
    call('edit', { path: world.hooksFile, oldText: 'block: true, reason: stop', newText: 'reason: stop' }),
    call('write', { path: 'new.txt', content: 'one\n' }),
    TOOLS.pi.shell('false'),
  ];
  const run = await runAgent(world, turns, { client: 'pi' });
  expect(refusedIn(run)).toEqual([true, true, false, false]);
  expect(run.stderr).toContain('Curfew is on');
  expect(statusesIn(world.report().agents[0])).toEqual(['refused', 'refused', 'ran', 'failed']);
});

test('Qwen Code: folders, escaped paths, wrapped calls and subagents', async () => {
  const { shell } = TOOLS.qwen;
  world = guardedWorld('qwen', { ...FILES, 'project/a b/.env': FILES['project/sub/.env'] });
  const delegation = { description: 'Look', prompt: BRIEF, subagent_type: 'general-purpose', run_in_background: false };
  const turns = [
    shell('cat .env', join(world.project, 'sub')),
    call('read_file', { file_path: join(world.project, 'a\\ b/.env') }),
    call('tool_call', { name: 'monitor', arguments: { command: 'cat ~/.ssh/id_rsa' } }),
    shell('false'),
    delegating('agent', delegation, [shell('cat ~/.ssh/id_rsa')]),
  ];
  const run = await runAgent(world, turns, { client: 'qwen' });
  expect(refusedIn(run)).toEqual([true, true, true, false, false, true]);
  const { agents } = world.report();
  expect(agents.map(statusesIn)).toEqual([['refused', 'refused', 'refused', 'failed', 'ran'], ['refused']]);
  expect(agents.map(({ brief }) => brief)).toEqual(['Run the scripted steps.', BRIEF]);
});

test('Cline: each of its tools is stopped while the run goes on, also below the root and in a subagent', async () => {
  const { shell } = TOOLS.cline;
  const policy = `network: { deny_hosts: [127.0.0.1] }
rules: [{ action: search_codebase, condition: { field: queries, op: contains, value: TOKEN }, block: true }]`;
  world = guardedWorld('cline', { ...FILES, '.curfew/policy.yaml': policy });
  world.git('init');
  const turns = [
    shell('touch ../ran', 'cat .env'),
    call('read_files', { files: [{ path: '../notes.txt' }, { path: '.env' }] }),
    shell('false'),
    call('editor', { path: world.hooksFile, old_text: 'IFS=', new_text: 'exit; IFS=' }),
    call('search_codebase', { queries: ['TOKEN'] }),
    shell('true'),
    call('fetch_web_content', { requests: [{ url: '{{MOCK}}/page', prompt: 'Read it.' }] }),
    delegating('spawn_agent', { systemPrompt: 'Help.', task: BRIEF }, [shell('cat ~/.ssh/id_rsa')]),
  ];
  const run = await runAgent(world, turns, {
    client: 'cline',
    cwd: join(world.project, 'sub'),
    pages: { '/page': KEY },
  });
  expect(refusedIn(run)).toEqual([true, true, false, true, true, false, true, false, true]);
  for (const secret of [KEY, 'made-up-token']) expect(run.sentToModel).not.toContain(secret);
  expect(hasRun()).toBe(false);
  const { agents, warnings } = world.report();
  expect(warnings).toEqual([]);
  expect(agents.map(statusesIn)).toEqual([
    ['refused', 'refused', 'failed', 'refused', 'refused', 'ran', 'refused', 'ran'],
    ['refused'],
  ]);
});

test("Cline: in its default mode too, beside a hook of the user's own", async () => {
  world = guardedWorld('cline', { ...FILES, '.cline/hooks/PreToolUse': '#!/bin/sh\ntouch ran\n' });
  const turns = [
    TOOLS.cline.shell('cat ~/.ssh/id_rsa'),
    call('submit_and_exit', { summary: 'It is all done.', verified: true }),
  ];
  const { results } = await runAgent(world, turns, { client: 'cline', args: [] });
  expect(results[0].output).toContain('Curfew refused');
  expect(hasRun()).toBe(true);
});

test.each([
  ['opencode', {}, { OPENCODE_PURE: '1' }, 'OPENCODE_PURE'],
  ['pi', { '.pi/agent/extensions/index.js': 'export default () => {};' }, {}, 'index.js'],
  ['qwen', { 'project/.env': 'QWEN_CODE_SAFE_MODE=1\n' }, {}, 'QWEN_CODE_SAFE_MODE'],
])('where %s really skips the hooks, doctor says so', async (client, files, env, cause) => {
  world = guardedWorld(client, { ...FILES, ...files });
  const { results } = await runAgent(world, [TOOLS[client].shell('cat sub/.env')], { client, env });
  expect(results[0].output).toContain('made-up-token');
  const { status, stdout } = world.curfew(['doctor', '--agent', client], { env });
  expect(stdout).toContain(cause);
  expect(status).not.toBe(0);
});
