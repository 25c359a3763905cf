import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { syncToDisk } from '../../src/base/atomic-write.ts';
import { grantApproval, waitingRequests } from '../../src/state/approvals/index.ts';
import { useStore } from '../../src/state/checkpoints/store.ts';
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

const summaries = () =>
  useStore({ stateDir: agent.stateDir }, ({ db }) => db.all('SELECT summary FROM steps').map(({ summary }) => summary));
const moveClock = (days) => vi.setSystemTime(Date.now() + days * DAY_MS);

test.each([3650, -3650])('a clock that jumps by %i days, and back, loses no checkpoint and no event', (days) => {
  agent.run('rm notes.md');
  moveClock(days);
  agent.run('rm other.md');
  vi.useRealTimers();
  expect(world.curfew(['undo', '--session', '--yes']).status).toBe(0);
  expect(world.git('status', '--porcelain')).toBe('?? notes.md\n?? other.md\n');
  expect(world.curfew(['verify']).stdout).toContain('Intact: 8 events');
});

test('checkpoints still expire as days of use go by', () => {
  agent.run('rm notes.md');
  const isKept = Array.from({ length: 16 }, () => {
    moveClock(2.1);
    agent.run('date +%N > app.txt');
    return summaries().includes('rm notes.md');
  });
  expect(isKept.indexOf(false)).toBe(14);
});

test('setting the clock back does not make an approval last', () => {
  const unattended = agentIn(world, { mode: 'dontAsk' });
  unattended.bash('rm notes.md');
  grantApproval(agent.stateDir, waitingRequests(agent.stateDir)[0], 'once');
  moveClock(-30);
  expect(unattended.verdict('rm notes.md')).toBe('deny');
});

test('your only copy has reached the disk before the call may run', () => {
  putInProject(world, { 'large.md': 'mine\n'.repeat(100_000) });
  agent.bash('echo > large.md');
  const folder = join(agent.stateDir, 'undo');
  const [object] = readdirSync(join(folder, 'objects'));
  const flushed = syncToDisk.mock.calls.flat().filter((path) => path.startsWith(folder));
  expect(flushed).toEqual([`objects/${object}`, 'objects', 'index.db-wal'].map((name) => join(folder, name)));
});
