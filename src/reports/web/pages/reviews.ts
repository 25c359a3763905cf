// The dashboard's memory of sessions that it has reviewed, so that a list can say what each session's own page says.
import { setImmediate as giveWay } from 'node:timers/promises';
import { remembered } from '../../../base/remembered.js';
import type { Severity } from '../../../core/model/decision.js';
import type { StoredEvent } from '../../../core/model/event.js';
import type { Policy } from '../../../core/model/policy.js';
import { SessionReview } from '../../review/report.js';
import type { Report, Summary, WaitingCall } from '../../review/report-model.js';
import type { SessionEntry } from '../api.js';
import type { Positioned, SessionFilter, SessionKey, Source } from '../sources/source.js';

const MAX_SCANNED = 10_000;
const MAX_DIGESTS = 2 * MAX_SCANNED;
/** So many sessions are kept open, to be carried on from their last event. */
const MAX_OPEN = 8;
/** A request reviews about this many events, and leaves the rest to the next. */
export const EVENTS_A_REQUEST = 20_000;
const BATCH = 1000;

export interface DigestedFinding {
  readonly rule: string;
  readonly severity: Severity;
  readonly count: number;
  readonly stopped: number;
  readonly allow?: readonly string[];
}

/** The little of a report that lists need. */
interface Digest {
  readonly summary: Summary;
  readonly findings: readonly DigestedFinding[];
  /** The calls that have no answer in the log. Whether they still wait can change without an event. */
  readonly questions: readonly WaitingCall[];
  /** All that it was worked out from. */
  readonly basis: string;
}

interface OpenReview {
  readonly settings: string;
  readonly review: SessionReview;
  seq: number;
  /** Requests take turns, or two would add the same events. */
  turn: Promise<unknown>;
}

export async function* eventsAfter(source: Source, session: SessionKey, seq: number): AsyncGenerator<StoredEvent[]> {
  for (let after = seq; ; await giveWay()) {
    const events = await source.sessionEvents(session, 'after', after, BATCH);
    const last = events.at(-1);
    if (!last || last.seq <= after) return;
    yield events;
    after = last.seq;
  }
}

function keep<Value>(cache: Map<string, Value>, key: string, value: Value, most: number): void {
  cache.delete(key);
  cache.set(key, value);
  if (cache.size > most) cache.delete(cache.keys().next().value ?? '');
}

function findingsIn({ agents }: Report): DigestedFinding[] {
  const kinds = new Map<string, DigestedFinding>();
  for (const { rule, severity, count, status, allow } of agents.flatMap(({ findings }) => findings)) {
    const known = kinds.get(`${rule} ${severity}`);
    const stopped = ['started', 'ran', 'failed'].includes(status) ? 0 : count;
    kinds.set(`${rule} ${severity}`, {
      rule,
      severity,
      count: (known?.count ?? 0) + count,
      stopped: (known?.stopped ?? 0) + stopped,
      allow: allow ?? known?.allow,
    });
  }
  return [...kinds.values()];
}

export class ReviewCache {
  readonly digests = new Map<string, Digest>();
  readonly open = new Map<string, OpenReview>();
}

/** Make one for each request: it takes the policies, the chains' state and the open questions as they are now. */
export class Reviews {
  /** A scan stopped short, and asking again will get further. */
  isPending = false;
  /** Set if a scan ended at its limit, to where it can go on from. */
  next: number | undefined;
  readonly policyAt: (project: string | null) => Policy;
  private reviewed = 0;
  private readonly isWaiting: (call: WaitingCall) => boolean;
  private readonly problemsOf: (machine: string) => Promise<readonly string[]>;

  constructor(
    readonly source: Source,
    private readonly cache: ReviewCache,
    policyAt: (project: string | null) => Policy,
  ) {
    this.policyAt = remembered(policyAt);
    this.isWaiting = source.waitingTest();
    const status = remembered(() => source.status());
    this.problemsOf = async (machine) => (await status()).machines.find(({ id }) => id === machine)?.problems ?? [];
  }

  /** Of the whole session, however long, without its actions. */
  async report(entry: SessionEntry): Promise<Report> {
    const key = `${entry.machine} ${entry.id}`;
    const settings = await this.settingsOf(entry);
    const known = this.cache.open.get(key);
    const open: OpenReview =
      known?.settings === settings
        ? known
        : { settings, review: new SessionReview(this.policyAt(entry.project)), seq: 0, turn: Promise.resolve() };
    // A short session is soon reviewed again, and must not push a long one out.
    if (entry.events > BATCH) keep(this.cache.open, key, open, MAX_OPEN);

    const questions: WaitingCall[] = [];
    const isWaiting = (call: WaitingCall): boolean => {
      questions.push(call);
      return this.isWaiting(call);
    };
    const reporting = open.turn.then(async () => {
      await this.catchUp(entry, open);
      const altered = await this.source.alterations(entry, await this.problemsOf(entry.machine));
      return open.review.report({ altered, isWaiting });
    });
    open.turn = reporting.catch(() => {});
    const report = await reporting;
    const { level, headline, gist, totals } = report;
    const basis = this.basisOf(entry, settings, questions);
    const digest = { summary: { level, headline, gist, totals }, findings: findingsIn(report), questions, basis };
    keep(this.cache.digests, key, digest, MAX_DIGESTS);
    return { ...report, session: { ...report.session, id: entry.id } };
  }

  /** Latest first, until the request has done its share of reviewing. */
  async *scan(filter: Omit<SessionFilter, 'limit'>): AsyncGenerator<Digest & { entry: SessionEntry & Positioned }> {
    let { before } = filter;
    for (let scanned = 0, limit = 64; scanned < MAX_SCANNED; scanned += limit, limit = BATCH) {
      const entries = await this.source.sessions({ ...filter, before, limit });
      for (const entry of entries) {
        const digest = await this.digest(entry);
        this.isPending = !digest;
        if (!digest) return;
        yield { ...digest, entry };
      }
      if (entries.length < limit) return;
      before = entries.at(-1)?.cursor;
    }
    this.next = before;
  }

  private async digest(entry: SessionEntry): Promise<Digest | undefined> {
    const key = `${entry.machine} ${entry.id}`;
    const known = this.cache.digests.get(key);
    if (known && known.basis === this.basisOf(entry, await this.settingsOf(entry), known.questions)) return known;
    if (this.reviewed >= EVENTS_A_REQUEST) return undefined;
    await this.report(entry);
    return this.cache.digests.get(key);
  }

  private async catchUp(entry: SessionEntry, open: OpenReview): Promise<void> {
    const read = async (): Promise<void> => {
      for await (const events of eventsAfter(this.source, entry, open.seq)) {
        for (const event of events) open.review.add(event);
        open.seq = events.at(-1)?.seq ?? open.seq;
        this.reviewed += events.length;
      }
    };
    await read();
    if (!open.review.isStale) return;
    open.review.again([]);
    open.seq = 0;
    await read();
  }

  private async settingsOf({ project, machine }: SessionEntry): Promise<string> {
    const { overrides, floors, detectors, offTaskOverlap } = this.policyAt(project);
    return JSON.stringify([overrides, floors, detectors, offTaskOverlap, await this.problemsOf(machine)]);
  }

  private basisOf({ events }: SessionEntry, settings: string, questions: readonly WaitingCall[]): string {
    return `${events} ${questions.map(this.isWaiting)} ${settings}`;
  }
}
