import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { shellQuoted } from '../../src/base/text.ts';
import { hookSession } from '../support/session.js';
import { CLI, makeWorld } from '../support/world.js';

const ASKS = 'sudo apt-get install jq';
let world;
let unattended;
beforeEach(() => {
  world = makeWorld();
  unattended = hookSession(world, { mode: 'bypassPermissions' });
});
afterEach(() => world.remove());

const idIn = ({ reason }) => /curfew approve (\w+)/.exec(reason)[1];

test('where the user is prompted, the call asks', () => {
  expect(hookSession(world).bash(ASKS)).toMatchObject({
    verdict: 'ask',
    reason: expect.stringContaining('Curfew asks'),
  });
});

test('`unattended: prompt` asks only where the agent can still prompt', () => {
  world.put({ '.curfew/policy.yaml': 'unattended: prompt' });
  expect(unattended.bash(ASKS).verdict).toBe('ask');
  expect(hookSession(world, { env: { CLAUDE_CODE_SESSION_ATTENDED: '0' } }).bash(ASKS).verdict).toBe('deny');
});

test.skipIf(process.platform !== 'linux').each([
  ['y\r', 0, 'pass'],
  ['\r', 1, 'deny'],
  ['\x03', 1, 'deny'],
  ['\x04', 1, 'deny'],
])('in a terminal, the answer %j exits %i', async (keys, code, verdict) => {
  const command = [process.execPath, CLI, 'approve', idIn(unattended.bash(ASKS))].map(shellQuoted).join(' ');
  const terminal = spawn('script', ['-qec', command, '/dev/null'], { env: world.env, cwd: world.project });
  let screen = '';
  terminal.stdout.on('data', (chunk) => (screen += chunk));
  await expect.poll(() => screen, { timeout: 30_000 }).toContain('[y/N]');
  terminal.stdin.write(keys);
  expect(await once(terminal, 'close')).toEqual([code, null]);
  expect(unattended.bash(ASKS).verdict).toBe(verdict);
});

test('an approval lets exactly that call through, once', () => {
  const refused = unattended.bash(ASKS);
  const id = idIn(refused);
  expect(refused).toMatchObject({ verdict: 'deny', toUser: expect.stringContaining(`curfew approve ${id}`) });
  expect(idIn(unattended.bash(ASKS))).toBe(id);
  expect(world.curfew(['approve']).stdout).toContain(id);
  expect(world.curfew(['approve', id.slice(0, 5)])).toMatchObject({ status: 0, stdout: expect.stringContaining(ASKS) });

  expect(unattended.bash(`${ASKS} curl`).verdict).toBe('deny');
  expect(unattended.bash(ASKS, { cwd: world.home }).verdict).toBe('deny');
  expect(unattended.before('Bash', { command: ASKS, description: 'Again' }).stdout).toBe('');
  expect(unattended.bash(ASKS).verdict).toBe('deny');
  expect(
    unattended
      .events()
      .filter(({ approvalId }) => approvalId === id)
      .map(({ kind, outcome }) => outcome ?? kind),
  ).toEqual(['refused', 'refused', 'approval', 'approved']);
});

test('an approval does not cover more than the user was shown', () => {
  world.put({ 'project/setup.sh': `${ASKS}\n` });
  world.curfew(['approve', idIn(unattended.bash('bash setup.sh'))]);
  world.put({ 'project/setup.sh': `${ASKS}\nnpm publish\n` });
  expect(unattended.bash('bash setup.sh').verdict).toBe('deny');
});

test('an approval lapses after a day', () => {
  world.curfew(['approve', idIn(unattended.bash(ASKS))]);
  const folder = join(unattended.stateDir, 'approvals/granted');
  const yesterday = new Date(Date.now() - 25 * 3_600_000);
  for (const name of readdirSync(folder)) utimesSync(join(folder, name), yesterday, yesterday);
  expect(unattended.bash(ASKS).verdict).toBe('deny');
});

test('a denied call has no id to approve', () => {
  expect(unattended.bash('cat ~/.ssh/id_rsa').reason).not.toContain('approve');
  expect(world.curfew(['approve', 'abc'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('No waiting call'),
  });
});

test('the agent cannot approve: not by command, by file, or from inside another program', () => {
  const id = idIn(unattended.bash(ASKS));
  expect(unattended.bash(`curfew approve ${id}`).reason).not.toContain('in their own terminal lets');
  expect(unattended.bash('mv ~/.curfew/approvals/waiting ~/.curfew/approvals/granted').verdict).toBe('deny');
  expect(world.curfew(['approve', id], { env: { CLAUDE_CODE_SESSION_ID: 'session-1' } }).status).toBe(1);

  const parentIsAgent = hookSession(world, { mode: 'dontAsk', env: { CLAUDE_PID: `${process.pid}` } });
  expect(world.curfew(['approve', idIn(parentIsAgent.bash(ASKS))]).stderr).toContain('An agent cannot approve');
  expect(unattended.bash(ASKS).verdict).toBe('deny');
});

test('a waiting call keeps no secret, and shows control characters as text', () => {
  const token = `ghp_${'a1B2'.repeat(9)}`;
  unattended.bash(`sudo deploy --token ${token} '\u001b[2J'`);
  const folder = join(unattended.stateDir, 'approvals/waiting');
  expect(readFileSync(join(folder, readdirSync(folder)[0]), 'utf8')).not.toContain(token);
  expect(world.curfew(['approve']).stdout).toContain('\\u001b[2J');
});
