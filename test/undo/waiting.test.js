// A question can stay open for hours, while the user and other sessions go on working.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { commit } from '../support/lived-in.js';
import { agentIn } from './agent.js';
import { workbench } from './support.js';

function waitOn(agent, command) {
  agent.bash(command);
  agent.send('PermissionRequest', { tool_name: 'Bash', tool_input: { command } });
  return (fields) => agent.after('Bash', { command }, {}, fields);
}

function skipAhead(milliseconds) {
  const { now } = Date;
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => now() + milliseconds);
  onTestFinished(() => clock.mockRestore());
}

test('a call that is approved the next morning is still covered', () => {
  const { world, agent, undo, put, text, sql } = workbench();
  const end = waitOn(agent, 'mystery');
  sql('UPDATE steps SET time = time - 12 * 3600000');
  put({ 'morning.txt': 'mine' });
  agentIn(world, { id: 'other' }).prompt('hello');
  rmSync(join(world.project, 'notes/ideas.md'));
  expect(end().toUser).toContain('notes/ideas.md');
  expect(undo().status).toBe(0);
  expect([text('notes/ideas.md'), text('morning.txt')]).toEqual(['mine\n', 'mine']);
});

test('what the user commits and stashes meanwhile stays theirs', () => {
  const { world, agent, undo, put, state } = workbench();
  const end = waitOn(agent, 'mystery');
  // A file system's clock may be a tick behind.
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 30);
  commit(world, { 'mine.txt': 'mine' });
  put({ 'app.txt': 'set aside' });
  world.git('stash');
  const before = state();
  skipAhead(60_000);
  end({ duration_ms: 100 });
  undo('--session');
  expect(state()).toEqual(before);
});

test.each([
  ['is still open', () => {}, 0],
  ['ran only afterwards', (end) => end({ duration_ms: 100 }), 0],
  ['may have run by then', (end) => end(), 1],
])("another session's work is in doubt only if the call may have made it: it %s", (_, finish, status) => {
  const { world, agent, undo, text } = workbench();
  const end = waitOn(agent, 'mystery');
  agentIn(world, { id: 'other' }).hidden('echo formatted > app.txt');
  skipAhead(60_000);
  finish(end);
  expect(undo('--session', 'other').status).toBe(status);
  expect(text('app.txt')).toBe(status === 0 ? 'saved\n' : 'formatted\n');
});

test('a call that was refused without a word does not get the work of the next', () => {
  const { agent, undo, text } = workbench();
  agent.bash('sed -i s/saved/edited/ app.txt');
  skipAhead(60_000);
  agent.hidden('echo edited > app.txt');
  expect(undo().status).toBe(0);
  expect(text('app.txt')).toBe('saved\n');
});

test("a subagent's call that outlasts a prompt belongs to the new turn", () => {
  const { agent, undo, put, text } = workbench();
  const subagent = { agent_id: 'helper', agent_type: 'general' };
  agent.bash('mystery', subagent);
  agent.prompt('meanwhile');
  put({ 'app.txt': 'changed' });
  agent.after('Bash', { command: 'mystery' }, {}, subagent);
  undo('--turn');
  expect(text('app.txt')).toBe('saved\n');
});
