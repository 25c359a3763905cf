// The process that pushes for the daemon: when told that the log has grown, and again when a sink's back-off ends.
import { userInfo } from 'node:os';
import type { Environment } from '../../../base/environment.js';
import { attempt } from '../../../base/errors.js';
import type { SinkConfig } from '../../../core/model/policy.js';
import { pushPending } from '../push.js';
import { secretFor } from './secrets.js';

export interface PushRequest {
  readonly sinks: readonly SinkConfig[];
  /** The values that each sink's variable has been seen with. */
  readonly offered: Readonly<Record<string, readonly string[]>>;
}

export interface Progress {
  /** Sinks that wait for the user, each as a sentence. */
  readonly notes: readonly string[];
  /** Something is being sent, or waits to be tried again. */
  readonly isPending: boolean;
}

/** With nothing to send, a sink is still offered a heartbeat so often. */
const HEARTBEAT_MS = 15 * 60_000;
const MIN_PAUSE_MS = 100;

/** One sink's pushes, one after the other. Each sink has its own, so that one that hangs holds up no other. */
class SinkQueue {
  isPending = false;
  private next: { readonly sink: SinkConfig; readonly env: Environment } | undefined;
  private isBusy = false;
  private isDue = false;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly stateDir: string,
    private readonly onIdle: () => void,
  ) {}

  /** With nothing, it stops. */
  setTarget(next?: SinkQueue['next']): void {
    this.next = next;
    this.push();
  }

  private async push(): Promise<void> {
    clearTimeout(this.timer);
    this.isDue = this.isBusy;
    this.isPending = this.next !== undefined;
    if (this.isBusy || !this.next) return;
    this.isBusy = true;
    const [result] = await pushPending({ stateDir: this.stateDir, sinks: [this.next.sink], env: this.next.env });
    this.isBusy = false;
    const dueAt = this.isDue ? 0 : result?.retryAt;
    this.isPending = dueAt !== undefined;
    this.timer = setTimeout(
      () => this.push(),
      dueAt === undefined ? HEARTBEAT_MS : Math.max(dueAt - Date.now(), MIN_PAUSE_MS),
    );
    this.onIdle();
  }
}

export function servePushes(stateDir: string): void {
  const queues = new Map<string, SinkQueue>();
  const USER = attempt(() => userInfo().username);
  let notes: readonly string[] = [];

  function report(): void {
    const progress: Progress = { notes, isPending: [...queues.values()].some(({ isPending }) => isPending) };
    if (process.connected) process.send?.(progress);
  }

  process.on('disconnect', () => process.exit());
  process.on('message', (request: PushRequest) => {
    const plans = request.sinks.map((sink) => ({
      sink,
      ...secretFor(stateDir, sink, (name) => request.offered[name] ?? []),
    }));
    for (const { sink } of plans) if (!queues.has(sink.name)) queues.set(sink.name, new SinkQueue(stateDir, report));
    for (const [name, queue] of queues) {
      const { sink, env } = plans.find((plan) => plan.sink.name === name) ?? {};
      queue.setTarget(sink && env && { sink, env: { USER, ...env } });
    }
    notes = plans.flatMap(({ note }) => note ?? []);
    report();
  });
}
