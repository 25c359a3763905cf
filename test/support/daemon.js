// Calls the installed hook as an agent does, without blocking, and looks at the daemon behind it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as pause } from 'node:timers/promises';

export const stateOf = (world) => join(world.home, '.curfew');
export const shimOf = (world) => join(stateOf(world), 'bin/hook');

/** What the daemon wrote down, if anything: it may have been killed since. */
export function addressOf(world) {
  try {
    const [, pid, run] = readFileSync(join(stateOf(world), 'daemon/address'), 'utf8')
      .trim()
      .split(' ');
    return { pid: Number(pid), lines: join(stateOf(world), 'daemon/lines', run) };
  } catch {
    return undefined;
  }
}

export const statusOf = (world) => JSON.parse(world.curfew(['daemon', 'status', '--json']).stdout);

export function isAlive(pid) {
  try {
    process.kill(pid, 0);
    return !existsSync('/proc/self') || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

/** Resolves to the first truthy answer. */
export async function until(ask, limitMs = 60_000) {
  for (const deadline = Date.now() + limitMs; Date.now() < deadline; await pause(20)) {
    const answer = await ask();
    if (answer) return answer;
  }
  throw new Error(`gave up waiting for ${ask}`);
}

/** The command is only ever sent as text. */
export const bashPayload = (world, command, fields) =>
  JSON.stringify({
    session_id: 'session-1',
    cwd: world.project,
    hook_event_name: 'PreToolUse',
    tool_name: 'Bash',
    tool_input: { command },
    ...fields,
  });

export async function callHook(world, payload, { event = 'PreToolUse', env } = {}) {
  const child = spawn(shimOf(world), ['claude', event], {
    cwd: world.project,
    env: { ...world.env, CLAUDE_PROJECT_DIR: world.project, ...env },
  });
  child.stdin.on('error', () => {}).end(payload);
  const [stdout, stderr, [exitCode]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
  const verdict = (stdout && JSON.parse(stdout).hookSpecificOutput?.permissionDecision) || 'pass';
  return { verdict, stdout, stderr, exitCode };
}
