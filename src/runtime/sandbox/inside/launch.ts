// The first program in the sandbox. It restricts itself, hands the supervisor its descriptors, and becomes the command.
import { openSync, readFileSync, writeSync } from 'node:fs';
import { getSystemErrorMap } from 'node:util';
import { codeOf, messageOf } from '../../../base/errors.js';
import { printable } from '../../../base/text.js';
import { close, sendDescriptors } from '../kernel/descriptors.js';
import { applyLandlock } from '../kernel/landlock.js';
import { installFilter } from '../kernel/seccomp.js';
import { listenOnLoopback, localPort } from '../kernel/sockets.js';
import { errno, execute, memory, mustCall, O_PATH } from '../kernel/syscall.js';
import { CHANNEL_FD, EXIT, type LaunchPlan, PLAN_FD } from './plan.js';

const PR_SET_NO_NEW_PRIVS = 38;
const F_SETFD = 2;
const SIG_SETMASK = 2;
const SIGNAL_SET_BYTES = 8;
/** SIGPIPE and SIGXFSZ. */
const IGNORED_BY_NODE = [13, 25];

const LISTENER_TAKEN =
  'another program already supervises these system calls. Start Curfew outside any other sandbox; ' +
  'on WSL 2, set networkingMode=nat in .wslconfig.';

export async function launch(): Promise<void> {
  try {
    const plan: LaunchPlan = JSON.parse(readFileSync(PLAN_FD, 'utf8'));
    close(PLAN_FD);
    if (plan.network?.exposedPorts.length) (await import('./expose.js')).startRelay(plan.network.exposedPorts);
    become(plan.argv, { ...plan.env, ...confineSelf(plan) });
  } catch (error) {
    fail(`cannot confine: ${codeOf(error) === 'EBUSY' ? LISTENER_TAKEN : messageOf(error)}`, EXIT.cannotConfine);
  }
}

/** Returns the variables that the command needs in order to find its way out. */
function confineSelf({ network, landlock, traps }: LaunchPlan): Record<string, string> {
  const [proxy, redirects] = network ? [listenOnLoopback(0), listenOnLoopback(0)] : [];
  const root = openSync('/', O_PATH);
  mustCall('prctl', PR_SET_NO_NEW_PRIVS, 1);
  if (landlock) applyLandlock(landlock);
  // All of them close on exec: the command must not be able to answer its own calls.
  sendDescriptors(
    CHANNEL_FD,
    [installFilter(traps), root, proxy, redirects].filter((fd) => fd !== undefined),
  );
  close(CHANNEL_FD);
  return proxy === undefined ? {} : proxyVariables(localPort(proxy));
}

function proxyVariables(port: number): Record<string, string> {
  const url = `http://127.0.0.1:${port}`;
  const direct = 'localhost,127.0.0.1,::1';
  return { http_proxy: url, HTTP_PROXY: url, https_proxy: url, HTTPS_PROXY: url, no_proxy: direct, NO_PROXY: direct };
}

function become(argv: readonly string[], env: LaunchPlan['env']): never {
  // Undo what Node did at start-up, or the command would have no stdio and would not die of a broken pipe.
  for (const fd of [0, 1, 2]) mustCall('fcntl', fd, F_SETFD, 0);
  for (const signal of IGNORED_BY_NODE) mustCall('rt_sigaction', signal, memory(32), 0, SIGNAL_SET_BYTES);
  mustCall('rt_sigprocmask', SIG_SETMASK, memory(SIGNAL_SET_BYTES), 0, SIGNAL_SET_BYTES);
  if (env.PATH) process.env.PATH = env.PATH;

  const failure = execute(
    argv,
    Object.entries(env).map(([name, value]) => `${name}=${value}`),
  );
  if (failure === errno.ENOENT)
    fail(
      `${argv[0]}: not found on the PATH. If it is installed, it is hidden here: grant its folder with --readable`,
      EXIT.notFound,
    );
  fail(`${argv[0]}: ${getSystemErrorMap().get(-failure)?.[1]}`, EXIT.cannotExecute);
}

function fail(message: string, code: number): never {
  writeSync(2, `curfew: ${printable(message)}\n`);
  process.exit(code);
}
