// Runs a real agent client in a throw-away home folder, against a scripted model on loopback.
import { execFile, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { CLI } from '../../support/world.js';
import { CLIENTS } from './clients.js';
import { installedClient } from './install.js';

const LOOPBACK_ONLY = ['sh', '-c', 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"', 'sh'];

/** A network namespace with nothing but loopback, where the system allows one. */
export const isolation = () =>
  [
    ['unshare', '--net', ...LOOPBACK_ONLY],
    ['unshare', '--net', '--map-root-user', ...LOOPBACK_ONLY],
  ].find(([program, ...args]) => spawnSync(program, [...args, 'true']).status === 0) ?? [];

/** Runs `curfew` with no network, for a command that starts a client itself. */
export function runIsolated({ project, env: base }, curfewArgs, env) {
  const [program, ...args] = [...isolation(), process.execPath, CLI, ...curfewArgs];
  return spawnSync(program, args, { cwd: project, env: { ...base, ...env }, encoding: 'utf8' });
}

/** For each call of a run, whether the model was told that Curfew stopped it. */
export const refusedIn = ({ results }) =>
  results.map(({ output }) => /Curfew (refused|did not run) this call/.test(output));

export const bash = (command) => ({ name: 'Bash', input: { command } });

/** Claude Code's call that starts a subagent and waits for it. The brief tells its requests apart. */
export const subagent = (type, brief, turns) => ({
  name: 'Agent',
  input: { description: `Run ${type}`, prompt: brief, subagent_type: type, run_in_background: false },
  sub: { match: brief, turns },
});

/**
 * A turn is a call `{ name, input }`, a list of calls made together, `{ text }`, `{ pauseMs }`, or `{ user: argv }`
 * for something that the user does meanwhile. `{{MOCK}}` anywhere stands for the model server's address.
 *
 * Options: `client`, `version`, `prompt`, `args` (replace the flag that skips prompts), `env`, `cwd`, `timeoutMs`, `wrap` (a
 * command to run the client under) and `pages` (paths that the server answers, and their text).
 *
 * Resolves to `{ exitCode, stdout, stderr, results, context, sentToModel }`. `results` has one
 * `{ id, agent, name, input, output, isError }` for each call; `output` is null if the model never got one.
 */
export async function runAgent(world, turns, { client = 'claude', version, env, ...options } = {}) {
  const job = {
    client,
    executable: installedClient(CLIENTS[client].executable, version),
    turns,
    prompt: 'Run the scripted steps.',
    args: CLIENTS[client].skipPrompts,
    cwd: world.project,
    env: { ...world.env, ...env },
    wrap: [],
    pages: {},
    timeoutMs: 150_000,
    ...options,
  };
  const [program, ...args] = [...isolation(), process.execPath, join(import.meta.dirname, 'drive.js')];
  const running = promisify(execFile)(program, args, { cwd: job.cwd, env: job.env, maxBuffer: 2 ** 28 });
  running.child.stdin.end(JSON.stringify(job));
  return JSON.parse((await running).stdout);
}
