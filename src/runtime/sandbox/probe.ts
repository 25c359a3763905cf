// What this machine can enforce. It loads no native code until it knows that the system is Linux.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import type { Environment } from '../../base/environment.js';
import { systemProgram } from '../../base/system-program.js';
import type { Check } from '../install/doctor/check.js';
import { availableCgroup } from '../limits/cgroup.js';
import { ARCHITECTURES } from './kernel/numbers.js';

export const NAMESPACES = ['--unshare-user', '--unshare-pid', '--unshare-ipc'];

export const BUBBLEWRAP_MISSING =
  'curfew run needs bubblewrap in a system folder, such as /usr/bin. Install it with `sudo apt install bubblewrap` or `sudo dnf install bubblewrap`.';

const setting = (name: string): string | undefined =>
  existsSync(`/proc/sys/${name}`) ? readFileSync(`/proc/sys/${name}`, 'utf8').trim() : undefined;

export function platformProblem(): string | undefined {
  if (process.platform !== 'linux')
    return 'Confinement is Linux-only for now. Hooks work here: run `curfew install-hook`.';
  if (!(process.arch in ARCHITECTURES)) return `Confinement needs x86-64 or arm64, and this is ${process.arch}.`;
  const [major = 0, minor = 0] = (setting('kernel/osrelease') ?? '')
    .split('.')
    .map((part) => Number.parseInt(part, 10));
  if (major * 100 + minor < 510) return 'Confinement needs Linux 5.10 or newer.';
  if (Number(setting('kernel/yama/ptrace_scope')) > (process.getuid?.() === 0 ? 2 : 1))
    return 'The supervisor may not read the calls of confined programs. Set kernel.yama.ptrace_scope to 1.';
}

/** Why bubblewrap cannot make a sandbox here, with the fix. */
export function bubblewrapProblem(): string | undefined {
  const bubblewrap = systemProgram('bwrap');
  if (!bubblewrap) return BUBBLEWRAP_MISSING;
  const trial = [...NAMESPACES, '--unshare-net', '--ro-bind', '/', '/', '--proc', '/proc', '--dev', '/dev'];
  const { status, stderr } = spawnSync(bubblewrap, [...trial, '/bin/sh', '-c', ':'], { encoding: 'utf8', env: {} });
  if (status === 0) return undefined;
  // A container shows its host's setting, but withholds namespaces for reasons of its own.
  const isContainer = ['/.dockerenv', '/run/.containerenv'].some(existsSync);
  if (setting('kernel/apparmor_restrict_unprivileged_userns') === '1' && !isContainer)
    return `AppArmor keeps bubblewrap from making a user namespace. Allow it, once:
  echo 'abi <abi/4.0>, profile curfew-bwrap ${bubblewrap} flags=(unconfined) { userns, }' | sudo tee /etc/apparmor.d/curfew-bwrap
  sudo apparmor_parser -r /etc/apparmor.d/curfew-bwrap`;
  const off = ['kernel/unprivileged_userns_clone', 'user/max_user_namespaces'].find((name) => setting(name) === '0');
  const fix = off
    ? `Raise the setting ${off.replace('/', '.')} with sysctl.`
    : 'It needs user namespaces, which containers and other sandboxes (curfew run too) withhold.';
  return `Bubblewrap cannot make a sandbox here (${stderr.trim()}). ${fix}`;
}

/** For `doctor`. A weak or missing layer is a note, since hooks guard without it. */
export async function checkConfinement(env: Environment): Promise<Check[]> {
  const problem = platformProblem() ?? bubblewrapProblem();
  if (problem) return [{ subject: 'curfew run', status: 'note', detail: problem }];
  const { kernelLayers } = await import('./layers.js');
  const cgroup = availableCgroup(env);
  const held = cgroup ? `held by the kernel (${cgroup})` : 'sampled, because no cgroup is available';
  return [
    ...kernelLayers(),
    { name: 'limits', strength: `CPU and memory ${held}; forks counted; disk sampled`, ok: cgroup !== undefined },
  ].map(({ name, strength, ok }) => ({ subject: `curfew run, ${name}`, status: ok ? 'ok' : 'note', detail: strength }));
}
