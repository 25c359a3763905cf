import type { Policy } from '../../../core/model/policy.js';
import type { Written } from '../../limits/disk.js';
import type { Answer } from '../kernel/seccomp.js';
import { errno } from '../kernel/syscall.js';
import { type Attempt, type Objection, type Observation, objected } from '../observation.js';
import type { Message, Timed } from './protocol.js';

export const BATCH_MS = 25;
const MAX_REMEMBERED = 100_000;

/** Passes what the supervisor sees to the main thread, in batches. */
export class Reporter {
  private observations: Timed[] = [];
  private written: Written[] = [];
  private deferred: (() => Observation) | undefined;
  private lastFlush = 0;
  private readonly remembered = new Map<string, string>();

  constructor(
    readonly send: (message: Message) => void,
    readonly policy: Policy,
  ) {}

  get enforced(): boolean {
    return this.policy.mode === 'enforce';
  }

  observe(observation: Observation): void {
    this.observations.push({ ...observation, at: Date.now() });
  }

  /** The caller waits for its answer, but need not wait for its description. */
  observeOnceAnswered(describe: () => Observation): void {
    this.deferred = describe;
  }

  wrote(written: Written): void {
    this.written.push(written);
  }

  /** False if the same was the last thing said about the subject. */
  isNews(subject: string, about = ''): boolean {
    if (this.remembered.get(subject) === about) return false;
    if (this.remembered.size >= MAX_REMEMBERED) this.remembered.clear();
    this.remembered.set(subject, about);
    return true;
  }

  refuse(attempt: Attempt, objection: Objection): Answer {
    this.observe(objected(attempt, objection, this.policy));
    return this.enforced ? errno.EACCES : 'continue';
  }

  /** Recorded once, and as no finding. */
  refuseQuietly(attempt: Attempt): Answer {
    if (this.isNews(attempt.target, attempt.act))
      this.observe({ ...attempt, refused: this.enforced, incidental: true });
    return this.enforced ? errno.EACCES : 'continue';
  }

  /** Call it after each answer, and when idle. */
  catchUp(): void {
    if (this.deferred) this.observe(this.deferred());
    this.deferred = undefined;
    if (Date.now() - this.lastFlush >= BATCH_MS) this.flush();
  }

  flush(): void {
    const { observations, written } = this;
    if (observations.length + written.length === 0) return;
    this.send({ kind: 'seen', observations, written });
    this.observations = [];
    this.written = [];
    this.lastFlush = Date.now();
  }
}
