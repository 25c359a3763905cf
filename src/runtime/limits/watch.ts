// Holds a process tree to the policy's `resources` by sampling it. It knows nothing of sandboxes.

import { GB, MB } from '../../base/units.js';
import type { UsageEvent } from '../../core/model/event.js';
import type { Resources } from '../../core/model/policy.js';
import { DiskGrowth, type Gains } from './disk.js';
import { chooseOffender } from './offender.js';
import { commandOf, memoryBytes, memoryShareBytes, type ProcessSample, signal } from './procfs.js';
import { CpuBudget, Pause } from './throttle.js';
import { ProcessTree, subtree } from './tree.js';

/** About as fast as one process fills memory or the page cache. The nearer a limit, the sooner the next sample. */
const FASTEST_BYTES_PER_MS = 2 * MB;
const INTERVAL_MS = { shortest: 10, throttling: 40, limited: 100, unlimited: 500 };
const CPU_PEAK_WINDOW_MS = 400;
/** What was written stays, so each breach leaves this part of the limit as room to clean up and go on in. */
const DISK_ROOM = 0.05;
const RUNAWAY_SHARE = 0.25;

export type LimitName = 'max_cpu_percent' | 'max_memory_mb' | 'max_disk_gb' | 'max_processes';
export type Peaks = Omit<UsageEvent, 'kind'>;

export interface Breach {
  readonly limit: LimitName;
  /** What was used, and what was done about it. */
  readonly reason: string;
  readonly pid?: number;
  readonly ended: boolean;
}

export interface WatchOptions {
  readonly root: number;
  readonly resources: Resources;
  /** These, and the processes above them, are not ended for another's use. */
  isAgent(process: ProcessSample): boolean;
  /** Whom a breach may end: `agent` includes it, when nothing else would help. With `none` nothing is paused either. */
  readonly mayEnd: 'none' | 'children' | 'agent';
  onBreach(breach: Breach): void;
  /** Called while the process can still be told why it is ended or refused. */
  explain?(pid: number, reason: string): void;
}

export class LimitWatch {
  readonly disk = new DiskGrowth();
  readonly pause = new Pause();
  /** As of the latest check. */
  processes: readonly ProcessSample[] = [];
  memory: ReadonlyMap<number, number> = new Map();
  peaks: Peaks = {};

  private readonly tree: ProcessTree;
  private readonly budget: CpuBudget;
  /** Ended, but perhaps not gone yet. */
  private doomed = new Set<number>();
  private readonly reported = new Set<string>();
  private diskCeiling = 0;
  private latest = { at: performance.now(), cpuSeconds: 0 };
  private window = { at: performance.now(), cpuSeconds: 0 };

  constructor(private readonly options: WatchOptions) {
    this.tree = new ProcessTree(options.root);
    this.budget = new CpuBudget((options.resources.maxCpuPercent ?? 0) / 100);
  }

  /** Takes a sample and acts on it. Returns the milliseconds until the next is due. */
  check(): number {
    const all = this.tree.sample();
    this.doomed = new Set(all.map(({ pid }) => pid).filter((pid) => this.doomed.has(pid)));
    this.processes = all.filter(({ pid, state }) => state !== 'Z' && !this.doomed.has(pid));
    this.checkProcesses();
    return Math.max(INTERVAL_MS.shortest, Math.min(this.checkCpu(all), this.checkMemory(), this.checkDisk()));
  }

  /** Where many small branches share the blame, ending one would only make room for the next. */
  relieveProcesses(limit: number): void {
    const offender = chooseOffender(this.processes, this.options.isAgent, () => 1, 1);
    const isRunaway = offender && offender.amount > Math.max(1, limit * RUNAWAY_SHARE);
    this.end(isRunaway ? offender.process : undefined, 'max_processes', `reached the limit of ${limit} processes`);
  }

  /** For space that is taken all at once, and so can be refused before it is. */
  mayAllocate(pid: number, bytes: number): boolean {
    const { resources, mayEnd, explain, onBreach } = this.options;
    const limit = (resources.maxDiskGb ?? Number.POSITIVE_INFINITY) * GB;
    const fits = (): boolean => this.disk.bytes + bytes <= Math.max(limit, this.diskCeiling);
    this.check();
    if (!fits()) this.disk.recheck();
    if (fits()) return true;
    const reason = `asked for ${Math.round(bytes / MB)} MB more of disk, past the limit of ${resources.maxDiskGb} GB`;
    const isRefused = mayEnd !== 'none';
    if (isRefused) explain?.(pid, reason);
    onBreach({
      limit: 'max_disk_gb',
      reason: isRefused ? `${reason}; refused ${commandOf(pid)}` : reason,
      pid,
      ended: isRefused,
    });
    return !isRefused;
  }

  private checkProcesses(): void {
    const limit = this.options.resources.maxProcesses;
    const count = this.processes.length;
    this.peak('processes', count);
    if (limit !== undefined && count > limit) this.relieveProcesses(limit);
  }

