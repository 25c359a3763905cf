// Follows the log, and prints the feed until it is told to stop.
import { once } from 'node:events';
import { setTimeout as pause } from 'node:timers/promises';
import { fit, terminalOf } from '../../base/terminal.js';
import { printable } from '../../base/text.js';
import type { StoredEvent } from '../../core/model/event.js';
import { ORIGIN } from '../../state/log/chain.js';
import { NO_SESSION } from '../../state/log/derived.js';
import { LogReader } from '../../state/log/read/reader.js';
import { identityOf } from '../../state/log/store.js';
import type { ReviewPolicy } from './detectors/detector.js';
import { type FeedOptions, SessionFeed, Tally } from './feed.js';
import { findSession } from './sessions.js';

const POLL_MS = 150;
const PAGE = 2000;
/** A session that falls out is read again when it next speaks. */
const MAX_FEEDS = 64;
const CLEAR_LINE = '\r\x1b[2K';

export interface WatchOptions extends FeedOptions {
  readonly session?: string;
  readonly replay?: boolean;
}

export class LogFollower {
  private readonly terminal = terminalOf(process.stdout);
  private readonly tally = new Tally();
  private readonly feeds = new Map<string, SessionFeed>();
  private following: string | undefined;
  private cursor = 0;
  private reader: LogReader | undefined;
  private identity: number | undefined;

  constructor(
    private readonly path: string,
    private readonly policyAt: (project: string | undefined) => ReviewPolicy,
    private readonly options: WatchOptions,
  ) {}

  async run(signal: AbortSignal): Promise<void> {
    await this.print(this.start(this.open()));
    // One more look after the signal, so that the summary has everything up to it.
    for (let stopping = false; !stopping; ) {
      stopping = signal.aborted;
      const before = this.cursor;
      const reader = this.open();
      const lines = reader ? this.poll(reader) : [];
      if (lines.length > 0) await this.print(lines);
      if (!stopping) await pause(this.cursor === before ? POLL_MS : 0);
    }
    const next =
      this.following && !this.options.all
        ? `curfew report --session ${printable(this.following.slice(0, 8))}`
        : 'curfew list';
    process.stdout.write(`${process.stdout.isTTY ? CLEAR_LINE : ''}\nWatched ${this.tally}\nFor more: ${next}\n`);
  }

  /** The database may not exist yet, and may be replaced. */
  private open(): LogReader | undefined {
    const identity = identityOf(this.path);
    if (!this.reader || identity !== this.identity) {
      this.reader?.close();
      this.reader = LogReader.open(this.path);
      this.identity = identity;
    }
    return this.reader;
  }

  private start(reader: LogReader | undefined): string[] {
    const { all, replay, session } = this.options;
    this.following = findSession(reader, session)?.id;
    this.cursor = all && replay ? 0 : (reader?.last()?.seq ?? 0);
    const subject = all
      ? 'every session'
      : `session ${printable(this.following ?? '')}${session ? '' : ', then any new one'}`;
    console.error(
      this.following
        ? `Watching ${subject}. Ctrl-C stops.`
        : 'Waiting for a first session. If none shows, run `curfew install-hook`.',
    );
    if (!reader || !this.following || !replay || all) return [];
    const earlier = reader.events(this.following).filter(({ seq }) => seq <= this.cursor);
    return earlier.flatMap((event) => this.feedFor(reader, event).show(event));
  }

  private poll(reader: LogReader): string[] {
    // The whole state folder was replaced.
    if ((reader.last()?.seq ?? 0) < this.cursor) this.cursor = 0;
    const events = reader.after(this.cursor, PAGE);
    this.cursor = events.at(-1)?.seq ?? this.cursor;
    return events.flatMap((event) => {
      const switched = this.switchTo(event);
      const isShown = this.options.all || event.session === this.following || event.session === NO_SESSION;
      return isShown ? [...switched, ...this.feedFor(reader, event).show(event)] : [];
    });
  }

  private switchTo(event: StoredEvent): string[] {
    const begins = event.sessionPrev === ORIGIN || (event.kind === 'session' && event.phase === 'start');
    if (!begins || this.options.session || event.session === this.following || event.session === NO_SESSION) return [];
    this.following = event.session;
    if (!this.options.all) this.feeds.clear();
    const title = [`Session ${event.session.slice(0, 8)}`, event.client, event.project].filter(Boolean).join(' · ');
    return ['', this.terminal.paint('bold', fit(printable(title), this.terminal.width))];
  }

  private feedFor(reader: LogReader, { session, seq, sessionPrev }: StoredEvent): SessionFeed {
    let feed = this.feeds.get(session);
    if (!feed) {
      feed = new SessionFeed(
        session,
        this.policyAt(reader.projectOf(session)),
        this.terminal,
        this.options,
        this.tally,
      );
      if (sessionPrev !== ORIGIN)
        for (const earlier of reader.events(session)) if (earlier.seq < seq) feed.recall(earlier);
    }
    this.feeds.delete(session);
    this.feeds.set(session, feed);
    if (this.feeds.size > MAX_FEEDS) this.feeds.delete(this.feeds.keys().next().value ?? '');
    return feed;
  }

  /** In a terminal the tally stays on the last line. */
  private async print(lines: readonly string[]): Promise<void> {
    const text = lines.map((line) => `${line}\n`).join('');
    const tally = this.terminal.paint('inverse', fit(` ${this.tally} `, this.terminal.width - 1));
    if (!process.stdout.write(process.stdout.isTTY ? CLEAR_LINE + text + tally : text))
      await once(process.stdout, 'drain');
  }
}
