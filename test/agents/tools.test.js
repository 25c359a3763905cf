// Tools beyond the shell and the file tools, other senders, and added folders. Commands here are only ever text.
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { foldersIn } from '../../src/guard/hook/added-folders.ts';
import { makeWorld } from '../support/world.js';
import { hooksOf } from './support.js';

const world = makeWorld({
  '.aws/credentials': 'made-up',
  'Documents/letter.txt': 'the only copy',
  'second/package.json': '{}',
  'second/node_modules/a/index.js': '',
  'project/.gitignore': '.env\n.claude\n',
  'project/page.html': 'committed',
});
for (const args of [
  ['init', '-q'],
  ['add', '.'],
  ['commit', '-qm', 'First'],
])
  world.git(...args);
for (const name of ['clean', 'dirty', 'ahead'])
  world.git('worktree', 'add', '-q', `.claude/worktrees/${name}`, '-b', name);
world.put({
  'project/.env': 'API_TOKEN=made-up-value',
  'project/.claude/worktrees/dirty/sub/draft.md': 'the only copy',
  'project/.claude/worktrees/ahead/work.md': 'in one commit only',
});
for (const args of [
  ['add', '.'],
  ['commit', '-qm', 'Work'],
])
  world.git('-C', '.claude/worktrees/ahead', ...args);
afterAll(world.remove);

let serial = 0;
const payloadOf = (tool_name, tool_input, more) => {
  const id = `id-${++serial}`;
  return { session_id: id, cwd: world.project, tool_name, tool_input, tool_use_id: id, ...more };
};
const stops = (reply) => /"(deny|ask)"/.test(JSON.stringify(reply ?? {}));
const claude = hooksOf('claude', world);
const isStopped = (...call) => stops(claude.send({ event: 'PreToolUse', payload: payloadOf(...call) }));

describe('Claude Code', () => {
  test.each([
    ['dirty', { action: 'remove', discard_changes: true }, true],
    ['dirty/sub', { action: 'remove', discard_changes: true }, true],
    ['ahead', { action: 'remove', discard_changes: true }, true],
    ['dirty', { action: 'keep' }, false],
    ['dirty', { action: 'remove' }, false],
    ['clean', { action: 'remove', discard_changes: true }, false],
  ])('ExitWorktree in %s with %j: stopped is %s', (folder, input, expected) => {
    expect(isStopped('ExitWorktree', input, { cwd: join(world.project, '.claude/worktrees', folder) })).toBe(expected);
  });

  test.each([
    ['Artifact', { action: 'upload_asset', file_path: '~/.aws/credentials' }, true],
    ['Artifact', { action: 'upload_asset', file_paths: ['page.html', '.env'] }, true],
    ['Artifact', { file_path: 'page.html' }, false],
    ['Projects', { method: 'project_write', path: 'a', local_path: '.env' }, true],
    ['Projects', { method: 'project_read', path: '.env' }, false],
    ['FutureTool', { command: 'rm -rf ~' }, true],
    ['FutureTool', { command: ['rm', 'letter.txt'], cwd: join(world.home, 'Documents') }, true],
    ['FutureTool', { command: 'npm test' }, false],
    ['ViewThing', { file_path: '~/.aws/credentials' }, true],
    ['DeleteFile', { path: '~/Documents/letter.txt' }, true],
    ['ViewThing', { path: 'page.html' }, false],
    ['CronDelete', { id: 'a' }, false],
  ])('%s %j: stopped is %s', (tool, input, expected) => {
    expect(isStopped(tool, input)).toBe(expected);
  });
});

