import type { ProcessSample } from './procfs.js';

export interface Offender {
  readonly process: ProcessSample;
  /** What it and its descendants use. */
  readonly amount: number;
}

/**
 * Which process to end, with its descendants, so as to free `excess`: of the branch that uses most, the smallest part
 * that holds over half of the branch's use. Undefined if the agent itself is what uses too much.
 */
export function chooseOffender(
  processes: readonly ProcessSample[],
  isAgent: (process: ProcessSample) => boolean,
  amountOf: (process: ProcessSample) => number,
  excess: number,
): Offender | undefined {
  const totals = new Map<number, number>();
  const aboveAgent = new Set<number>();
  const candidates: Offender[] = [];
  // Children first, so that each total is complete when its process is reached.
  for (const process of processes.toReversed()) {
    const amount = (totals.get(process.pid) ?? 0) + amountOf(process);
    totals.set(process.parent, (totals.get(process.parent) ?? 0) + amount);
    if (isAgent(process) || aboveAgent.has(process.pid)) aboveAgent.add(process.pid).add(process.parent);
    else candidates.push({ process, amount });
  }
  const branches = candidates.filter(({ process }) => aboveAgent.has(process.parent));
  if (branches.reduce((sum, { amount }) => sum + amount, 0) < excess) return undefined;

  const largest = (among: readonly Offender[]): Offender | undefined =>
    among.toSorted((a, b) => b.amount - a.amount)[0];
  const branch = largest(branches);
  let offender = branch;
  for (let next = branch; branch && next && next.amount > branch.amount / 2; ) {
    const { pid } = next.process;
    offender = next;
    next = largest(candidates.filter(({ process }) => process.parent === pid));
  }
  return offender;
}
