// Hands the CPU and memory limits to the kernel, where this user may: in a cgroup below our own, or a systemd scope.
import { spawn, spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { accessSync, constants, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../../base/environment.js';
import { SYSTEM_PATH, systemProgram } from '../../base/system-program.js';
import type { Resources } from '../../core/model/policy.js';

const ROOT = '/sys/fs/cgroup';
const PERIOD_MICROSECONDS = 100_000;
const MIN_QUOTA_MICROSECONDS = 1000;
/** The kernel counts threads where the policy counts processes, so its limit is only a backstop. */
const THREADS_PER_PROCESS = 64;

type Controller = 'cpu' | 'memory' | 'pids';
export type CgroupKind = 'cgroup v2' | 'cgroup v1' | 'systemd scope';

export interface Cgroup {
  /** Runs the command that follows it inside the cgroup. */
  readonly prefix: readonly string[];
  remove(): Promise<void>;
}

/** Removes the folders once its input closes, which happens however we end. */
const JANITOR = `read _; for folder; do
  tries=0; while [ -d "$folder" ] && ! rmdir "$folder" && [ $((tries += 1)) -lt 1500 ]; do sleep 0.02; done
done`;
const JOIN = 'while [ "$1" != -- ]; do echo $$ > "$1/cgroup.procs" || exit 125; shift; done; shift; exec "$@"';

const isUnified = (): boolean => existsSync(join(ROOT, 'cgroup.controllers'));

function readText(path: string): string {
  return existsSync(path) ? readFileSync(path, 'utf8').trim() : '';
}

function folderOf(pid: number | 'self', controller: Controller): string {
  const line = isUnified() ? /^0::(.*)$/m : new RegExp(`^\\d+:(?:.*,)?${controller}(?:,.*)?:(.*)$`, 'm');
  return join(ROOT, isUnified() ? '' : controller, line.exec(readText(`/proc/${pid}/cgroup`))?.[1] ?? 'none');
}

function canNest(controller: Controller): boolean {
  const folder = folderOf('self', controller);
  try {
    accessSync(join(folder, 'cgroup.procs'), constants.W_OK);
  } catch {
    return false;
  }
  return !isUnified() || readText(join(folder, 'cgroup.subtree_control')).split(' ').includes(controller);
}

/** Each controller's files and their values. The first must exist; those for swap need not. */
function settings({ maxCpuPercent, maxMemoryMb, maxProcesses }: Resources): Map<Controller, [string, string][]> {
  const all = new Map<Controller, [string, string][]>();
  const unified = isUnified();
  if (maxCpuPercent !== undefined) {
    const quota = Math.max(MIN_QUOTA_MICROSECONDS, Math.round((maxCpuPercent / 100) * PERIOD_MICROSECONDS));
    all.set('cpu', [unified ? ['cpu.max', `${quota} ${PERIOD_MICROSECONDS}`] : ['cpu.cfs_quota_us', `${quota}`]]);
  }
  if (maxMemoryMb !== undefined) {
    const bytes = `${Math.ceil(maxMemoryMb) * 2 ** 20}`;
    all.set('memory', [
      [unified ? 'memory.max' : 'memory.limit_in_bytes', bytes],
      unified ? ['memory.swap.max', '0'] : ['memory.memsw.limit_in_bytes', bytes],
    ]);
  }
  if (maxProcesses !== undefined) all.set('pids', [['pids.max', `${maxProcesses * THREADS_PER_PROCESS}`]]);
  return all;
}

function nestedCgroup(resources: Resources): Cgroup | undefined {
  const name = `curfew-${randomUUID()}`;
  const wanted = [...settings(resources)].filter(([controller]) => canNest(controller));
  const folderFor = (controller: Controller): string => join(folderOf('self', controller), name);
  const folders = [...new Set(wanted.map(([controller]) => folderFor(controller)))];
  if (folders.length === 0) return undefined;

  const janitor = spawn('/bin/sh', ['-c', JANITOR, 'curfew-janitor', ...folders], {
    stdio: ['pipe', 'ignore', 'ignore'],
    env: { PATH: SYSTEM_PATH },
    cwd: '/',
    detached: true,
  });
  const gone = once(janitor, 'exit');
  for (const [controller, files] of wanted) {
    mkdirSync(folderFor(controller), { recursive: true });
    try {
      for (const [file, value] of files) writeFileSync(join(folderFor(controller), file), value);
    } catch {
      // `heldByKernel` reads back what took effect, and the rest is sampled.
    }
  }
  // Below a group that has processes of its own, version 2 can make one that no process may join.
  if (folders.some((folder) => readText(join(folder, 'cgroup.type')) === 'domain invalid')) {
    janitor.stdin.end();
    return undefined;
  }
  return {
    prefix: ['/bin/sh', '-c', JOIN, 'sh', ...folders, '--'],
    async remove() {
      janitor.stdin.end();
      await gone;
    },
  };
}

function systemdScope(resources: Resources, env: Environment): Cgroup | undefined {
  const program = isUnified() && existsSync('/run/systemd/system') ? systemProgram('systemd-run') : undefined;
  if (!program || settings(resources).size === 0) return undefined;
  const { maxCpuPercent, maxMemoryMb, maxProcesses } = resources;
  const properties = [
    ...(maxCpuPercent === undefined ? [] : [`CPUQuota=${Math.ceil(maxCpuPercent)}%`]),
    ...(maxMemoryMb === undefined ? [] : [`MemoryMax=${Math.ceil(maxMemoryMb)}M`, 'MemorySwapMax=0']),
    ...(maxProcesses === undefined ? [] : [`TasksMax=${maxProcesses * THREADS_PER_PROCESS}`]),
  ].map((property) => `--property=${property}`);
  const scope = [...(process.getuid?.() === 0 ? [] : ['--user']), '--scope', '--quiet', '--collect', ...properties];
  // Newer versions would stop the whole scope when one process runs out of memory; older ones lack the setting.
  const working = [[...scope, '--property=OOMPolicy=continue'], scope].find(
    (args) => spawnSync(program, [...args, '/bin/sh', '-c', ':'], { env, stdio: 'ignore', timeout: 5000 }).status === 0,
  );
  return working && { prefix: [program, ...working], remove: async () => {} };
}

export const makeCgroup = (resources: Resources, env: Environment): Cgroup | undefined =>
  nestedCgroup(resources) ?? systemdScope(resources, env);

export function availableCgroup(env: Environment): CgroupKind | undefined {
  if (canNest('memory')) return isUnified() ? 'cgroup v2' : 'cgroup v1';
  return systemdScope({ maxMemoryMb: 1024 }, env) && 'systemd scope';
}

export interface KernelLimits {
  /** Set for each limit that the kernel holds: how often it has had to so far. */
  readonly throttlings?: () => number;
  readonly memoryKills?: () => number;
}

/** Reads back the limits that a process is under, because systemd drops those that it was not delegated. */
export function heldByKernel(pid: number, resources: Resources): KernelLimits {
  const counter = (controller: Controller, file: string, name: string) => {
    const folder = folderOf(pid, controller);
    const [setting, value] = settings(resources).get(controller)?.[0] ?? [];
    if (!setting || folder === folderOf('self', controller) || readText(join(folder, setting)) !== value)
      return undefined;
    return () => Number(new RegExp(`^${name} (\\d+)`, 'm').exec(readText(join(folder, file)))?.[1] ?? 0);
  };
  return {
    throttlings: counter('cpu', 'cpu.stat', 'nr_throttled'),
    memoryKills: counter('memory', isUnified() ? 'memory.events' : 'memory.oom_control', 'oom_kill'),
  };
}
