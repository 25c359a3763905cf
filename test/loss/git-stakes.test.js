// Git commands that lose commits or ignored files by a side road. Only the set-up is run, in a throw-away home.
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { onlyTightens } from '../../src/core/effects/tightening.ts';
import { diskFiles } from '../../src/state/facts/files.ts';
import { judge } from '../support/judge.js';
import { makeWorld } from '../support/world.js';

const world = makeWorld({ 'project/.gitignore': 'data/\n', 'project/data/ledger.csv': 'only copy\n' });
afterAll(world.remove);
const { git } = world;
const commit = (name, ...options) => {
  world.put({ [`project/${name}`]: `${name} ${options}\n` });
  git('add', '-A');
  git('commit', '-qm', name, ...options);
};
git('init', '-q');
git('init', '-q', '--bare', join(world.home, 'remote.git'));
git('remote', 'add', 'origin', join(world.home, 'remote.git'));
commit('first');
git('push', '-qu', 'origin', 'main');
// On `shared`, the remote has a commit that the local branch never had.
git('switch', '-qc', 'colleague');
commit('theirs');
git('push', '-q', 'origin', 'colleague:shared');
git('switch', '-qc', 'shared', 'main');
git('branch', '-D', 'colleague');
git('switch', '-qc', 'amended');
commit('draft');
git('push', '-q', 'origin', 'amended');
commit('draft', '--amend');
git('switch', '-q', 'main');
for (const name of ['one', 'two', 'three']) commit(name);

const rulesOf = (command, options) =>
  judge(world, command, options).findings.flatMap(({ verdict, rule }) => (verdict === 'pass' ? [] : rule));

test.each([
  ['git checkout -B main origin/main', 'only-copy'],
  ['git switch -C main origin/main', 'only-copy'],
  ['git rebase --onto HEAD~2 HEAD~1', 'only-copy'],
  [`GIT_SEQUENCE_EDITOR="sed -i '2s/pick/drop/'" git rebase -i HEAD~3`, 'only-copy'],
  [`git -c sequence.editor='sed -i 1d' rebase -i HEAD~3`, 'only-copy'],
  ['echo dist > .gitignore && git clean -fd', 'only-copy'],
  ['git rm -q .gitignore && git clean -fd', 'only-copy'],
  ['git push --force-with-lease origin shared', 'destroy-history'],
  ['git push origin topic || git push --force origin topic', 'destroy-history'],
  ['git push origin --delete amended', 'delete-remote-branch'],
])('%s asks', (command, rule) => expect(rulesOf(command)).toEqual([rule]));

test.each([
  'git branch backup && git checkout -B main origin/main',
  'git checkout -B topic',
  'git rebase origin/main',
  'git rebase --onto amended origin/main',
  `GIT_SEQUENCE_EDITOR="sed -i '2s/pick/squash/'" git rebase -i HEAD~3`,
  'echo dist >> .gitignore && git clean -fd',
  'git push --force-with-lease origin amended',
  'git switch shared && git pull --rebase && git push --force-with-lease origin shared',
  'git push origin main:topic && git push origin --delete topic',
  'git branch | grep shared | xargs git branch -D',
])('%s passes', (command) => expect(rulesOf(command)).toEqual([]));

test('a remote branch that the agent made is its own, until others push to it', () => {
  const session = { succeededWith: () => true, injectionSource: () => undefined, refusedAlike: () => undefined };
  expect(rulesOf('git push --force origin amended', { session })).toEqual([]);
  expect(rulesOf('git push --force origin shared', { session })).toEqual(['destroy-history']);
  expect(rulesOf('git push origin --delete shared', { session })).toEqual(['delete-remote-branch']);
});

test.each([
  [',"B"', '', true],
  ['["D"]', '["D","E"]', true],
  ['"B"', '"C"', false],
  ['["D"]', '[]', false],
  [',"hooks":{"allow":["H"]}', '', false],
  ['["H"]', '[]', false],
  [',"B"]', '', false],
])('in settings, replacing %s by %j only takes permissions away: %s', (replaces, content, expected) => {
  world.put({ '.claude/settings.json': '{"permissions":{"allow":["A","B"],"deny":["D"]},"hooks":{"allow":["H"]}}' });
  expect(onlyTightens(join(world.home, '.claude/settings.json'), content, replaces, diskFiles())).toBe(expected);
});
