import type { Policy } from '../../../core/model/policy.js';
import type { Written } from '../../limits/disk.js';
import type { Answer } from '../kernel/seccomp.js';
import { errno } from '../kernel/syscall.js';
import { isShown } from '../messages.js';
import { type Attempt, explain, type Grant, type Objection, type Observation, objected } from '../observation.js';
import { tellProcess } from '../tell-process.js';
import type { Changed, Message, Timed } from './protocol.js';

export const BATCH_MS = 25;
const MAX_REMEMBERED = 100_000;
const MAX_LINES_PER_PROCESS = 20;

/** Passes what the supervisor sees to the main thread, in batches. */
export class Reporter {
  private observations: Timed[] = [];
  private written: Written[] = [];
  private changed: Changed[] = [];
  private deferred: (() => Observation) | undefined;
  private lastFlush = 0;
  private readonly remembered = new Map<string, string>();
  private readonly told = new Map<number, Set<string>>();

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

  mayHaveChanged(changed: Changed): void {
    if (this.isNews(JSON.stringify(changed))) this.changed.push(changed);
  }

  /** False if the same was the last thing said about the subject. */
  isNews(subject: string, about = ''): boolean {
    if (this.remembered.get(subject) === about) return false;
    if (this.remembered.size >= MAX_REMEMBERED) this.remembered.clear();
    this.remembered.set(subject, about);
    return true;
  }

  refuse(attempt: Attempt, objection: Objection): Answer {
    return this.refuseFor(objected(attempt, objection, this.policy));
  }

  /** Records a refusal, and tells the process why. */
  refuseFor(observation: Observation): Answer {
    this.observe(observation);
    if (!this.enforced) return 'continue';
    if (observation.pid) this.tell(observation.pid, explain(observation));
    return errno.EACCES;
  }

  /** A process that tries again, or is refused a whole tree, is not told every time. */
  tell(pid: number, text: string, toUser = isShown('warn', this.policy)): void {
    if (this.told.size >= MAX_REMEMBERED) this.told.clear();
    const lines = this.told.get(pid) ?? new Set();
    if (lines.has(text) || lines.size >= MAX_LINES_PER_PROCESS) return;
    this.told.set(pid, lines.add(text));
    tellProcess(pid, text, toUser);
  }

  /** For the process now, and for the user at the end. */
  hint(pid: number, text: string): void {
    this.tell(pid, text, isShown('info', this.policy));
    if (this.isNews(text)) this.send({ kind: 'mention', text, level: 'info' });
  }

  /** A change that went ahead, and that holds outside the sandbox too. */
  announce(target: string, reason: string): void {
    this.observe({ act: 'write', target, refused: false, reason });
    this.send({ kind: 'mention', text: reason, level: 'warn' });
  }

  /** Recorded once, and as no finding. */
  refuseQuietly({ act, target, pid }: Attempt, grant?: Grant): Answer {
    if (this.isNews(target, act)) this.observe({ act, target, pid, refused: this.enforced, incidental: true, grant });
    return this.enforced ? errno.EACCES : 'continue';
  }

  /** Call it after each answer, and when idle. */
  catchUp(): void {
    if (this.deferred) this.observe(this.deferred());
    this.deferred = undefined;
    if (Date.now() - this.lastFlush >= BATCH_MS) this.flush();
  }

  flush(): void {
    const { observations, written, changed } = this;
    if (observations.length + written.length + changed.length === 0) return;
    this.send({ kind: 'seen', observations, written, changed });
    this.observations = [];
    this.written = [];
    this.changed = [];
    this.lastFlush = Date.now();
  }
}
