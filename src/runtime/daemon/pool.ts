// Shares calls among threads. One does nearly all of them, because two would only queue for the log's lock; the other
// takes over while it is held up. When both are, calls are declined, and each hook then decides in its own process.
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { BUDGET_SECONDS } from '../../guard/hook/budget.js';
import type { Task } from './worker.js';

const MAX_THREADS = 2;
/** A call that has run for this long no longer holds up the queue. */
const SLOW_MS = 40;
/** With every thread held up for this long, a process of its own is quicker. */
const DECLINE_AFTER_MS = 200;
/** The hook's own process then still has its whole budget before the agent's timeout. */
const DEADLINE_MS = BUDGET_SECONDS * 1000;
/** Heartbeats keep a queued call's hook waiting, even for a thread that never gets ready. */
const MAX_QUEUED_MS = 2000;
/** The second thread gives its memory back after this long without a call. */
const SPARE_IDLE_MS = 30_000;
/** The stack is the size of a process's, so that the same input is too deep for both. */
const resourceLimits = { maxYoungGenerationSizeMb: 4, maxOldGenerationSizeMb: 256, stackSizeMb: 1.2 };

interface Job {
  readonly task: Task;
  readonly arrived: number;
  settle(rest?: string): void;
}

interface Thread {
  readonly worker: Worker;
  ready: boolean;
  job?: Job;
  /** When it took its job, or finished the last. */
  since: number;
}

export class Pool {
  private threads: Thread[] = [];
  private readonly queue: Job[] = [];
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly bundle: string,
    private readonly stateDir: string,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** Resolves when the first thread is ready. */
  async open(): Promise<void> {
    await once(this.addThread(), 'message');
  }

  /** Resolves to what the thread has not sent of its reply, or to undefined if the call is declined. */
  judge(task: Task): Promise<string | undefined> {
    return new Promise((settle) => {
      this.queue.push({ task, settle, arrived: performance.now() });
      this.dispatch();
    });
  }

  /** Call it every second or so. It ends threads that are stuck, and spare ones. */
  tidy(): void {
    const now = performance.now();
    for (const [index, thread] of this.threads.entries()) {
      const { job, since } = thread;
      if (job ? now - job.arrived > DEADLINE_MS : index > 0 && now - since > SPARE_IDLE_MS) this.retire(thread);
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.threads.map((thread) => this.retire(thread)));
  }

  private dispatch(): void {
    clearTimeout(this.timer);
    for (let job = this.queue[0]; job && this.place(job); job = this.queue[0]) this.queue.shift();
    if (this.queue.length > 0) this.timer = setTimeout(() => this.dispatch(), SLOW_MS / 4);
  }

  /** Gives the job to a thread or declines it. Returns false if it has to wait. */
  private place(job: Job): boolean {
    const now = performance.now();
    const queuedMs = now - job.arrived;
    const heldUpMs = now - Math.max(...this.threads.flatMap((thread) => (thread.job ? thread.since : [])));
    const isFull = this.threads.length === MAX_THREADS && this.threads.every((thread) => thread.job);
    if (queuedMs > MAX_QUEUED_MS || (isFull && heldUpMs >= DECLINE_AFTER_MS)) {
      job.settle();
      return true;
    }
    // Waiting for a quick call is cheaper than running beside it, but not for a long queue of them.
    if (heldUpMs < SLOW_MS && queuedMs < DECLINE_AFTER_MS) return false;
    const idle = this.threads.find((thread) => thread.ready && !thread.job);
    if (!idle) {
      if (!isFull && this.threads.every(({ ready }) => ready)) this.addThread();
      return false;
    }
    idle.job = job;
    idle.since = now;
    idle.worker.postMessage(job.task);
    return true;
  }

  private addThread(): Worker {
    const worker = new Worker(this.bundle, { workerData: this.stateDir, resourceLimits });
    const thread: Thread = { worker, ready: false, since: performance.now() };
    this.threads.push(thread);
    return worker
      .on('message', (rest: string | undefined) => {
        thread.job?.settle(rest);
        thread.ready = true;
        thread.job = undefined;
        thread.since = performance.now();
        this.dispatch();
      })
      .on('error', (error) => {
        this.onError(error);
        if (!thread.ready) for (const job of this.queue.splice(0)) job.settle();
        this.retire(thread);
      });
  }

  private retire(thread: Thread): Promise<unknown> {
    const { worker, job } = thread;
    this.threads = this.threads.filter((other) => other !== thread);
    job?.settle();
    if (job) return worker.terminate();
    worker.postMessage(null);
    return new Promise((resolve) => worker.once('exit', resolve));
  }
}
