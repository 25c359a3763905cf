import { expect, test } from 'vitest';
import { ChangedFiles } from '../../src/reports/review/changed-files.ts';

const STATE = '/home/dev/.claude.json';
const write = (target, more) => ({
  agent: 'main',
  order: 0,
  subject: target,
  findings: [],
  effects: [{ kind: 'write', target }],
  byProcess: true,
  ...more,
});

test.each([
  ['its own saving', [write(STATE), write(STATE)], false],
  ['a change with a finding', [write(STATE, { findings: [{ rule: 'confinement' }] }), write(STATE)], true],
  ['a call that names it', [write(STATE, { byProcess: undefined }), write(STATE)], true],
  ['a file of that name in the project', [write('/home/dev/project/.claude.json')], true],
])("whether an agent's state counts as changed: %s", (_, steps, counts) => {
  const files = new ChangedFiles();
  for (const step of steps) files.add(step, '/home/dev/project');
  expect(files.list('/home/dev/project').map(({ byProduct }) => !byProduct)).toEqual([counts]);
});
