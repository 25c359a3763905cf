// Runs a real client as its user does: interactively, in a tmux of its own, against the scripted model.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { CLIENTS } from './clients.js';
import { isolation } from './index.js';
import { installedClient } from './install.js';

/**
 * A step is `{ say }`, a message for the agent, or `{ press }`, a key; either may wait for the screen to show `until`.
 * With `afterLogged`, it first waits for that text in Curfew's log.
 * `{{ID}}` in a message is the latest approval id on the screen. `turns` are the model's, as for `runAgent`.
 *
 * Resolves to `{ screens, results, context }`, with one screen for each step.
 */
export async function runInTerminal(world, { client, args = [], wrap = [], turns, steps }) {
  const executable = installedClient(CLIENTS[client].executable);
  const job = { client, executable, args, wrap, turns, steps, cwd: world.project, env: world.env };
  const [program, ...rest] = [...isolation(), process.execPath, join(import.meta.dirname, 'drive-terminal.js')];
  const running = promisify(execFile)(program, rest, { cwd: job.cwd, env: job.env, maxBuffer: 2 ** 28 });
  running.child.stdin.end(JSON.stringify(job));
  return JSON.parse((await running).stdout);
}
