// Starts the command's sandbox: cgroup, bubblewrap, then the launcher.
import { type ChildProcess, spawn } from 'node:child_process';
import { codeOf, messageOf, UserError } from '../../base/errors.js';
import { type Cgroup, makeCgroup } from '../limits/cgroup.js';
import { sandboxCommand } from './bubblewrap.js';
import { EXIT, type LaunchPlan } from './inside/plan.js';
import { anonymousFile, close } from './kernel/descriptors.js';
import { listenOnLoopback } from './kernel/sockets.js';
import type { Setup } from './setup.js';
import { hasTerminal, IGNORING_SIGNALS } from './terminal.js';
import type { Layout } from './view/layout.js';
import type { View } from './view/view.js';

export interface Sandbox {
  readonly bubblewrap: ChildProcess;
  readonly cgroup?: Cgroup;
}

/** `channel` is the launcher's end, and is closed here. */
export function startSandbox(setup: Setup, layout: Layout, view: View, channel: number): Sandbox {
  const { policy, cwd, ownNetwork, facts } = setup;
  const plan = launchPlan(setup, layout, view);
  const exposed = (plan.network?.exposedPorts ?? []).map(expose);
  const { argv, fds } = sandboxCommand({
    view,
    cwd,
    ownNetwork,
    script: 'run-launcher.cjs',
    fds: [anonymousFile(JSON.stringify(plan)), channel, ...exposed],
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

function launchPlan({ argv, policy, facts, ownNetwork, trapsReads }: Setup, layout: Layout, view: View): LaunchPlan {
  const write = [...view.places].filter(([, { access }]) => access === 'write').map(([path]) => path);
  return {
    argv,
    env: facts.env,
    landlock: policy.mode === 'enforce' ? { write, execute: layout.executable, sockets: layout.sockets } : undefined,
    traps: { reads: trapsReads, forks: policy.resources.maxProcesses !== undefined },
    network: ownNetwork ? { exposedPorts: policy.run.exposePorts } : undefined,
  };
}

function expose(port: number): number {
  try {
    return listenOnLoopback(port);
  } catch (error) {
    const cause = codeOf(error) === 'EADDRINUSE' ? 'another program listens on it' : messageOf(error);
    throw new UserError(
      `Cannot expose port ${port}: ${cause}. Free it, or change run.expose_ports.`,
      EXIT.cannotConfine,
    );
  }
}
