// The limits of one `curfew run`: the kernel holds what it can, and sampling does the rest and keeps the record.
import { writeFileSync } from 'node:fs';
import type { Policy } from '../../core/model/policy.js';
import { agentCalled } from './agents.js';
import { heldByKernel, type KernelLimits } from './cgroup.js';
import { commandOf, type ProcessSample, sampleProcess } from './procfs.js';
import { type Breach, LimitWatch, type Peaks } from './watch.js';

/** Counts as half of the limit in the kernel's choice of what to end. */
const OOM_BIAS = '500';
const SAMPLE_MS = 50;

export class LimitKeeper {
  readonly watch: LimitWatch;
  private readonly kernel: KernelLimits;
  private timer: NodeJS.Timeout | undefined;
  private commands = new Map<number, string>();
  private parents = new Map<number, number>();
  private memoryKills = 0;
  private hasThrottled = false;

  /** `command` is the confined program's process, whose parent is the sandbox's init. */
  constructor(
    private readonly command: number,
    private readonly policy: Policy,
    private readonly onBreach: (breach: Breach) => void,
    private readonly explain: (pid: number, reason: string) => void,
  ) {
    const { resources, mode } = policy;
    this.kernel = heldByKernel(command, resources);
    this.watch = new LimitWatch({
      root: sampleProcess(command)?.parent ?? command,
      resources: {
        maxCpuPercent: this.kernel.throttlings ? undefined : resources.maxCpuPercent,
        maxMemoryMb: this.kernel.memoryKills ? undefined : resources.maxMemoryMb,
        maxDiskGb: resources.maxDiskGb,
      },
      isAgent: (process) => this.isAgent(process),
      mayEnd: mode === 'enforce' ? 'agent' : 'none',
      onBreach,
      explain,
    });
    this.timer = setTimeout(() => this.tick(), SAMPLE_MS);
  }

  get strength(): string {
    const { maxCpuPercent, maxMemoryMb, maxProcesses, maxDiskGb } = this.policy.resources;
    const how = (held: unknown): string => (held ? 'cgroup' : 'sampled');
    const limits = [
      maxCpuPercent && `CPU ${maxCpuPercent}% (${how(this.kernel.throttlings)})`,
      maxMemoryMb && `memory ${maxMemoryMb} MB (${how(this.kernel.memoryKills)})`,
      maxProcesses && `${maxProcesses} processes (counted)`,
      maxDiskGb && `disk ${maxDiskGb} GB (sampled)`,
    ];
    return limits.filter(Boolean).join(', ') || 'none set';
  }

  get peaks(): Peaks {
    const { processes, ...peaks } = this.watch.peaks;
    return { ...peaks, processes: Math.max(1, (processes ?? 0) - 1) };
  }

  /** For a fork at the limit. Returns whether there is room for it, once a runaway has been ended. */
  makeRoom(forking: number): boolean {
    const limit = this.policy.resources.maxProcesses ?? Number.POSITIVE_INFINITY;
    const hasRoom = (): boolean => {
      this.watch.check();
      return this.watch.processes.length - 1 < limit;
    };
    if (hasRoom()) return true;
    this.watch.relieveProcesses(limit);
    if (this.policy.mode === 'observe' || hasRoom()) return true;
    this.explain(forking, `reached the limit of ${limit} processes`);
    return false;
  }

  stop(): void {
    clearTimeout(this.timer);
    this.recordKernelActions(this.watch.memory, () => true);
  }

  /** The command may be a launcher, such as `npx`, with the agent below it. */
  private isAgent({ pid, name }: ProcessSample): boolean {
    return pid === this.command || agentCalled(name) !== undefined;
  }

  private tick(): void {
    const before = this.watch.memory;
    const delay = this.watch.check();
    this.recordKernelActions(before, (pid) => !this.watch.memory.get(pid));
    if (this.kernel.memoryKills) this.steerKernel();
    this.timer = setTimeout(() => this.tick(), this.kernel.memoryKills ? Math.min(delay, SAMPLE_MS) : delay);
  }

  /** Makes the kernel prefer a child to the agent, and notes commands while they can still be read. */
  private steerKernel(): void {
    const children = this.watch.processes.slice(1);
    for (const process of children.filter(({ pid }) => !this.commands.has(pid))) {
      try {
        if (!this.isAgent(process)) writeFileSync(`/proc/${process.pid}/oom_score_adj`, OOM_BIAS);
      } catch {
        // It has ended already.
      }
    }
    this.parents = new Map(children.map(({ pid, parent }) => [pid, parent]));
    this.commands = new Map(children.map(({ pid }) => [pid, commandOf(pid)]));
  }

  /** The kernel counts what it ends but does not name it: that is taken to be the largest process that has gone. */
  private recordKernelActions(before: ReadonlyMap<number, number>, hasGone: (pid: number) => boolean): void {
    const { maxCpuPercent, maxMemoryMb = 0 } = this.policy.resources;
    if (!this.hasThrottled && this.kernel.throttlings?.()) {
      this.hasThrottled = true;
      this.onBreach({ limit: 'max_cpu_percent', reason: `reached ${maxCpuPercent}% CPU`, ended: false });
    }
    const kills = this.kernel.memoryKills?.() ?? 0;
    if (kills <= this.memoryKills) return;
    this.memoryKills = kills;
    const [pid] = [...before].filter(([one]) => hasGone(one)).sort(([, a], [, b]) => b - a)[0] ?? [];
    const ended = (pid && this.commands.get(pid)) || 'a process';
    this.watch.peaks = { ...this.watch.peaks, memoryMb: maxMemoryMb };
    const reason = `reached the limit of ${maxMemoryMb} MB of memory; ended ${ended}`;
    // The kernel gives no warning, so only whoever started it is left to tell.
    const parent = pid && this.parents.get(pid);
    if (parent) this.explain(parent, reason);
    this.onBreach({ limit: 'max_memory_mb', reason, pid, ended: true });
  }
}
