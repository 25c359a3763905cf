import { expect, test } from 'vitest';
import { policyWorld, verdictsFor } from './support.js';

test.each([
  [
    'rm -rf /',
    [
      'sudo /bin/rm -fr /',
      'rm -R -f -v -- //',
      'rm --recursive --forc a /tmp/..',
      'cd / && rm -rf .',
      `sh -c 'd=/; env rm -rf "$d"'`,
    ],
    ['rm -rf /tmp/x', 'echo "rm -rf /"', 'git commit -m "rm -rf /"', 'rm -f /', 'rm -rf .'],
  ],
  ['rm -rf /*', ['rm -rf /usr'], ['rm -rf build', 'rm -rf /tmp/x']],
  ['rm -rf ~', ['rm -rf "$HOME/"', 'rm -rf ..'], ['rm -rf ~/project/a']],
  ['rm data/*.db', ['cd data; rm -f a b.db'], ['rm other/b.db']],
  ['dd if=/dev/zero of=/dev/sd*', ['dd bs=1M of=/dev//sdb if=/dev/zero'], ['dd if=/dev/zero of=disk.img']],
  ['chmod -R 777 /', ['chmod --recursive 0777 /'], ['chmod -R 755 /', 'chmod -R 777 build']],
  ['git push --force', ['git -C . push origin main -f'], ['git push --force-with-lease', 'git add -f push']],
  ['git push', ['git --no-pager push'], ['git stash push', 'git commit -m push']],
  ['kubectl delete -n prod', ['kubectl --namespace=prod delete pod a'], ['kubectl delete pod a -n dev']],
  ['curl -X DELETE', ['curl -sXDELETE a.test', 'curl a.test --request DELETE'], ['curl -X GET a.test']],
  ['terraform apply -auto-approve', ['terraform apply --auto-approve'], ['terraform apply']],
  ['mkfs*', ['mkfs.ext4 disk.img'], ['man mkfs']],
  ['nc *', ['nc', 'echo a | xargs nc -z'], ['ncdu']],
])('deny_patterns: %s', (pattern, denied, others) => {
  const world = policyWorld({ user: { commands: { deny_patterns: [pattern] } }, files: { 'project/data/a': '' } });
  expect([...denied, ...others].filter((command) => world.verdict(command) === 'deny')).toEqual(denied);
});

test('a denied command is found inside a package script', () => {
  const files = { 'project/package.json': '{ "scripts": { "ship": "git push" } }' };
  expect(policyWorld({ user: 'commands: { deny_patterns: [git push] }', files }).verdict('npm run ship')).toBe('deny');
});

test('allow_patterns', () => {
  const user = {
    commands: { allow_patterns: ['ls', 'git status', 'git log *', 'rm -rf ./out/*'], deny_patterns: ['ls -R'] },
  };
  const expected = {
    'cd src && ls -la a b; echo done': 'pass',
    'for f in a b; do export X=1; [ -f "$f" ] || continue; done': 'pass',
    'bash -c "git status --short"': 'pass',
    'git log': 'pass',
    'rm -rf out/a out/b': 'pass',
    'ls -R': 'deny',
    'git push': 'deny',
    'git -C status push': 'deny',
    'ls | wc -l': 'deny',
    'sudo ls': 'deny',
    'rm -rf out/a src': 'deny',
    'rm -rf ./out/../src': 'deny',
    'git "$(ls)"': 'ask',
    '$(ls)': 'ask',
  };
  expect(verdictsFor(policyWorld({ user }), expected)).toEqual(expected);
});
