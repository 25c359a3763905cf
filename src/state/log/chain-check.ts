// Checks lines as they stream past, in constant memory. It needs no key, and no database.
import { refuseNewerFormat } from '../../base/state-file.js';
import type { StoredEvent } from '../../core/model/event.js';
import { FORMAT, type Mark, matchesItsHash, ORIGIN, parseLine, statedHash } from './chain.js';

const MAX_PROBLEMS = 20;

const range = (from: number, to: number): string => (from === to ? `event ${from} is` : `events ${from} to ${to} are`);

export class ChainCheck {
  events = 0;
  first: StoredEvent | undefined;
  last: Mark | undefined;
  /** What a reader should know, although it is no sign of tampering. */
  readonly notes: string[] = [];
  private readonly problems: { what: string; from: number; to: number }[] = [];
  private unlisted = 0;
  private unreadable = 0;
  private prunedThrough = 0;
  private gaps = 0;

  /** The lines are the whole log, or one session's. */
  constructor(private readonly scope: 'log' | 'session' = 'log') {}

  /** Returns the event if its line is as it was written. */
  add(line: string): StoredEvent | undefined {
    const event = parseLine(line);
    const intact = matchesItsHash(line) ? event : undefined;
    const seq = intact?.seq ?? (this.scope === 'log' && this.last ? this.last.seq + 1 : (event?.seq ?? 0));
    if (intact) this.follow(intact);
    else if (seq > 0) this.flag(seq, 'altered');
    else this.unreadable++;
    this.events++;
    this.last = { seq, hash: intact ? statedHash(line) : '' };
    return intact;
  }

  /** `what` completes "event 7 is …". Neighbouring events with the same fault are reported together. */
  flag(seq: number, what: string, to = seq): void {
    const run = this.problems.findLast((problem) => problem.what === what);
    if (run?.to === seq - 1) run.to = to;
    else if (this.problems.length < MAX_PROBLEMS) this.problems.push({ what, from: seq, to });
    else this.unlisted++;
  }

  /** Call it once, after the last line. */
  finish(): string[] {
    const problems = this.problems.map(({ what, from, to }) => `${range(from, to)} ${what}`);
    // Their place in the chain cannot be told, so they have no number to be named by.
    if (this.unreadable > 0) problems.push(`lines that are not events: ${this.unreadable}`);
    const start = this.first?.seq ?? 1;
    if (this.scope === 'log' && start > this.prunedThrough + 1)
      problems.unshift(`${range(this.prunedThrough + 1, start - 1)} missing`);
    if (this.scope === 'session' && this.first && this.first.sessionPrev !== ORIGIN)
      this.notes.push("The session's first events are not included.");
    if (this.prunedThrough > 0)
      this.notes.push(`Events up to ${this.prunedThrough} were pruned by \`curfew compact\`.`);
    if (this.gaps > 0) this.notes.push(`Times that the log could not be written, and events were lost: ${this.gaps}.`);
    return this.unlisted > 0 ? [...problems, `${this.unlisted} more faults are not listed`] : problems;
  }

  private follow(event: StoredEvent): void {
    // Spelling out every event's number would fill the old generation, where V8 keeps such strings.
    if (event.v > FORMAT) refuseNewerFormat(event.v, FORMAT, `Event ${event.seq}`);
    const { last } = this;
    if (!last) this.first = event;
    else if (event.seq <= last.seq) this.flag(event.seq, 'repeated or out of order');
    else if (this.scope === 'log' && event.seq > last.seq + 1) this.flag(last.seq + 1, 'missing', event.seq - 1);
    else if (last.hash && last.hash !== (this.scope === 'log' ? event.prev : event.sessionPrev)) {
      this.flag(event.seq, 'not chained to the event before, which was replaced or removed');
    }

    if (event.kind === 'break') this.flag(event.seq, `a record that on ${event.ts} ${event.problem}`);
    if (event.kind === 'gap') this.gaps++;
    if (event.kind === 'prune') {
      this.prunedThrough = Math.max(this.prunedThrough, event.through);
      if (event.damage) this.notes.push(`Damage was accepted when pruning on ${event.ts}: ${event.damage.join('; ')}.`);
    }
  }
}
