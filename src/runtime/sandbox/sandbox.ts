// Starts the command's sandbox: cgroup, bubblewrap, then the launcher.

import { type ChildProcess, spawn } from 'node:child_process';
import type { Environment } from '../../base/environment.js';
import { codeOf, messageOf } from '../../base/errors.js';
import type { Policy } from '../../core/model/policy.js';
import { type Cgroup, makeCgroup } from '../limits/cgroup.js';
import { sandboxCommand } from './bubblewrap.js';
import type { LaunchPlan } from './inside/plan.js';
import { anonymousFile, close } from './kernel/descriptors.js';
import { PAGE_OFFSET, type Traps } from './kernel/filter.js';
import { listenOnLoopback } from './kernel/sockets.js';
import { callSiteIn } from './kernel/syscall.js';
import { say } from './messages.js';
import type { Setup } from './setup.js';
import { hasTerminal, IGNORING_SIGNALS } from './terminal.js';
import type { Layout } from './view/layout.js';
import { type View, writableIn } from './view/view.js';

export interface Sandbox {
  readonly bubblewrap: ChildProcess;
  readonly cgroup?: Cgroup;
}

/** `channel` is the launcher's end, and is closed here. `extraEnv` is added to the command's. */
export function startSandbox(
  setup: Setup,
  layout: Layout,
  view: View,
  channel: number,
  extraEnv?: Environment,
): Sandbox {
  const { policy, cwd, ownNetwork, facts } = setup;
  const exposed = new Map((ownNetwork ? policy.run.exposePorts : []).flatMap((port) => expose(port, policy)));
  const plan: LaunchPlan = {
    argv: setup.argv,
    env: { ...setup.environment.passed, ...extraEnv },
    landlock:
      policy.mode === 'enforce'
        ? { write: writableIn(view), execute: layout.executable, sockets: layout.sockets }
        : undefined,
    traps: trapsFor(setup),
    network: ownNetwork ? { exposedPorts: [...exposed.keys()] } : undefined,
  };
  const { argv, fds } = sandboxCommand({
    view,
    cwd,
    ownNetwork,
    script: 'run-launcher.cjs',
    fds: [anonymousFile(JSON.stringify(plan)), channel, ...exposed.values()],
  });
  // Only what systemd-run needs: the command's own environment is in the plan, and must not steer the launcher.
  const { XDG_RUNTIME_DIR, DBUS_SESSION_BUS_ADDRESS } = facts.env;
  const env = { XDG_RUNTIME_DIR, DBUS_SESSION_BUS_ADDRESS };
  const cgroup = policy.mode === 'enforce' ? makeCgroup(policy.resources, env) : undefined;
  const [program = '', ...args] = [...IGNORING_SIGNALS, ...(cgroup?.prefix ?? []), ...argv];
  // Without a terminal to share, a session of its own makes sure that each signal arrives once, through us.
  const bubblewrap = spawn(program, args, { stdio: [0, 1, 2, ...fds], env, detached: !hasTerminal() });
  fds.forEach(close);
  return { bubblewrap, cgroup };
}

function trapsFor({ policy: { resources }, trapsReads }: Setup): Traps {
  const callSite = callSiteIn('__open64_nocancel');
  return {
    reads: trapsReads,
    forks: resources.maxProcesses !== undefined,
    allocations: resources.maxDiskGb !== undefined,
    libraryCallSite: callSite && callSite & PAGE_OFFSET,
  };
}

/** Runs share a policy, and only one of them can have the port. */
function expose(port: number, policy: Policy): [port: number, listener: number][] {
  try {
    return [[port, listenOnLoopback(port)]];
  } catch (error) {
    const cause = codeOf(error) === 'EADDRINUSE' ? 'another run or program listens on it' : messageOf(error);
    say(
      'warn',
      `Port ${port} is not exposed in this run: ${cause}. A server on it is reached only from inside.`,
      policy,
    );
    return [];
  }
}
