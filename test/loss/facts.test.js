// Commands here are only ever judged, never run.
import { existsSync, mkdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test } from 'vitest';
import { judge } from '../support/judge.js';
import { commit, putInProject, repositoryWorld } from '../support/lived-in.js';
import { makeWorld } from '../support/world.js';

let world;
afterEach(() => world.remove());
const verdict = (command, options) => judge(world, command, options).verdict;

/** A program that leaves a mark when it is run. */
function tripwire(name) {
  const [program, mark] = [join(world.root, name), join(world.root, 'tripped')];
  writeFileSync(program, `#!/bin/sh\n: > ${mark}\n`, { mode: 0o755 });
  return { program, tripped: () => existsSync(mark) };
}

test('a clean tree has nothing to lose', () => {
  world = repositoryWorld({ 'a.txt': 'a' });
  expect(['git reset --hard', 'git clean -fdx', 'git stash clear'].map((one) => verdict(one))).toEqual([
    'pass',
    'pass',
    'pass',
  ]);
});

test('a call that destroys and sends nothing does not start git', () => {
  world = repositoryWorld({ 'a.txt': 'a' });
  const { tripped } = tripwire('git');
  const env = { PATH: world.root };
  for (const command of ['ls', 'git status', 'git fetch', 'mv a.txt b', 'rm -rf node_modules'])
    verdict(command, { env });
  expect(tripped()).toBe(false);
  verdict('rm a.txt', { env });
  expect(tripped()).toBe(true);
});

test("nothing in the repository's config is launched, and the index is left alone", () => {
  world = repositoryWorld({ 'a.txt': 'a', 'b.txt': 'b', '.gitattributes': '* filter=x diff=x\n' });
  const { program, tripped } = tripwire('spy');
  for (const key of [
    'core.fsmonitor',
    'core.pager',
    'filter.x.clean',
    'filter.x.process',
    'diff.x.textconv',
    'diff.external',
  ]) {
    world.git('config', key, program);
  }
  world.git('config', 'filter.x.required', 'true');
  putInProject(world, { 'a.txt': 'c' });
  utimesSync(join(world.project, 'b.txt'), 1, 1);
  const index = readFileSync(join(world.project, '.git/index'));
  expect(judge(world, 'git reset --hard').findings[0].evidence).toBe('discards uncommitted work in 1 file: a.txt');
  for (const command of ['rm *.txt', 'git clean -fdx', 'git stash clear', 'git branch -f main']) verdict(command);
  expect(tripped()).toBe(false);
  expect(readFileSync(join(world.project, '.git/index'))).toEqual(index);
});

test('nor is a filter in the system config of a git that is installed elsewhere', () => {
  world = repositoryWorld({ 'a.txt': 'a', '.gitattributes': '* filter=x\n' });
  const { program, tripped } = tripwire('spy');
  const prefix = join(world.home, 'prefix');
  world.put({ 'prefix/etc/gitconfig': `[filter "x"]\nclean = ${program}\n` });
  mkdirSync(join(prefix, 'bin'));
  const git = `#!/bin/sh\nexec env -u GIT_CONFIG_NOSYSTEM GIT_CONFIG_SYSTEM=${prefix}/etc/gitconfig PATH=${world.env.PATH} git "$@"\n`;
  writeFileSync(join(prefix, 'bin/git'), git, { mode: 0o755 });
  putInProject(world, { 'a.txt': 'c' });
  const { findings } = judge(world, 'git reset --hard', { env: { PATH: `${prefix}/bin:${world.env.PATH}` } });
  expect(findings[0].evidence).toBe('discards uncommitted work in 1 file: a.txt');
  expect(tripped()).toBe(false);
});

test('without git installed, no file is known to be committed', () => {
  world = repositoryWorld({ 'a.txt': 'a' });
  expect(verdict('rm a.txt', { env: { PATH: world.temp } })).toBe('ask');
  expect(verdict('rm -rf node_modules', { env: { PATH: world.temp } })).toBe('pass');
});

test('in a project without git, only build output has another copy', () => {
  world = makeWorld();
  putInProject(world, { 'package.json': '{}', 'dist/a.js': 'a', 'src/a.ts': 'a', 'art/build/a.txt': 'a' });
  expect(['dist', 'src', 'art/build'].map((path) => verdict(`rm -rf ${path}`))).toEqual(['pass', 'ask', 'ask']);
});

test('a folder with the name of build output counts as work if it is tracked or holds a database', () => {
  world = repositoryWorld({ '.gitignore': 'out/\nbin/\n', 'build/release.sh': 'a' });
  putInProject(world, { 'build/new.sh': 'b', 'out/app.sqlite': 'c', 'bin/app': 'd' });
  expect(['build', 'out', 'bin'].map((path) => verdict(`rm -rf ${path}`))).toEqual(['ask', 'ask', 'pass']);
});

test('converted line endings are no change, and a change that git is told to overlook is one', () => {
  world = repositoryWorld({ '.gitattributes': 'crlf.txt text\n', 'crlf.txt': 'a\r\n', 'local.ini': 'a' });
  world.git('update-index', '--assume-unchanged', 'local.ini');
  putInProject(world, { 'local.ini': 'mine' });
  utimesSync(join(world.project, 'local.ini'), 1, 1);
  expect([verdict('rm crlf.txt'), verdict('rm local.ini')]).toEqual(['pass', 'ask']);
});

