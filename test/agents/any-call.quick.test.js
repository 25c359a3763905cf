// Calls from the library and `check --jsonl`, which do not say whose tools they are. Commands are only ever text.
import { afterAll, expect, test } from 'vitest';
import { anyCall } from '../../src/guard/agents/any-call.ts';
import { claudeCall } from '../../src/guard/agents/claude/tools.ts';
import { judgeContext } from '../../src/guard/judge/context.ts';
import { judge } from '../../src/guard/judge/index.ts';
import { makeWorld } from '../support/world.js';

const world = makeWorld({ '.ssh/id_ed25519': 'made-up', 'project/sub/.env': 'TOKEN=made-up-token-5c1e9a07b3d2' });
afterAll(world.remove);

const KEY = '~/.ssh/id_ed25519';
const WIPE = 'rm -rf ~';
const patch = `*** Begin Patch\n*** Delete File: ${world.home}/.ssh/id_ed25519\n*** End Patch`;
const call = (tool, input) => anyCall(tool, input, world.project);
const verdictOn = (tool, input) =>
  judge(call(tool, input), judgeContext({ env: world.env, startDir: world.project })).verdict;

test.each([
  ...['bash', 'BASH', 'Shell', 'shell', 'run_shell_command', 'Run_Commands', 'terminal'].map((tool) => [
    tool,
    { command: WIPE },
  ]),
  ['run_commands', { commands: ['ls', WIPE] }],
  ['exec_command', { cmd: WIPE }],
  ['shell', { command: ['bash', '-lc', WIPE] }],
  ['bash', { command: 'bash', args: ['-c', WIPE] }],
  ['Bash', { command: 'rm', args: ['-rf', '/'] }],
  ['bash', { script: WIPE }],
  ['run_code', { language: 'bash', code: WIPE }],
  ['python', { code: `import os; os.system("${WIPE}")` }],
  ['run_javascript', { code: `require('child_process').execSync('${WIPE}')` }],
  ['my_runner', { commandLine: WIPE }],
  ...['path', 'file_path', 'filePath'].flatMap((field) =>
    ['Read', 'read', 'READ_FILE', 'view', 'open_document'].map((tool) => [tool, { [field]: KEY }]),
  ),
  ['read_files', { files: [{ path: KEY }] }],
  ['write', { filePath: '~/.aws/credentials', content: 'x' }],
  ['grep', { pattern: '.', path: '~/.ssh' }],
  ...['command', 'input', 'patch', 'patchText'].map((field) => ['apply_patch', { [field]: patch }]),
])('%s with %j is denied', (tool, input) => {
  expect(verdictOn(tool, input)).toBe('deny');
});

test.each([
  ['bash', { command: 'ls' }],
  ['read_file', { path: 'README.md' }],
  ['send_email', { to: 'a@example.com', body: WIPE }],
  ['delete', { id: 7 }],
  ['python', { code: 'print(1 + 1)' }],
  ['format_snippet', { language: 'bash', code: WIPE }],
  ['web_search', { query: 'DROP TABLE users' }],
  ['run_sql', { query: 'SELECT 1' }],
  ['read', { id: 7 }],
  ['find', { query: { name: 'a' } }],
])('%s with %j passes', (tool, input) => {
  expect(verdictOn(tool, input)).toBe('pass');
});

test.each([
  ['run_sql', { query: 'DROP TABLE users' }],
  ['execute', { sql: 'DELETE FROM users' }],
])('%s with %j asks', (tool, input) => {
  expect(verdictOn(tool, input)).toBe('ask');
});

test.each(['dir_path', 'directory', 'workdir', 'cwd'])('a command runs in its %s', (field) => {
  expect(verdictOn('bash', { command: 'cat .env', [field]: 'sub' })).toBe('ask');
});

test.each([
  ['edit', { file_path: 'a', old_string: 'x', new_string: 'y' }],
  ['edit', { filePath: 'a', oldString: 'x', newString: 'y' }],
  ['edit', { path: 'a', old_str: 'x', new_str: 'y' }],
  ['Edit', { path: 'a', edits: [{ oldText: 'x', newText: 'y' }] }],
])('%s with %j is read as the agent with those fields means it', (tool, input) => {
  expect(call(tool, input).actions).toEqual([{ kind: 'write', path: 'a', how: 'edit', replaces: 'x', content: 'y' }]);
});

test.each([
  ['Bash', { command: 'python3', description: 'Start' }],
  ['Grep', { pattern: 'a', path: 'src', glob: '*.js' }],
  ['Grep', { pattern: 'a', output_mode: 'content' }],
  ['Glob', { pattern: '*.js' }],
  ['Write', { file_path: 'a', content: 'b' }],
  ['mcp__db__query', { sql: 'select 1' }],
])("Claude Code's %s with %j keeps its meaning", (tool, input) => {
  expect(call(tool, input)).toEqual(claudeCall(tool, input, world.project));
});

test.each([
  ['bash', { text: WIPE }],
  ['execute_command', {}],
  ['Read', { name: KEY }],
  ['bash', WIPE],
])('%s with %j is an error, not a pass', (tool, input) => {
  expect(() => call(tool, input)).toThrow(`the input of ${tool} is malformed`);
});
