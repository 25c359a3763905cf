import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { syncToDisk } from '../../src/base/atomic-write.ts';
import { grantApproval, waitingRequests } from '../../src/state/approvals/index.ts';
import { Store } from '../../src/state/checkpoints/store.ts';
import { putInProject, repositoryWorld } from '../support/lived-in.js';
import { agentIn } from './agent.js';

vi.mock('../../src/base/atomic-write.ts', { spy: true });

const DAY_MS = 86_400_000;
let world;
let agent;
beforeEach(() => {
  world = repositoryWorld({ 'app.txt': 'saved\n' });
  putInProject(world, { 'notes.md': 'mine\n', 'other.md': 'also mine\n' });
  agent = agentIn(world);
});
afterEach(() => {
  vi.useRealTimers();
  world.remove();
});

const summaries = () => Store.use(agent.stateDir, (store) => store.list().map(({ summary }) => summary));
const objects = () =>
  readdirSync(join(agent.stateDir, 'undo/objects')).map((name) => join(agent.stateDir, 'undo/objects', name));
const moveClock = (days) => vi.setSystemTime(Date.now() + days * DAY_MS);

test.each([3650, -3650])('a clock that jumps by %i days, and back, loses no snapshot and no event', (days) => {
  agent.run('rm notes.md');
  moveClock(days);
  agent.run('rm other.md');
  vi.useRealTimers();
  expect(world.curfew(['undo', '--session', '--yes']).status).toBe(0);
  expect(world.git('status', '--porcelain')).toBe('?? notes.md\n?? other.md\n');
  expect(world.curfew(['verify']).stdout).toContain('Intact: 6 events');
});

test('snapshots still expire as days of use go by', () => {
  agent.run('rm notes.md');
  const isKept = Array.from({ length: 16 }, () => {
    moveClock(2.1);
    agent.bash('echo > other.md');
    return summaries().includes('rm notes.md');
  });
  expect(isKept.indexOf(false)).toBe(14);
});

test('setting the clock back does not make an approval last', () => {
  const unattended = agentIn(world, { mode: 'dontAsk' });
  unattended.bash('rm notes.md');
  grantApproval(agent.stateDir, waitingRequests(agent.stateDir)[0]);
  moveClock(-30);
  expect(unattended.verdict('rm notes.md')).toBe('deny');
});

test('your only copy has reached the disk before the call may run, and is not written again', () => {
  agent.bash('echo > notes.md');
  const [object] = objects();
  const { ino } = statSync(object);
  const flushed = syncToDisk.mock.calls.flat().filter((path) => path.startsWith(join(agent.stateDir, 'undo')));
  expect(flushed).toEqual([object, join(object, '..'), join(object, '../..')]);
  agent.bash('rm notes.md');
  expect(statSync(object).ino).toBe(ino);
});

test('a saved copy that was damaged is not put back', () => {
  agent.run('echo new > notes.md');
  writeFileSync(objects()[0], '\0\0\0\0\0');
  expect(world.curfew(['undo', '--yes'])).toMatchObject({ status: 1, stderr: expect.stringContaining('is damaged') });
  expect(readFileSync(join(world.project, 'notes.md'), 'utf8')).toBe('new\n');
  expect(readdirSync(world.project)).not.toContain('.curfew-undo');
});
