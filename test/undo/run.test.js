import { existsSync, linkSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { commit } from '../support/lived-in.js';
import { workbench } from './support.js';

const PROGRAM =
  'import os, shutil\nshutil.rmtree(os.path.join(os.getcwd(), os.environ.get("OUT", "")), ignore_errors=True)\n';

test.skipIf(process.platform !== 'linux').each([
  ['python3', 'clean.py'],
  ['sh', '-c', 'git reset -q --hard HEAD~1; git clean -qfd'],
])('what `curfew run -- %s %s` destroys, with no hooks, is told, reported and undone', (...argv) => {
  const { world, curfew, undo, state, put } = workbench();
  commit(world, { 'clean.py': PROGRAM });
  put({ 'draft.md': 'mine\n' });
  const before = state();
  expect(curfew('run', '--', ...argv).stderr).toMatch(/this run deleted or emptied.*draft.md.*curfew undo \w{8}/);
  expect(JSON.parse(curfew('report', '--format', 'json').stdout).level).toBe('attention');
  expect(undo()).toMatchObject({ status: 0, stderr: '' });
  expect(state()).toEqual(before);
});

test.skipIf(process.platform !== 'linux').each([
  ['a change of mode', 'chmod', '-R', '700', 'notes'],
  ['a change of mode through a descriptor', 'python3', '-c', 'import os; os.fchmod(os.open("notes/a.md", 0), 0o600)'],
  ['a moved folder', 'mv', 'notes', 'archive'],
  ['a removed empty folder', 'rmdir', 'notes/empty'],
  ['a truncation', 'truncate', '-s', '0', 'notes/a.md'],
  ['a write through a link', 'cp', '/dev/null', 'shortcut'],
  ['a new tree', 'mkdir', '-p', 'a/b/c'],
])('%s is undone although it is the first thing that a run does', (_, ...argv) => {
  const { world, curfew, undo, state, put } = workbench();
  put({ 'notes/a.md': 'mine\n' });
  mkdirSync(`${world.project}/notes/empty`);
  symlinkSync('notes/a.md', `${world.project}/shortcut`);
  const before = state();
  expect(curfew('run', '--', ...argv).status).toBe(0);
  expect(state()).not.toEqual(before);
  expect(undo('--session')).toMatchObject({ status: 0 });
  expect(state()).toEqual(before);
});

const exchange = (a, b) => `python3 -c "import ctypes; ctypes.CDLL(None).renameat2(-100, b'${a}', -100, b'${b}', 2)"`;

test.skipIf(process.platform !== 'linux').each([
  ['a write to a file with two names', 'echo more >> twin'],
  ['a change of mode of a file with two names', 'chmod +x twin'],
  ['a write through a passing hard link', 'ln drafts/b.md link; echo new > link; rm link'],
  ['a mode that is copied as an access control list', 'mkdir -m 700 private; cp -a private/. drafts'],
  ['a folder that takes the place of another', 'mv notes old; mv drafts notes'],
  ['an exchange of folders', exchange('notes', 'drafts')],
  ['an exchange of files', exchange('app.txt', 'drafts/b.md')],
])('%s is undone in full', (_, script) => {
  const { world, curfew, undo, state, put } = workbench();
  put({ 'notes/a.md': 'mine\n', 'drafts/b.md': 'draft\n', 'drafts/deep/c.md': 'deep\n' });
  linkSync(`${world.project}/notes/a.md`, `${world.project}/twin`);
  const before = state();
  expect(curfew('run', '--', 'sh', '-ec', script).status).toBe(0);
  expect(state()).not.toEqual(before);
  expect(undo('--session')).toMatchObject({ status: 0 });
  expect(state()).toEqual(before);
});

test.skipIf(process.platform !== 'linux')('what observe mode would have refused is undone', () => {
  const policy = JSON.stringify({ mode: 'observe', filesystem: { deny_paths: ['**/notes/**'] } });
  const { curfew, undo, state } = workbench({ policy, unsaved: { 'notes/a.md': 'mine\n', 'draft.md': 'draft\n' } });
  const before = state();
  expect(curfew('run', '--', 'sh', '-ec', 'rm notes/a.md; mv draft.md notes/ideas.md').status).toBe(0);
  expect(undo('--session')).toMatchObject({ status: 0 });
  expect(state()).toEqual(before);
});

test.skipIf(process.platform !== 'linux')('a file whose name is not UTF-8 comes back after a run deleted it', () => {
  const { world, curfew, undo } = workbench();
  const path = Buffer.concat([Buffer.from(`${world.project}/caf`), Buffer.of(0xe9)]);
  writeFileSync(path, 'mine\n');
  expect(curfew('run', '--', 'sh', '-c', 'rm caf?').status).toBe(0);
  expect(undo()).toMatchObject({ status: 0 });
  expect(readFileSync(path, 'utf8')).toBe('mine\n');
});

test.skipIf(process.platform !== 'linux')('a run that only reads takes no checkpoint', () => {
  const { world, curfew, put } = workbench();
  put({ 'draft.md': 'mine\n' });
  expect(curfew('run', '--', 'cat', 'draft.md').stdout).toBe('mine\n');
  expect(existsSync(`${world.home}/.curfew/undo/index.db`)).toBe(false);
});

test.skipIf(process.platform !== 'linux')('a folder or file that is granted with --writable is covered too', () => {
  const { world, curfew, undo } = workbench();
  world.put({ 'docs/a.md': 'only copy\n', 'docs/b.md': 'also mine\n', 'todo.txt': 'list\n' });
  const script = 'rm ../docs/a.md; echo new > ../docs/b.md; touch ../docs/c.md; echo gone > ../todo.txt';
  const run = curfew('run', '--writable', '../docs', '--writable', '../todo.txt', '--', 'sh', '-ec', script);
  expect(run).toMatchObject({ status: 0, stderr: expect.stringContaining('a.md') });
  expect(undo('--session')).toMatchObject({ status: 0 });
  const texts = ['docs/a.md', 'docs/b.md', 'todo.txt'].map((name) => readFileSync(`${world.home}/${name}`, 'utf8'));
  expect(texts).toEqual(['only copy\n', 'also mine\n', 'list\n']);
  expect(existsSync(`${world.home}/docs/c.md`)).toBe(false);
});
