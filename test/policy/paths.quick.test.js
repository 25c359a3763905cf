import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { coversPath } from '../../src/core/match/paths.ts';
import { policyWorld, verdictsFor } from './support.js';

test.each([
  ['migrations/**', ['migrations', 'migrations/a/b.sql'], ['migrations2/a', 'db/migrations/a']],
  ['*.pem', ['a.pem', '.hidden/deep/b.pem', '.pem'], ['a.pem.txt', '../a.pem']],
  ['secrets', ['secrets/a', 'app/secrets/a'], ['secrets.md']],
  ['./secrets', ['secrets/a'], ['app/secrets/a']],
  ['src/**/*.{js,ts}', ['src/a.js', 'src/x/y/a.ts'], ['src/a.css', 'a.js']],
  ['{a/b,c/d}', ['a/b', 'c/d/e'], ['a/d']],
  ['app/[id]/(admin)/?.tsx', ['app/[id]/(admin)/a.tsx'], ['app/[id]/admin/a.tsx']],
  ['log/[0-9].txt', ['log/1.txt'], ['log/a.txt']],
  ['~/notes/', ['../notes/a'], ['notes/a']],
  ['/', ['a', '../../b'], []],
])('deny_paths: %s', (text, covered, others) => {
  const world = policyWorld({ user: { filesystem: { deny_paths: [text] } } });
  const { deny } = world.load().policy.filesystem.read;
  const isCovered = (path) => deny.some((pattern) => coversPath(pattern, join(world.project, path)));
  expect([...covered, ...others].filter(isCovered)).toEqual(covered);
});

test('a glob built to backtrack is answered', () => {
  const world = policyWorld({ project: { filesystem: { deny_paths: [`${'**/'.repeat(30)}${'*a'.repeat(60)}b`] } } });
  expect(world.verdict(`cat ${`${'a'.repeat(250)}/`.repeat(12)}x`)).toBe('pass');
});

test('deny lists hold for each access, through links and from above', () => {
  const world = policyWorld({
    user: 'filesystem: { deny_paths: [~/private], write: { deny_paths: ["migrations/**"] }, execute: { deny_paths: [tools/] } }',
    files: {
      'private/a': '',
      'project/migrations/1.sql': '',
      'project/src/a.js': '',
      'project/tools/x': '',
      'project/kit/migrations/2.sql': '',
    },
  });
  symlinkSync('../private', join(world.project, 'link'));
  const expected = {
    'cat ~/private/a': 'deny',
    'cat link/a': 'deny',
    'cd src && cat ../../private/*': 'deny',
    'cat ~/private/"$(date)"': 'deny',
    'grep -r x ~': 'deny',
    'grep -r x src': 'pass',
    'grep -r x --include=*.js ~': 'pass',
    'ls ~': 'pass',
    'frobnicate --in=link/a': 'deny',
    'frobnicate migrations/1.sql': 'pass',
    'echo ~/private/a': 'pass',
    'cat migrations/1.sql': 'pass',
    'echo x >> migrations/1.sql': 'deny',
    'sed -i s/a/b/ migrations/1.sql': 'deny',
    'mv migrations old': 'deny',
    'chmod -R 600 .': 'deny',
    'cp -r kit/. .': 'deny',
    'git checkout HEAD~1 -- migrations/1.sql': 'deny',
    'git rm migrations/1.sql': 'deny',
    'git checkout -- src': 'pass',
    'find . -name "*.sql" -delete': 'deny',
    'find . -name "*.pyc" -delete': 'pass',
    'rm -rf src': 'pass',
    './tools/x': 'deny',
    'cat tools/x': 'pass',
    'cat "$(which x)"': 'pass',
    'ssh host rm migrations/1.sql': 'pass',
  };
  expect(verdictsFor(world, expected)).toEqual(expected);
});

test('an allow list refuses the rest, apart from the runtime set, and asks about the unknown', () => {
  const world = policyWorld({
    user: 'filesystem: { allow_paths: [.], deny_paths: [./vault], read: { allow_paths: [~/docs] } }',
    files: { 'bin/tool': '' },
  });
  symlinkSync('..', join(world.project, 'up'));
  const expected = {
    'cat a > b 2>/dev/null': 'pass',
    'cd src; git status | sort': 'pass',
    'cat ~/docs/a': 'pass',
    'touch ~/docs/a': 'deny',
    'cat ~/other': 'deny',
    'cat up/other': 'deny',
    'cat vault/a': 'deny',
    '~/bin/tool': 'deny',
    'touch ~/.claude/plans/a.md': 'pass',
    'cat "$(cat list)"': 'ask',
    '"$(cat program)"': 'ask',
  };
  expect(verdictsFor(world, expected)).toEqual(expected);
});

test('replacing an allowed folder with a link allows nothing new', () => {
  const world = policyWorld({ user: 'filesystem: { write: { allow_paths: [out] } }' });
  symlinkSync(world.home, join(world.project, 'out'));
  expect(world.verdict('touch out/a')).toBe('deny');
});

test('a program is found on the PATH', () => {
  const world = policyWorld({ user: 'filesystem: { execute: { deny_paths: [/usr/bin/git, /bin/git] } }' });
  expect([world.verdict('git status'), world.verdict('ls')]).toEqual(['deny', 'pass']);
});

test('a relative pattern holds in every worktree', () => {
  const world = policyWorld({ user: 'filesystem: { deny_paths: [db/seed] }' });
  world.git('init');
  world.git('commit', '--allow-empty', '-m', 'first');
  world.git('worktree', 'add', join(world.home, 'second'));
  expect(world.verdict('cat ~/second/db/seed')).toBe('deny');
});

test('a sensitive path may be used and listed, but not read or changed', () => {
  const world = policyWorld({ user: 'filesystem: { sensitive_paths: [~/vault] }', files: { 'vault/id': '' } });
  const expected = {
    'cat ~/vault/id': 'deny',
    'rm -r ~/vault': 'deny',
    'ls ~/vault': 'pass',
    'ssh -i ~/vault/id host true': 'pass',
  };
  expect(verdictsFor(world, expected)).toEqual(expected);
});
