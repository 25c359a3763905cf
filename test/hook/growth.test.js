import { existsSync, truncateSync, utimesSync } from 'node:fs';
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
