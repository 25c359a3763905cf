import { existsSync, linkSync, truncateSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { policyWorld } from '../policy/support.js';
import { hookSession } from '../support/session.js';

const start = (world) => hookSession(world).send('SessionStart', { source: 'startup' }).toUser;

test("a log that has grown large is named at a session's start and by doctor", () => {
  const world = policyWorld();
  expect(start(world)).toBe('Curfew is on.');
  const log = join(world.stateDir, 'audit.db');
  truncateSync(log, 600 * 2 ** 20);
  expect(world.curfew(['doctor']).stdout).toContain('The log has grown to 600 MB');
  truncateSync(log, 600 * 2 ** 20);
  expect(start(world)).toContain('curfew compact');
});

test('what sessions left behind long ago is removed', () => {
  const world = policyWorld({ files: { '.curfew/added-folders/old': '[]', '.curfew/added-folders/new': '[]' } });
  const paths = ['old', 'new'].map((name) => join(world.stateDir, 'added-folders', name));
  utimesSync(paths[0], 1, 1);
  start(world);
  expect(paths.map(existsSync)).toEqual([false, true]);
});

test('an old draft is removed, and neither one in use nor an old file that is needed', () => {
  const drafts = ['installation.json', 'audit.pending/1.v1', 'sinks/file-1.json'].map((name) => `${name}.draft-x1.new`);
  const needed = ['policy.yaml.original.new', 'sinks/file-1.json', 'policies/trusted/1.json', 'policies/remote/1.json'];
  const inUse = 'bytecode/curfew-diff.draft-x2.new';
  const names = [...drafts, ...needed, inUse];
  const world = policyWorld({ files: Object.fromEntries(names.map((name) => [`.curfew/${name}`, '{}'])) });
  for (const name of [...drafts, ...needed]) utimesSync(join(world.stateDir, name), 1, 1);
  start(world);
  expect(names.filter((name) => existsSync(join(world.stateDir, name)))).toEqual([...needed, inUse]);
});

test("a long-gone project's compiled policy is removed without any hook", () => {
  const world = policyWorld({ files: { '.curfew/policies/compiled/old.json': '{}', 'project/.curfew.yaml': '{}' } });
  const old = join(world.stateDir, 'policies/compiled/old.json');
  utimesSync(old, 1, 1);
  world.curfew(['check', 'ls']);
  expect(existsSync(old)).toBe(false);
});

test('damaged files that take much room are named, and kept', () => {
  const names = ['audit.db.damaged-2026-01-01T1-1', 'undo.damaged-2026-01-01T1-1/objects/1', 'objects/pack'];
  const world = policyWorld({ files: Object.fromEntries(names.map((name) => [`.curfew/${name}`, ''])) });
  const paths = names.map((name) => join(world.stateDir, name));
  expect(start(world)).toBe('Curfew is on.');
  for (const path of paths) {
    truncateSync(path, 300 * 2 ** 20);
    utimesSync(path, 1, 1);
  }
  linkSync(paths[2], `${paths[1]}-link`);
  expect(start(world)).toContain('set aside take 600 MB');
  expect(world.curfew(['doctor']).stdout).toContain('set aside take 600 MB');
  expect(paths.every(existsSync)).toBe(true);
});
