// A delete of thousands of files is judged by their folders, and must come out as it would file by file.
import { expect, test } from 'vitest';
import { policyWorld } from '../policy/support.js';
import { judge } from '../support/judge.js';

const many = Object.fromEntries(
  Array.from({ length: 1100 }, (_, at) => [`project/pkg/${at % 60}/src/${at}.js`, `${at}`]),
);

test.each([
  ['committed files', {}, undefined, 'pass'],
  ['an unsaved one', { 'project/pkg/1/src/61.js': 'changed' }, undefined, 'ask'],
  ['a new one', { 'project/pkg/1/src/new.js': 'mine' }, undefined, 'ask'],
  ['a hidden one, which stays', { 'project/pkg/1/src/.notes': 'mine' }, undefined, 'pass'],
  ['a folder, which stays', { 'project/pkg/1/src/deep/notes': 'mine' }, undefined, 'pass'],
  ['an ignored one', { 'project/.git/info/exclude': 'new.js', 'project/pkg/1/src/new.js': 'mine' }, undefined, 'ask'],
  ['a denied one', {}, { filesystem: { write: { deny_paths: ['7.js'] } } }, 'deny'],
])('with %s', (_, unsaved, user, verdict) => {
  const world = policyWorld({ files: many, user });
  for (const args of ['init', 'add -A', 'commit -qm Start']) world.git(...args.split(' '));
  world.put(unsaved);
  expect(judge(world, 'rm pkg/*/src/*', world.load()).verdict).toBe(verdict);
});

test.each(['--assume-unchanged', '--skip-worktree'])('with a change that %s hides', (flag) => {
  const world = policyWorld({ files: many });
  for (const args of ['init', 'add -A', 'commit -qm Start', `update-index ${flag} pkg/1/src/61.js`])
    world.git(...args.split(' '));
  world.put({ 'project/pkg/1/src/61.js': 'changed' });
  expect(judge(world, 'rm pkg/*/src/*', world.load()).verdict).toBe('ask');
});
