import { type ProcessSample, pidsIn, sampleProcess } from './procfs.js';

/** A process and its descendants, apart from the one that samples. One that has been seen stays when its parent dies. */
export class ProcessTree {
  private readonly members: Set<number>;
  /** Remembered so that a sample reads only our own processes and new ones. */
  private strangers = new Set([0]);

  constructor(root: number) {
    this.members = new Set([root]);
  }

  /** Parents come before their children. */
  sample(): ProcessSample[] {
    const { members } = this;
    const pids = pidsIn('/proc');
    this.strangers = new Set([0, process.pid, ...pids.filter((pid) => this.strangers.has(pid))]);
    const samples = new Map<number, ProcessSample>();
    for (const sample of pids.map((pid) => !this.strangers.has(pid) && sampleProcess(pid)))
      if (sample) samples.set(sample.pid, sample);
    for (const pid of members) if (!samples.has(pid)) members.delete(pid);

    // One whose parent ended just now stays undecided until the next sample.
    const classify = (pid: number): void => {
      const parent = samples.get(pid)?.parent;
      if (parent === undefined || members.has(pid) || this.strangers.has(pid)) return;
      classify(parent);
      if (members.has(parent)) members.add(pid);
      else if (this.strangers.has(parent)) this.strangers.add(pid);
    };
    for (const pid of samples.keys()) classify(pid);
    return [...members].flatMap((pid) => samples.get(pid) ?? []);
  }
}

/** The process and everything below it, given parents before children. */
export function subtree(processes: readonly ProcessSample[], root: ProcessSample): ProcessSample[] {
  const pids = new Set([root.pid]);
  for (const { pid, parent } of processes) if (pids.has(parent)) pids.add(pid);
  return processes.filter(({ pid }) => pids.has(pid));
}
