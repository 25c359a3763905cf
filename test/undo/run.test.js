import { expect, test } from 'vitest';
import { commit } from '../support/lived-in.js';
import { workbench } from './support.js';

const PROGRAM =
  'import os, shutil\nshutil.rmtree(os.path.join(os.getcwd(), os.environ.get("OUT", "")), ignore_errors=True)\n';

test.skipIf(process.platform !== 'linux').each([
  ['python3', 'clean.py'],
  ['sh', '-c', 'git reset -q --hard HEAD~1; git clean -qfd'],
])('what `curfew run -- %s %s` destroys, with no hooks, is told, reported and undone', (...argv) => {
  const { world, curfew, undo, state, put } = workbench();
  commit(world, { 'clean.py': PROGRAM });
  put({ 'draft.md': 'mine\n' });
  const before = state();
  expect(curfew('run', '--', ...argv).stderr).toMatch(/this run deleted or emptied.*draft.md.*curfew undo \w{8}/);
  expect(JSON.parse(curfew('report', '--format', 'json').stdout).level).toBe('attention');
  expect(undo()).toMatchObject({ status: 0, stderr: '' });
  expect(state()).toEqual(before);
});
