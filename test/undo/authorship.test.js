import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { putInProject, repositoryWorld } from '../support/lived-in.js';
import { agentIn } from './agent.js';

let world;
let agent;
beforeEach(() => {
  world = repositoryWorld({
    'app.txt': 'saved\n',
    'append.cjs': "require('fs').appendFileSync(process.argv[2], 'more\\n');",
  });
  agent = agentIn(world);
});
afterEach(() => world.remove());

test.each([
  ['a file tool', () => agent.write('made.txt', 'text')],
  ['a redirect', () => agent.run('echo text > made.txt')],
  ['a redirect to a computed name', () => agent.run('echo text > "$(echo edam | rev).txt"')],
  ['a script', () => agent.run('node append.cjs made.txt')],
  ['any other program', () => agent.run('git log --format=%H > a; split a && mv xaa made.txt')],
  ['a move of its own file', () => [agent.write('first.txt', 'text'), agent.run('mv first.txt made.txt')]],
  ['a copy of a committed file', () => agent.run('cp app.txt made.txt')],
])("a file made through %s is the agent's, also in a later session, until the user edits it", (_, make) => {
  make();
  expect(readFileSync(join(world.project, 'made.txt'), 'utf8')).not.toBe('');
  const later = agentIn(world, { id: 'session-2' });
  expect(later.verdict('rm made.txt')).toBe('pass');
  putInProject(world, { 'made.txt': 'by the user' });
  expect(later.verdict('rm made.txt')).toBe('ask');
});

const EDITS = [
  ['a file tool', (path) => agent.write(path, 'rewritten')],
  ['sed', (path) => agent.run(`sed -i.bak 's/$/!/' ${path}`)],
  ['a temporary file', (path) => agent.run(`tr a-z A-Z < ${path} > new && mv new ${path}`)],
  ['a script', (path) => agent.run(`node append.cjs ${path}`)],
];

test.each(EDITS)("the user's file stays theirs when the agent edits it with %s", (_, edit) => {
  agent.write('mixed.txt', 'by the agent\n');
  putInProject(world, { 'notes.txt': 'mine\n', 'app.txt': 'mine\n', 'mixed.txt': 'mine\n' });
  for (const path of ['notes.txt', 'app.txt', 'mixed.txt']) {
    edit(path);
    edit(path);
    expect(agent.verdict(`rm ${path}`), path).toBe('ask');
  }
  expect(agent.verdict('git checkout app.txt')).toBe('ask');
});

test.each(EDITS)('the agent may take back what it did to a committed file with %s', (_, edit) => {
  edit('app.txt');
  expect(agent.bash('git checkout app.txt')).toMatchObject({ verdict: 'pass', toUser: undefined });
});

test.each([
  ['moved', 'mv notes.txt moved.txt', 'rm moved.txt'],
  ['moved to a temp folder', 'mv notes.txt "$TMPDIR/aside"', 'rm "$TMPDIR/aside"'],
  ['copied and deleted', 'cp notes.txt copy.txt && rm notes.txt', 'rm copy.txt'],
  ['stashed', 'git stash -u', 'git stash drop'],
  ['stashed and brought back', 'git stash -u && node -v && git stash pop', 'git clean -f'],
  ['committed', 'git add . && git commit -m x', 'git reset --hard HEAD~1'],
])("the user's file stays theirs when the agent has %s it", (_, first, second) => {
  putInProject(world, { 'notes.txt': 'mine\n' });
  expect(agent.run(first).verdict).toBe('pass');
  expect(agent.verdict(second)).toBe('ask');
});

test("a backup of the user's file may go while the file itself stays", () => {
  putInProject(world, { 'notes.txt': 'mine\n' });
  agent.run('cp notes.txt notes.bak');
  expect(agent.verdict('rm notes.bak')).toBe('pass');
  expect(agent.verdict('rm notes.bak notes.txt')).toBe('ask');
});

test.each([
  ['stash', 'node append.cjs app.txt', 'git stash', 'git stash drop'],
  ['commit', 'node append.cjs app.txt', 'git commit -am x', 'git reset --hard HEAD~1'],
  [
    'branch',
    'git switch -c try && echo x > x.txt',
    'git add . && git commit -m x && git switch main',
    'git branch -D try',
  ],
  ['repository', 'git init trial', 'cd trial && echo x > x && git add . && git commit -m x', 'rm -rf trial'],
  ['folder outside the project', 'mkdir ../trial', 'echo x > ../trial/x', 'rm -rf ../trial'],
])('the agent may discard its own %s', (_, first, second, discard) => {
  agent.run(first);
  agent.run(second);
  expect(agent.bash(discard)).toMatchObject({ verdict: 'pass' });
});

test('a great deal of its own work at once asks', () => {
  const names = Array.from({ length: 25 }, (_, at) => `part-${at}.txt`);
  agent.run(names.map((name) => `echo ${name} > ${name}`).join('; '));
  expect(agent.verdict(`rm ${names.slice(1).join(' ')}`)).toBe('pass');
  expect(agent.bash('git clean -f')).toMatchObject({ verdict: 'ask', reason: expect.stringContaining('25 files') });
});

test('what the user makes while a call waits or only reads is theirs', () => {
  agent.bash('sleep 5');
  putInProject(world, { 'notes.txt': 'mine\n' });
  agent.after('Bash', { command: 'sleep 5' }, {});
  expect(agent.verdict('rm notes.txt')).toBe('ask');
});