  private checkCpu(all: readonly ProcessSample[]): number {
    const now = { at: performance.now(), cpuSeconds: all.reduce((sum, { cpuSeconds }) => sum + cpuSeconds, 0) };
    const since = ({ at, cpuSeconds }: typeof now) => [now.cpuSeconds - cpuSeconds, (now.at - at) / 1000] as const;
    if (now.at - this.window.at >= CPU_PEAK_WINDOW_MS) {
      const [used, elapsed] = since(this.window);
      this.peak('cpuPercent', (100 * used) / elapsed);
      this.window = now;
    }
    const [used, elapsed] = since(this.latest);
    this.latest = now;

    const limit = this.options.resources.maxCpuPercent;
    if (limit === undefined) return INTERVAL_MS.unlimited;
    if (this.budget.isOverdrawn(used, elapsed)) {
      this.reportOnce({ limit: 'max_cpu_percent', reason: `reached ${limit}% CPU`, ended: false });
      const spared = this.options.mayEnd === 'agent' ? () => false : this.options.isAgent;
      if (this.options.mayEnd !== 'none') this.pause.stop(this.processes.filter((process) => !spared(process)));
    } else this.pause.resume();
    return INTERVAL_MS.throttling;
  }

  private checkMemory(): number {
    const measure = (bytesOf: (pid: number) => number): number => {
      this.memory = new Map(this.processes.map(({ pid }) => [pid, bytesOf(pid)]));
      return [...this.memory.values()].reduce((sum, bytes) => sum + bytes, 0);
    };
    const { maxMemoryMb } = this.options.resources;
    const limit = (maxMemoryMb ?? Number.POSITIVE_INFINITY) * MB;
    const estimate = measure(memoryBytes);
    const used = estimate > limit ? measure(memoryShareBytes) : estimate;
    this.peak('memoryMb', used / MB);
    if (used > limit) {
      const usage = `used ${Math.round(used / MB)} MB of memory, over the limit of ${maxMemoryMb} MB`;
      const offender = this.offenderBy(({ pid }) => this.memory.get(pid) ?? 0, used - limit);
      this.end(offender ?? this.lastResort, 'max_memory_mb', usage);
    }
    return intervalFor(limit - used);
  }

  private checkDisk(): number {
    const { maxDiskGb } = this.options.resources;
    if (maxDiskGb === undefined) return INTERVAL_MS.unlimited;
    const { disk } = this;
    const limit = maxDiskGb * GB;
    const gains = disk.measure(this.processes.map(({ pid }) => pid));
    if (disk.bytes <= limit) this.diskCeiling = limit;
    this.diskCeiling ||= limit;
    if (disk.bytes > this.diskCeiling) disk.recheck();
    this.peak('diskMb', disk.bytes / MB);
    if (disk.bytes > this.diskCeiling) {
      const usage = `used ${Math.round(disk.bytes / MB)} MB of disk, over the limit of ${maxDiskGb} GB`;
      this.end(this.diskOffender(gains, this.diskCeiling > limit && disk.bytes > 2 * limit), 'max_disk_gb', usage);
      this.diskCeiling = disk.bytes + DISK_ROOM * limit;
    }
    return intervalFor(this.diskCeiling - disk.bytes);
  }

  /** One runaway after another would never stop, so a repeated breach at twice the limit falls on the agent. */
  private diskOffender({ own, inherited }: Gains, isHopeless: boolean): ProcessSample | undefined {
    const gainOf = ({ pid }: ProcessSample): number => (own.get(pid) ?? 0) + (inherited.get(pid) ?? 0);
    const half = [...own.values()].reduce((sum, bytes) => sum + bytes, 0) / 2;
    const isAgentsDoing = this.processes.some(
      (process) => this.options.isAgent(process) && (own.get(process.pid) ?? 0) > half,
    );
    return (isHopeless || isAgentsDoing ? this.lastResort : undefined) ?? this.offenderBy(gainOf, Math.max(1, half));
  }

  private offenderBy(amountOf: (process: ProcessSample) => number, excess: number): ProcessSample | undefined {
    return chooseOffender(this.processes, this.options.isAgent, amountOf, excess)?.process;
  }

  private get lastResort(): ProcessSample | undefined {
    return this.options.mayEnd === 'agent' ? this.processes.find(this.options.isAgent) : undefined;
  }

  private end(offender: ProcessSample | undefined, limit: LimitName, usage: string): void {
    if (!offender || this.options.mayEnd === 'none') {
      this.reportOnce({ limit, reason: usage, ended: false });
      return;
    }
    const reason = `${usage}; ended ${commandOf(offender.pid) || offender.name}`;
    this.options.explain?.(offender.pid, reason);
    for (const { pid } of subtree(this.processes, offender)) {
      signal(pid, 'SIGKILL');
      this.doomed.add(pid);
    }
    this.options.onBreach({ limit, reason, pid: offender.pid, ended: true });
  }

  private reportOnce(breach: Breach): void {
    if (!this.reported.has(breach.limit)) this.options.onBreach(breach);
    this.reported.add(breach.limit);
  }

  private peak(name: keyof Peaks, value: number): void {
    if (Math.round(value) > (this.peaks[name] ?? -1)) this.peaks = { ...this.peaks, [name]: Math.round(value) };
  }
}

const intervalFor = (headroom: number): number =>
  Number.isFinite(headroom) ? Math.min(INTERVAL_MS.limited, headroom / FASTEST_BYTES_PER_MS) : INTERVAL_MS.unlimited;