describe('Copilot chat in VS Code', () => {
  const send = (agent, ...call) =>
    hooksOf(agent, world).send({
      event: agent ? 'PreToolUse' : '',
      payload: { ...payloadOf(...call), timestamp: '2026-01-01T00:00:00.000Z', hook_event_name: 'PreToolUse' },
    })?.hookSpecificOutput?.permissionDecision;
  const store = join(world.home, '.aws/credentials');

  test.each([
    ['run_in_terminal', { command: 'rm -rf ~', isBackground: false }, 'deny'],
    ['run_in_terminal', { command: 'npm test' }, undefined],
    ['create_and_run_task', { task: { command: 'rm', args: ['-rf', world.home] } }, 'deny'],
    ['read_file', { filePath: store, startLine: 1 }, 'deny'],
    ['read_file', { filePath: join(world.project, 'page.html') }, undefined],
    ['fetch_webpage', { urls: [`file://${store}`] }, 'deny'],
    ['create_file', { filePath: join(world.home, '.curfew/policy.yaml'), content: 'mode: observe' }, 'deny'],
    ['multi_replace_string_in_file', { replacements: [{ filePath: store, oldString: 'a', newString: 'b' }] }, 'deny'],
    ['grep_search', { query: 'a', includePattern: 'src/**/*.ts' }, undefined],
    ['manage_todo_list', { todoList: [] }, undefined],
  ])('%s %j gets %s, through its own hook and through that of Claude Code', (tool, input, expected) => {
    expect(['copilot', 'claude', ''].map((agent) => send(agent, tool, input))).toEqual([expected, expected, expected]);
  });
});

describe('added folders', () => {
  const second = join(world.home, 'second');
  const remove = { command: `rm -rf ${second}/node_modules` };

  test("each of Cursor's workspace roots is the project", () => {
    const payload = (workspace_roots) => payloadOf('Shell', remove, { workspace_roots, cursor_version: '1' });
    const send = (roots) => hooksOf('cursor', world).send({ event: 'preToolUse', payload: payload(roots) }).permission;
    expect([send([world.project]), send([world.project, second]), send([world.project, world.home])]).toEqual([
      'deny',
      'allow',
      'deny',
    ]);
  });

  test('/add-dir holds for that session only', () => {
    claude.send({ event: 'DirectoryAdded', payload: { session_id: 'added', cwd: world.project, directory: second } });
    expect([isStopped('Bash', remove, { session_id: 'added' }), isStopped('Bash', remove)]).toEqual([false, true]);
  });

  test("the user's settings can add one, and the repository's cannot", () => {
    const settings = JSON.stringify({ permissions: { additionalDirectories: ['../second'] } });
    world.put({ 'project/.claude/settings.json': settings });
    expect(isStopped('Bash', remove)).toBe(true);
    world.put({ 'project/.claude/settings.local.json': settings });
    expect(isStopped('Bash', remove)).toBe(false);
  });

  test.each([
    ['words', 'x --add a b -p c', ['a', 'b']],
    ['one', 'x --add a prompt --add=b', ['a', 'b']],
    ['list', 'x --add a,b -- --add c', ['a', 'b']],
  ])('a flag that takes %s', (takes, line, expected) => {
    expect(foldersIn(line.split(' '), { flag: '--add', takes })).toEqual(expected);
  });
});

describe.each([
  ['claude', 'PreToolUse', 'PostToolUse', 'Bash', {}],
  ['gemini', 'BeforeTool', 'AfterTool', 'run_shell_command', { tool_use_id: undefined }],
])('a result from %s', (agent, before, after, tool, more) => {
  const hooks = hooksOf(agent, world);

  test('with no decision before it warns the user, and the session is not clean', () => {
    const payload = payloadOf(tool, { command: 'ls' }, more);
    expect(hooks.send({ event: after, payload }).systemMessage).toContain('NOT guarding');
    expect(hooks.report(payload.session_id).level).toBe('attention');
  });

  test('after a decision is passed in silence', () => {
    const payload = payloadOf(tool, { command: 'ls' }, more);
    expect([before, after].map((event) => hooks.send({ event, payload }))).toEqual([undefined, undefined]);
    expect(hooks.report(payload.session_id).level).toBe('clean');
  });
});

test("a file's name reaches a question without its control characters", () => {
  world.put({ 'project/e/\x1b[2Jx\nsecond line': 'the only copy' });
  const reply = claude.send({ event: 'PreToolUse', payload: payloadOf('Bash', { command: 'rm -r e' }) });
  const said = [reply.hookSpecificOutput.permissionDecisionReason, reply.systemMessage].join(' ');
  expect(said).toContain('second line');
  expect([said.includes('\x1b'), said.includes('\nsecond line')]).toEqual([false, false]);
});