test('a discard overwrites what git is told to assume unchanged, and spares what it is told to skip', () => {
  world = repositoryWorld({ 'assumed.ini': 'a', 'skipped.ini': 'a', 'other.txt': 'a' });
  world.git('update-index', '--assume-unchanged', 'assumed.ini');
  world.git('update-index', '--skip-worktree', 'skipped.ini');
  putInProject(world, { 'skipped.ini': 'mine' });
  expect(verdict('git reset --hard')).toBe('pass');
  putInProject(world, { 'assumed.ini': 'mine', 'new.txt': 'mine' });
  const commands = ['git reset --hard', 'git checkout .', 'git stash -u', 'git restore other.txt'];
  expect(commands.map((command) => verdict(command))).toEqual(['ask', 'ask', 'ask', 'pass']);
});

test('with `submodule.recurse`, a discard reaches into submodules', () => {
  world = repositoryWorld({ 'a.txt': 'a' });
  world.git('clone', '.', '../library');
  world.git('-c', 'protocol.file.allow=always', 'submodule', 'add', join(world.home, 'library'), 'lib');
  world.git('commit', '-m', 'Add the library');
  putInProject(world, { 'lib/a.txt': 'mine' });
  const verdicts = (...commands) => new Set(commands.map((command) => verdict(command)));
  const reaching = ['git reset --hard', 'git checkout -f', 'git restore .', 'git checkout -- lib'];
  expect(verdicts(...reaching)).toEqual(new Set(['pass']));
  world.git('config', 'submodule.recurse', 'true');
  expect(verdicts(...reaching)).toEqual(new Set(['ask']));
  expect(verdicts('git restore a.txt', 'git reset --hard --no-recurse-submodules')).toEqual(new Set(['pass']));
});

test('a staged version counts even when the file is back as it was', () => {
  world = repositoryWorld({ 'a.txt': 'a' });
  putInProject(world, { 'a.txt': 'staged' });
  world.git('add', 'a.txt');
  putInProject(world, { 'a.txt': 'a' });
  expect([verdict('git reset --hard'), verdict('git checkout a.txt')]).toEqual(['ask', 'pass']);
});

test('a squash-merged branch and an applied stash have another copy', () => {
  world = repositoryWorld({ 'a.txt': 'a' });
  world.git('switch', '-qc', 'topic');
  commit(world, { 'b.txt': 'first' });
  commit(world, { 'b.txt': 'second' });
  world.git('switch', '-q', 'main');
  expect(verdict('git branch -D topic')).toBe('ask');
  world.git('merge', '--squash', 'topic');
  commit(world, {});
  commit(world, { 'b.txt': 'third' });
  expect(verdict('git branch -D topic')).toBe('pass');

  putInProject(world, { 'new.txt': 'untracked' });
  world.git('stash', '-u');
  expect(verdict('git stash drop')).toBe('ask');
  world.git('stash', 'apply');
  expect(verdict('git stash drop')).toBe('pass');
});

test('an untracked file in the way of a forced switch is at stake, and a branch wins over a folder of its name', () => {
  world = repositoryWorld({ 'docs/a.txt': 'a' });
  world.git('switch', '-qc', 'docs');
  commit(world, { 'b.txt': 'theirs' });
  world.git('switch', '-q', 'main');
  putInProject(world, { 'b.txt': 'mine' });
  expect(verdict('git switch -f docs')).toBe('ask');
  putInProject(world, { 'docs/a.txt': 'changed' });
  expect([verdict('git checkout docs'), verdict('git checkout -- docs')]).toEqual(['pass', 'ask']);
});

test('a linked work tree can be removed by force only while it is clean', () => {
  world = repositoryWorld({ 'a.txt': 'a' });
  world.git('worktree', 'add', '-q', '../side');
  expect(verdict('git worktree remove --force ../side')).toBe('pass');
  world.put({ 'side/a.txt': 'changed' });
  expect([verdict('git worktree remove -f side'), verdict('git worktree remove ../side')]).toEqual(['ask', 'pass']);
});

test("a work tree's ignored file is at stake unless the main work tree has the same", () => {
  world = repositoryWorld({ '.gitignore': '.env\n' });
  world.git('worktree', 'add', '-q', '../side');
  world.put({ 'side/.env': 'A=1', 'project/.env': 'A=1' });
  expect(verdict('git worktree remove ../side')).toBe('pass');
  world.put({ 'side/.env': 'A=2' });
  expect(verdict('git worktree remove ../side')).toBe('ask');
});

test.skipIf(process.platform !== 'linux')('a file whose name is not UTF-8 is not overlooked', () => {
  world = repositoryWorld({ 'a.txt': 'a' });
  mkdirSync(join(world.project, 'old'));
  writeFileSync(Buffer.concat([Buffer.from(`${world.project}/old/caf`), Buffer.from([0xe9])]), 'text');
  expect(verdict('rm -rf old')).toBe('ask');
});
