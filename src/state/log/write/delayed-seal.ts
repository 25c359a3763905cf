// Seals a resident writer's appends a moment later and together, so that none of them waits for the disk.
import { attempt } from '../../../base/errors.js';
import type { Appender } from './appender.js';

const DELAY_MS = 100;

const due = new Set<DelayedSeal>();
process.on('exit', () => {
  for (const seal of due) seal.now();
});

/** A seal that fails loses nothing: the events are stored, and the next append moves a head that lags. */
export class DelayedSeal {
  private latest: Appender | undefined;
  private timer: NodeJS.Timeout | undefined;

  soon(appender: Appender): void {
    this.latest = appender;
    due.add(this);
    this.timer ??= setTimeout(() => this.inBackground(), DELAY_MS).unref();
  }

  /** Sealing an append also seals those before it. */
  now(appender = this.latest): void {
    attempt(() => appender?.seal());
    this.forget();
  }

  forget(): void {
    clearTimeout(this.timer);
    this.timer = this.latest = undefined;
    due.delete(this);
  }

  private async inBackground(): Promise<void> {
    const appender = this.latest;
    this.timer = undefined;
    await appender?.sealInBackground().catch(() => {});
    if (this.latest === appender) this.forget();
  }
}
