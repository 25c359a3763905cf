// Verifies the local log as `curfew verify` does, a page at a time, so that the dashboard answers meanwhile.
import { setImmediate as giveWay } from 'node:timers/promises';
import { messageOf } from '../../../base/errors.js';
import { Inspection } from '../../../state/log/verify/inspection.js';
import type { Machine } from '../api.js';

const MIN_REST_MS = 2000;
/** The rest between passes, as a multiple of a pass: a large log must not keep a core busy. */
const REST_FACTOR = 20;

type ChainState = Pick<Machine, 'chain' | 'checked' | 'problems' | 'notes'>;

export class ChainWatch {
  private state: ChainState = { chain: 'checking', problems: [], notes: [] };
  private dueAt = 0;
  private stopped = false;

  constructor(private readonly path: string) {}

  /** The last pass's result. Asking is what starts the next, so nothing runs while no page is open. */
  current(): ChainState {
    if (performance.now() >= this.dueAt) void this.pass();
    return this.state;
  }

  stop(): void {
    this.stopped = true;
  }

  private async pass(): Promise<void> {
    const start = performance.now();
    this.dueAt = Number.POSITIVE_INFINITY;
    const inspection = new Inspection(this.path);
    const { problems, chain } = inspection;
    try {
      for (const _ of inspection.pages()) {
        await giveWay();
        if (this.stopped) return;
      }
    } catch (error) {
      problems.push(messageOf(error));
    }
    const checked = new Date().toISOString();
    this.state = { chain: problems.length > 0 ? 'broken' : 'intact', checked, problems, notes: chain.notes };
    const end = performance.now();
    this.dueAt = end + Math.max(MIN_REST_MS, (end - start) * REST_FACTOR);
  }
}
