// The warning after a call: given for every kind of loss, and never for work that still has a copy.
import { createHash } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { workbench } from './support.js';

test.each([
  ['git reset --hard', 'discarded uncommitted changes to app.txt'],
  ['git show HEAD:app.txt > app.txt', 'discarded uncommitted changes to app.txt'],
  ['echo z > z; git add z; git commit -m z; rm app.txt', 'only copy of 1 file'],
  ['git branch other; rm app.txt', 'only copy of 1 file'],
])('uncommitted changes that a program loses by `%s` are told of', (command, said) => {
  const { agent, undo, text } = workbench({ unsaved: { 'app.txt': 'an hour of work\n' } });
  expect(agent.hidden(command).after.toUser).toContain(said);
  undo();
  expect(text('app.txt')).toBe('an hour of work\n');
});

test('so are staged changes', () => {
  const { world, agent } = workbench({ unsaved: { 'app.txt': 'staged\n' } });
  world.git('add', 'app.txt');
  expect(agent.hidden('git reset --hard').after.toUser).toContain('discarded');
});

test.each([
  ['hidden', 'git stash'],
  ['hidden', 'echo formatted >> app.txt; git commit -am x'],
  ['hidden', 'git add app.txt; rm app.txt'],
  ['run', 'mv app.txt b.txt && sed -i s/hour/day/ b.txt'],
  ['run', 'mv notes papers && echo more >> papers/ideas.md'],
])('nothing is said where they are kept (%s: %s)', (how, command) => {
  const { agent } = workbench({ unsaved: { 'app.txt': 'an hour of work\n' } });
  expect(agent[how](command)).toMatchObject({ verdict: 'pass', after: { toUser: undefined } });
});

test('nor of a merge that is aborted, or a version that was borrowed from a branch', () => {
  const { world, agent, put } = workbench();
  world.git('switch', '-qc', 'other');
  put({ 'app.txt': 'theirs\n' });
  world.git('commit', '-am', 'theirs');
  world.git('switch', '-q', 'main');
  agent.hidden('git restore --source other app.txt');
  expect(agent.hidden('git restore app.txt').after.toUser).toBeUndefined();
  agent.hidden('git merge --no-ff --no-commit other');
  expect(agent.hidden('git merge --abort').after.toUser).toBeUndefined();
});

test('a committed file is no only copy for having its line endings converted', () => {
  const { world, agent, put, undo, text } = workbench();
  world.git('config', 'core.autocrlf', 'true');
  put({ 'one.txt': 'a\r\nb\r\n', 'two.txt': 'c\r\n' });
  world.git('add', 'one.txt', 'two.txt');
  world.git('commit', '-m', 'windows');
  expect(agent.hidden('rm one.txt').after.toUser).toBeUndefined();
  undo();
  expect(text('one.txt')).toBe('a\r\nb\r\n');
  put({ 'two.txt': 'mine\r\n' });
  expect(agent.hidden('git checkout two.txt').after.toUser).toContain('discarded');
});

test('nor for being in Git LFS', () => {
  const picture = 'pixels'.repeat(60_000);
  const oid = createHash('sha256').update(picture).digest('hex');
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${oid}\nsize ${picture.length}\n`;
  const { world, agent } = workbench({
    committed: { 'same.png': pointer, 'edited.png': pointer },
    unsaved: { 'same.png': picture, 'edited.png': `${picture}!` },
  });
  mkdirSync(join(world.project, '.git/lfs'));
  expect(agent.hidden('rm *.png').after.toUser).toContain('1 file: edited.png.');
});

test("squashing the user's commits loses nothing, though a file of theirs has been renamed", () => {
  const { world, agent, put } = workbench();
  put({ 'work.txt': 'unpushed' });
  world.git('add', 'work.txt');
  world.git('commit', '-m', 'work');
  agent.hidden('git mv work.txt done.txt; echo more >> done.txt; git commit -am rename');
  expect(agent.hidden('git reset --soft HEAD~2; git commit -m squashed').after.toUser).toBeUndefined();
});

test('of a work tree that is removed, only the uncommitted files are missed', () => {
  const { world, agent, put } = workbench();
  world.git('worktree', 'add', 'tree');
  put({ 'tree/new.txt': 'mine' });
  expect(agent.hidden('git worktree remove -f tree').after.toUser).toContain('1 file: tree/new.txt.');
});

test("a submodule's commits are lost with git's folder for it, and not with its files", () => {
  const { world, agent } = workbench();
  world.git('clone', '.', '../lib');
  world.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '../lib', 'lib');
  world.git('-C', 'lib', 'commit', '--allow-empty', '-m', 'unpushed');
  world.git('commit', '-am', 'lib');
  expect(agent.hidden('git submodule deinit -f lib').after.toUser).toBeUndefined();
  world.git('submodule', 'update', '--init');
  expect(agent.hidden('rm -rf lib .git/modules').after.toUser).toContain('destroyed the repository');
});

test('commits that are dropped and pruned in one call are told of', () => {
  const { world, agent, put } = workbench();
  put({ 'work.txt': 'unpushed' });
  world.git('add', 'work.txt');
  world.git('commit', '-m', 'work');
  const command = 'git reset --hard HEAD~1; git reflog expire --expire=now --all; git gc --prune=now';
  expect(agent.hidden(command).after.toUser).toContain('unpushed commits on main');
});

test.each(['rm -r notes', 'git reset --hard', 'git stash drop'])(
  'only the agent is told of "the user" after `%s`',
  (command) => {
    const { world, agent, put } = workbench({ unsaved: { 'app.txt': 'stashed\n' } });
    world.git('stash');
    put({ 'app.txt': 'an hour of work\n' });
    const { toUser, toAgent } = agent.hidden(command).after;
    expect(toUser).toContain('To get it back');
    expect(toUser).not.toContain('the user');
    expect(toAgent).toContain("That was the user's work.");
  },
);
