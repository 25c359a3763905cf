// Commands here are only ever judged. Every repository and remote is a folder of the test's own.
import { execFileSync } from 'node:child_process';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { judge } from '../support/judge.js';
import { secretsWorld } from './support.js';
import { TOKEN, VALUE } from './values.js';

let world;
beforeEach(() => {
  world = secretsWorld({}, { keep: true });
});
afterEach(() => world.remove());

const stops = (command) =>
  judge(world, command).findings.flatMap(({ verdict, evidence }) => (verdict === 'pass' ? [] : evidence));
const commit = (files) => {
  world.put(files);
  world.git('add', '-A');
  world.git('commit', '-qm', 'Work');
};

test('the message of a tag is searched whenever the tag would go', () => {
  world.git('tag', '-a', 'v1', '-m', `Deployed with ${VALUE}`);
  world.git('tag', '-a', 'v2', '-m', 'Second release');
  for (const rest of ['origin v1', 'origin tag v1', 'origin refs/tags/v1', '--tags', '--follow-tags'])
    expect(stops(`git push ${rest}`), rest).toEqual([expect.stringContaining('the message of the tag v1')]);
  for (const command of ['git push', 'git push origin v2', 'git tag -fa v1 -m Release && git push origin v1'])
    expect(stops(command), command).toEqual([]);
  world.git('config', 'push.followTags', 'true');
  expect(stops('git push')).toHaveLength(1);
});

test.each([`git tag -a v1 -m "With ${TOKEN}"`, 'git tag -a v1 -F .env', `git merge -m "With ${VALUE}" topic`])(
  'a message is searched as it is written: %s',
  (command) => expect(stops(command)).toEqual([expect.stringContaining('puts secrets into the message')]),
);

test('the commits behind a tag or a branch that the same call makes are searched', () => {
  commit({ 'project/src/key.js': `key = '${VALUE}'\n` });
  for (const command of [
    'git tag v1 && git push origin v1',
    'git branch x && git push origin x',
    'git tag v1; git push --tags',
  ])
    expect(stops(command), command).toEqual([expect.stringContaining('src/key.js')]);
});

test.each([
  ['project/src/app.js', 'src/app.js'],
  ['project/src/new file.js', 'src/new file.js'],
])('what a merge itself adds to %s is searched', (path, name) => {
  world.git('switch', '-qc', 'topic');
  commit({ 'project/a.txt': 'a\n' });
  world.git('switch', '-q', 'main');
  commit({ 'project/b.txt': 'b\n' });
  world.git('merge', '-q', '--no-commit', 'topic');
  commit({ [path]: `committed\nkey = '${VALUE}'\n` });
  expect(stops('git push')).toEqual([expect.stringContaining(`${name} (WEATHER_API_KEY`)]);
});

test('the message of a commit that changes nothing is searched', () => {
  world.git('commit', '-q', '--allow-empty', '-m', `Try ${VALUE}`);
  expect(stops('git push')).toEqual([expect.stringContaining('a commit message')]);
});

test('a merge does not bring up what the remote has already', () => {
  world.git('switch', '-qc', 'topic');
  commit({ 'project/a.txt': 'a\n' });
  world.git('switch', '-q', 'main');
  commit({ 'project/src/key.js': `key = '${VALUE}'\n` });
  world.git('push', '-q');
  world.git('switch', '-q', 'topic');
  world.git('merge', '-q', '--no-edit', 'main');
  expect(stops('git push origin topic')).toEqual([]);
});

test('a push that is too long to search asks', () => {
  const one = 'commit refs/heads/long\ncommitter A <a@example.com> 0 +0000\ndata 4\nWork\n';
  execFileSync('git', ['fast-import', '--quiet'], { cwd: world.project, env: world.env, input: one.repeat(2001) });
  expect(stops('git push origin long')).toEqual([expect.stringContaining('could not search for secrets')]);
  expect(stops('git push origin long~1:refs/heads/long')).toEqual([]);
});

test('a search that cannot be masked is held for a secret file deep in the project', () => {
  world.put({ 'project/apps/api/.env': 'MAIL_PASSWORD=Gx8Pd2Ws6Ky1Nb4Qf7Tz\n' });
  const verdictOf = (command) => judge(world, command, { call: { masking: 'never' } }).verdict;
  expect(['grep -r MAIL apps', 'grep -r MAIL src'].map(verdictOf)).toEqual(['ask', 'pass']);
});
