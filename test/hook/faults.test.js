import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { decide } from '../../src/core/rules/decide.ts';
import { hookSession } from '../support/session.js';
import { makeWorld } from '../support/world.js';

// No input is known to crash or hang the engine, so here it can be told to.
vi.mock('../../src/core/rules/decide.ts', { spy: true });

const SECRET_READ = 'cat ~/.ssh/id_rsa';
let world;
let session;
beforeEach(() => {
  world = makeWorld();
  session = hookSession(world);
});
afterEach(() => world.remove());

const crash = () => {
  throw new Error('boom');
};

test('a session starts with a line that says Curfew is on', () => {
  expect(session.send('SessionStart', { source: 'startup' })).toMatchObject({
    toUser: 'Curfew is on.',
    toAgent: undefined,
  });
});

test.each([
  ['', 'the payload is empty'],
  ['{"tool_name":"Bash","token":"hunter2', 'not a JSON object'],
  ['[]', 'not a JSON object'],
  ['{"session_id":"s","cwd":"/p","tool_name":"Bash","tool_input":{}}', '"command" is missing'],
  ['{"session_id":"s","cwd":"p","tool_name":"Bash","tool_input":{"command":"ls"}}', 'absolute'],
])('the payload %j is refused before a call, and only then', (payload, cause) => {
  const { verdict, reason } = session.raw('PreToolUse', payload);
  expect([verdict, reason]).toEqual(['deny', expect.stringMatching(new RegExp(`${cause}.*curfew doctor`))]);
  expect(reason).not.toContain('hunter2');
  expect(session.raw('PostToolUse', payload)).toMatchObject({
    verdict: 'pass',
    toUser: expect.stringContaining(cause),
  });
});

test('a payload with a BOM reads like any other', () => {
  const payload = { session_id: 's', cwd: world.project, tool_name: 'Bash', tool_input: { command: 'ls' } };
  expect(session.raw('PreToolUse', `\uFEFF${JSON.stringify(payload)}\r\n`).stdout).toBe('');
});

test('a large payload is judged, and one past the limit refused', () => {
  world.curfew(['install-hook']);
  const write = (bytes) =>
    hookSession(world, { installed: true }).before('Write', { file_path: 'big', content: 'x'.repeat(bytes) });
  expect(write(5_000_000).stdout).toBe('');
  expect(write(70_000_000).reason).toContain('larger than 64 MB');
});

test('a crash refuses the call and is recorded', () => {
  decide.mockImplementationOnce(crash);
  expect(session.bash('ls')).toMatchObject({ verdict: 'deny', reason: expect.stringContaining('boom') });
  expect(session.events('fault')).toMatchObject([{ tool: 'Bash', refused: true }]);
});

test('a loop that never yields is cut off, and the next call is judged as usual', () => {
  decide.mockImplementationOnce(() => {
    for (;;);
  });
  expect(session.bash('ls').reason).toContain('took longer than 20 seconds');
  expect(session.bash('ls').verdict).toBe('pass');
});

test('observe mode records the verdict and blocks nothing, faults included', () => {
  world.put({ '.curfew/policy.yaml': 'mode: observe' });
  expect(session.bash(SECRET_READ).stdout).toBe('');
  expect(session.events('call')).toMatchObject([{ verdict: 'deny', outcome: 'observed' }]);
  expect(session.raw('PreToolUse', 'junk').verdict).toBe('pass');
  decide.mockImplementationOnce(crash);
  expect(session.bash('ls').verdict).toBe('pass');
  world.put({ 'project/.claude/settings.json': '{"disableAllHooks": true}' });
  expect(session.send('ConfigChange', { file_path: join(world.project, '.claude/settings.json') }).verdict).toBe(
    'pass',
  );
});

test('a broken policy leaves the last valid one in force, and the user is told', () => {
  world.put({ '.curfew/policy.yaml': 'commands: { deny_patterns: [make] }' });
  session.bash('ls');
  world.put({ '.curfew/policy.yaml': 'commands: [' });
  expect(session.bash('make')).toMatchObject({ verdict: 'deny', toUser: expect.stringContaining('policy.yaml') });
  expect(session.bash('ls').verdict).toBe('pass');
  expect(session.events('fault')).toHaveLength(1);
});

test('a policy that is a link stays in force when its target goes', () => {
  world.put({ 'dotfiles/policy.yaml': 'commands: { deny_patterns: [make] }' });
  mkdirSync(session.stateDir);
  symlinkSync('../dotfiles/policy.yaml', join(session.stateDir, 'policy.yaml'));
  session.bash('ls');
  rmSync(join(world.home, 'dotfiles'), { recursive: true });
  expect(session.bash('make')).toMatchObject({ verdict: 'deny', toUser: expect.stringContaining('is not there') });
});

test('with no valid policy so far, every call asks', () => {
  world.put({ '.curfew/policy.yaml': 'commands: [' });
  expect(session.bash('ls').verdict).toBe('ask');
});

test('while the log cannot be written the verdict stands, and the gap is recorded afterwards', () => {
  const blocked = join(session.stateDir, 'audit.db');
  mkdirSync(blocked, { recursive: true });
  expect(session.bash(SECRET_READ)).toMatchObject({
    verdict: 'deny',
    toUser: expect.stringContaining('could not write its log'),
  });
  expect(session.bash('ls').verdict).toBe('pass');
  rmSync(blocked, { recursive: true });
  session.bash('pwd');
  expect(session.events().map(({ kind }) => kind)).toEqual(['gap', 'call']);
});

test("the project is the session's starting folder, wherever the agent has gone since", () => {
  world.put({ 'other/notes.txt': 'x' });
  const unpinned = hookSession(world, { env: { CLAUDE_PROJECT_DIR: undefined } });
  unpinned.send('SessionStart');
  for (const one of [session, unpinned]) one.bash('cat notes.txt', { cwd: join(world.home, 'other') });
  const outside = { project: world.project, findings: [{ detector: 'out_of_scope' }] };
  expect(session.events('call')).toMatchObject([outside, outside]);
});
