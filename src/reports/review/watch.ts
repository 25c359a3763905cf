// Follows the log, and prints the feed until it is told to stop.
import { once } from 'node:events';
import { setTimeout as pause } from 'node:timers/promises';
import { inodeAt } from '../../base/file-identity.js';
import { fit, terminalOf, wrap } from '../../base/terminal.js';
import { printable } from '../../base/text.js';
import type { StoredEvent } from '../../core/model/event.js';
import { ORIGIN } from '../../state/log/chain.js';
import { NO_SESSION } from '../../state/log/derived.js';
import { LogReader } from '../../state/log/read/reader.js';
import type { ReviewPolicy } from './detectors/detector.js';
import { type FeedOptions, SessionFeed, tallyText } from './feed.js';
import { LEVEL_STYLES } from './formats/text.js';
import { SessionReview } from './report.js';
import type { Report, Totals } from './report-model.js';
import { alterationsOf, findSession, waitingTest } from './sessions.js';

const POLL_MS = 150;
const PAGE = 1000;
/** A session that falls out is read again when it next speaks. */
const MAX_FEEDS = 64;
const CLEAR_LINE = '\r\x1b[2K';

export interface WatchOptions extends FeedOptions {
  readonly session?: string;
  readonly replay?: boolean;
}

export class LogFollower {
  private readonly terminal = terminalOf(process.stdout);
  /** Of each session that has been shown, from its start. Those in `changed` are out of date. */
  private readonly totals = new Map<string, Totals>();
  private readonly changed = new Map<string, SessionFeed>();
  private readonly feeds = new Map<string, SessionFeed>();
  private following: string | undefined;
  private cursor = 0;
  /** The last event when the watch began. What comes before it is a replay. */
  private began = 0;
  private reader: LogReader | undefined;
  private identity: number | undefined;

  constructor(
    private readonly path: string,
    private readonly policyAt: (project: string | undefined) => ReviewPolicy,
    private readonly options: WatchOptions,
  ) {}

  async run(signal: AbortSignal): Promise<void> {
    this.start(this.open());
    // One more look after the signal, so that the summary has everything up to it.
    for (let stopping = false; !stopping; ) {
      stopping = signal.aborted && this.cursor >= this.began;
      const before = this.cursor;
      const reader = this.open();
      const lines = reader ? this.poll(reader) : [];
      if (lines.length > 0 || this.changed.size > 0) await this.print(lines);
      if (!stopping) await pause(this.cursor === before ? POLL_MS : 0);
    }
    const next =
      this.following && !this.options.all
        ? `curfew report --session ${printable(this.following.slice(0, 8))}`
        : 'curfew list';
    const ending = ['', `Watched ${this.tally()}`, ...this.headline(), `For more: ${next}`];
    process.stdout.write(`${process.stdout.isTTY ? CLEAR_LINE : ''}${ending.join('\n')}\n`);
  }

  private headline(): string[] {
    const { following, options, terminal } = this;
    const feed = following && !options.all ? this.feeds.get(following) : undefined;
    if (!following || !feed) return [];
    const { level, headline } = this.reportOf(following, feed, alterationsOf(this.path, following));
    return wrap(headline, terminal.width).map((line) => terminal.paint(LEVEL_STYLES[level], line));
  }

  private reportOf(session: string, { review }: SessionFeed, altered?: readonly string[]): Report {
    if (review.isStale) review.again(this.reader?.each(session, this.cursor) ?? []);
    return review.report({ isWaiting: waitingTest(this.path), altered });
  }

  private tally(): string {
    for (const [session, feed] of this.changed) this.totals.set(session, this.reportOf(session, feed).totals);
    this.changed.clear();
    return tallyText([...this.totals.values()]);
  }

  /** The database may not exist yet, and may be replaced. */
  private open(): LogReader | undefined {
    const identity = inodeAt(this.path);
    if (!this.reader || identity !== this.identity) {
      this.reader?.close();
      this.reader = LogReader.open(this.path);
      this.identity = identity;
    }
    return this.reader;
  }

  private start(reader: LogReader | undefined): void {
    const { all, replay, session } = this.options;
    this.following = findSession(reader, session)?.id;
    const first = replay && this.following ? reader?.after(0, 1, all ? undefined : this.following)[0] : undefined;
    this.began = reader?.last()?.seq ?? 0;
    this.cursor = first ? first.seq - 1 : this.began;
    const subject = all
      ? 'every session'
      : `session ${printable(this.following ?? '')}${session ? '' : ', then any new one'}`;
    console.error(
      this.following
        ? `Watching ${subject}. Ctrl-C stops.`
        : 'Waiting for a first session. If none shows, run `curfew install-hook`.',
    );
  }

  private poll(reader: LogReader): string[] {
    // The whole state folder was replaced.
    if ((reader.last()?.seq ?? 0) < this.cursor) this.cursor = this.began = 0;
    const events = reader.after(this.cursor, PAGE);
    this.cursor = events.at(-1)?.seq ?? Math.max(this.cursor, this.began);
    return events.flatMap((event) => {
      const switched = this.switchTo(event);
      const isShown = this.options.all || event.session === this.following || event.session === NO_SESSION;
      return isShown ? [...switched, ...this.feedFor(reader, event).show(event)] : [];
    });
  }

  private switchTo(event: StoredEvent): string[] {
    const begins = event.sessionPrev === ORIGIN || (event.kind === 'session' && event.phase === 'start');
    if (event.seq <= this.began && !this.options.all) return [];
    if (!begins || this.options.session || event.session === this.following || event.session === NO_SESSION) return [];
    this.following = event.session;
    if (!this.options.all) this.feeds.clear();
    const title = [`Session ${event.session.slice(0, 8)}`, event.client, event.project].filter(Boolean).join(' · ');
    return ['', this.terminal.paint('bold', fit(printable(title), this.terminal.width))];
  }

  private feedFor(reader: LogReader, { session, seq, sessionPrev }: StoredEvent): SessionFeed {
    let feed = this.feeds.get(session);
    if (!feed) {
      const review = new SessionReview(this.policyAt(reader.projectOf(session)));
      const isWaiting: FeedOptions['isWaiting'] = (call) => waitingTest(this.path)(call);
      feed = new SessionFeed(session, review, this.terminal, { ...this.options, isWaiting });
      if (sessionPrev !== ORIGIN) for (const earlier of reader.each(session, seq - 1)) feed.recall(earlier);
    }
    this.feeds.delete(session);
    this.feeds.set(session, feed);
    if (session !== NO_SESSION) this.changed.set(session, feed);
    if (this.feeds.size > MAX_FEEDS) this.feeds.delete(this.feeds.keys().next().value ?? '');
    return feed;
  }

  /** In a terminal the tally stays on the last line. */
  private async print(lines: readonly string[]): Promise<void> {
    const text = lines.map((line) => `${line}\n`).join('');
    const tally = this.terminal.paint('inverse', fit(` ${this.tally()} `, this.terminal.width - 1));
    if (!process.stdout.write(process.stdout.isTTY ? CLEAR_LINE + text + tally : text))
      await once(process.stdout, 'drain');
  }
}
