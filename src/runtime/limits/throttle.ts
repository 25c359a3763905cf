import { type ProcessSample, signal } from './procfs.js';

/** A pause earns credit for this long, so that a short burst is not held up. */
const BURST_SECONDS = 0.1;

/** Stops processes and later lets them go on, unnoticed by a shell whose jobs they are. */
export class Pause {
  private readonly stopped = new Set<number>();

  has(pid: number): boolean {
    return this.stopped.has(pid);
  }

  /** A job is stopped only once its shell is, which may take another call: the shell would report it as suspended. */
  stop(processes: readonly ProcessSample[]): void {
    const byPid = new Map(processes.map((process) => [process.pid, process]));
    for (const { pid, parent, group, state, hasTerminal } of processes) {
      const shell = byPid.get(parent);
      const isWatched = hasTerminal && shell && shell.group !== group && shell.state !== 'T';
      if (state === 'T' || isWatched) continue;
      signal(pid, 'SIGSTOP');
      this.stopped.add(pid);
    }
  }

  /** In reverse, so that no shell wakes before its jobs. */
  resume(): void {
    for (const pid of [...this.stopped].reverse()) signal(pid, 'SIGCONT');
    this.stopped.clear();
  }
}

/** Tells when processes have used more than their share of CPU time, until a pause has made up for it. */
export class CpuBudget {
  private overdraft = 0;

  constructor(private readonly cores: number) {}

  isOverdrawn(usedSeconds: number, elapsedSeconds: number): boolean {
    this.overdraft = Math.max(this.overdraft + usedSeconds - this.cores * elapsedSeconds, -this.cores * BURST_SECONDS);
    return this.overdraft > 0;
  }
}
