// Policy files in work trees and in a monorepo's packages.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { policyWorld } from './support.js';

const LOOSE = 'mode: observe\nplugins: [./plugin.mjs]\n';

function trusted() {
  const world = policyWorld({ project: LOOSE, files: { 'project/plugin.mjs': '// one' } });
  for (const args of ['init', 'add -A', 'commit -m Start', 'worktree add ../second']) world.git(...args.split(' '));
  world.curfew(['trust']);
  const isTrusted = (folder) => world.load({ startDir: join(world.home, folder) }).policy.mode === 'observe';
  return { world, isTrusted };
}

test("trust covers the repository's work trees, while they say and load the same", () => {
  const { world, isTrusted } = trusted();
  world.put({ 'second/.curfew.yaml': `# A new comment\n${LOOSE}` });
  expect(isTrusted('second')).toBe(true);
  world.put({ 'second/plugin.mjs': '// another' });
  expect([isTrusted('second'), isTrusted('project')]).toEqual([false, true]);
});

test('revoking it in one work tree revokes it in all', () => {
  const { world, isTrusted } = trusted();
  world.curfew(['trust', '--revoke'], { cwd: join(world.home, 'second') });
  expect([isTrusted('second'), isTrusted('project')]).toEqual([false, false]);
});

test('a folder that only claims to be a work tree is not trusted', () => {
  const { world, isTrusted } = trusted();
  world.put({
    'fake/.git': `gitdir: ${world.project}/.git\n`,
    'fake/.curfew.yaml': LOOSE,
    'fake/plugin.mjs': '// one',
  });
  expect(isTrusted('fake')).toBe(false);
});

test("a package's file tightens a session that starts there, and another session is told", () => {
  const own = 'mode: observe\nfilesystem: { write: { deny_paths: [./schema] } }\n';
  const world = policyWorld({ files: { 'project/packages/api/.curfew.yaml': own, 'project/packages/api/src/a': '' } });
  world.git('init');
  const inside = { startDir: join(world.project, 'packages/api/src') };
  const verdicts = ['packages/api/schema', 'schema'].map((path) => world.verdict(`touch ${path}`, inside));
  expect(verdicts).toEqual(['deny', 'pass']);
  expect(world.load(inside).notices).toEqual([expect.stringContaining('can only tighten (ignored: mode)')]);
  expect(world.curfew(['policy', 'show']).stderr).toMatch(/Ignored in this session: .*packages\/api\/.curfew.yaml/);
});
