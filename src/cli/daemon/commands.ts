// `curfew daemon`, and what `install-hook`, `uninstall-hook` and `doctor` do about the daemon.
import { existsSync, readFileSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import { attempt, UserError } from '../../base/errors.js';
import { stateDirOf } from '../../base/state.js';
import { printable } from '../../base/text.js';
import { confirmSecrets, variablesOf } from '../../reports/sinks/background/secrets.js';
import { ask, askOrKill, type Status } from '../../runtime/daemon/client.js';
import { isWanted, launch } from '../../runtime/daemon/launch.js';
import { failureOf } from '../../runtime/daemon/services.js';
import type { Check } from '../../runtime/install/doctor/check.js';
import { sampleProcess } from '../../runtime/limits/procfs.js';
import { daemonFile } from '../../state/installation/daemon-files.js';
import { readInstallation } from '../../state/installation/record.js';
import { usersPolicy } from '../../state/policy/resolve.js';

const START_MS = 15_000;
const STOP_MS = 35_000;
const POLL_MS = 25;

export async function start({ idle }: { readonly idle?: number }): Promise<void> {
  const stateDir = stateDirOf(process.env);
  const { sinks } = usersPolicy(stateDir);
  confirmSecrets(stateDir, sinks, process.env);
  const offer = Object.fromEntries(variablesOf(sinks).map((name) => [name, process.env[name]]));
  if (idle !== undefined) await stopDaemon(stateDir);
  const running = ask(stateDir, 'status', offer);
  if (typeof running === 'object') return console.log(`The daemon is already running, as process ${running.pid}.`);
  launch(stateDir, idle === undefined ? [] : [`${idle}`]);
  const started = await untilUp(stateDir);
  if (!started) throw new UserError(`The daemon did not start${lastError(stateDir)}. Hooks work without it.`, 1);
  console.log(`The daemon is running, as process ${started.pid}.`);
}

export async function stop(): Promise<void> {
  const stopped = await stopDaemon(stateDirOf(process.env));
  console.log(stopped ? 'The daemon has stopped.' : 'The daemon was not running.');
  if (stopped && isWanted(stateDirOf(process.env)))
    console.error(
      'It starts again with the next hook call, or at once if it was watching limits. To keep it off, run `curfew install-hook --no-daemon`.',
    );
}

export async function status({ json }: { readonly json?: boolean }): Promise<void> {
  const standing = ask(stateDirOf(process.env), 'status');
  const isUp = typeof standing === 'object';
  if (!isUp) process.exitCode = 1;
  if (json) console.log(JSON.stringify(isUp ? { state: 'running', ...standing } : { state: standing }, null, 2));
  else if (isUp) console.log([summaryOf(standing), ...standing.notes].map(printable).join('\n'));
  else
    console.log(standing === 'hung' ? 'The daemon does not answer. The next hook call replaces it.' : 'Not running.');
}

/** Returns, once it has ended, whether there was one. */
export async function stopDaemon(stateDir: string): Promise<boolean> {
  const standing = askOrKill(stateDir, 'stop');
  const deadline = Date.now() + STOP_MS;
  while (typeof standing === 'object' && isAlive(standing.pid) && Date.now() < deadline) await pause(POLL_MS);
  return standing !== 'absent';
}

/** Call it after the hooks have been probed, which starts the daemon. It is a problem only if the policy needs it. */
export async function checkDaemon(stateDir: string): Promise<Check[]> {
  const check = (status: Check['status'], detail: string): Check => ({ subject: 'Daemon', status, detail });
  const isStarting = existsSync(daemonFile(stateDir, 'starting'));
  const standing = isStarting ? await untilUp(stateDir) : ask(stateDir, 'status');
  const { sinks, resources } = usersPolicy(stateDir);
  if (typeof standing === 'object') {
    const troubles = [...standing.notes, ...sinks.flatMap((sink) => failureOf(stateDir, sink) ?? [])];
    return [check('ok', summaryOf(standing)), ...troubles.map((trouble) => check('problem', trouble))];
  }

  const lost = [
    sinks.length > 0 && 'sinks are not sent to',
    Object.keys(resources).length > 0 && 'limits are not watched',
  ];
  const effect = ['each hook starts Node', ...lost.filter(Boolean)].join(', and ');
  const installation = readInstallation(stateDir);
  // Until there are hooks, it has nothing to answer.
  if (!installation) return [];
  if (installation.daemon === false)
    return [check('note', `Switched off, so ${effect}. \`curfew install-hook --daemon\` switches it on.`)];
  const detail = `Not running${lastError(stateDir)}, so ${effect}. Run \`curfew daemon start\`.`;
  return [check(isStarting && lost.some(Boolean) ? 'problem' : 'note', detail)];
}

async function untilUp(stateDir: string): Promise<Status | undefined> {
  for (const deadline = Date.now() + START_MS; Date.now() < deadline; await pause(POLL_MS)) {
    const standing = ask(stateDir, 'status');
    if (typeof standing === 'object') return standing;
    if (lastError(stateDir)) break;
  }
  return undefined;
}

/** In a container, nothing may ever collect a process that has ended. */
const isAlive = (pid: number): boolean =>
  Boolean(attempt(() => process.kill(pid, 0))) && sampleProcess(pid)?.state !== 'Z';

function lastError(stateDir: string): string {
  const error = /^\w*Error.*/m.exec(attempt(() => readFileSync(daemonFile(stateDir, 'errors'), 'utf8')) ?? '');
  return error ? ` (${error[0]})` : '';
}

function summaryOf({ pid, startedAt, answered, declined, memoryMb, watching }: Status): string {
  const limits = watching.length > 0 ? ` Watching the processes below ${watching.join(', ')}.` : '';
  return `Running as process ${pid} since ${startedAt}, in ${memoryMb} MB. Calls answered: ${answered}; declined: ${declined}.${limits}`;
}
