// Appends to the log. Any number of processes may do so at once.

import { resolve } from 'node:path';
import { attempt, messageOf } from '../../../base/errors.js';
import { inodeAt } from '../../../base/file-identity.js';
import { type Database, isCorruption } from '../../../base/sqlite.js';
import type { AuditEvent, NewEvent } from '../../../core/model/event.js';
import { LogKey } from '../head.js';
import { prepareEvent } from '../prepare.js';
import { LogReader } from '../read/reader.js';
import { openStore, setAside } from '../store.js';
import { Appender } from './appender.js';
import { markGap } from './gaps.js';
import { spool } from './spool.js';

export interface WriterOptions {
  /**
   * For long-lived processes. An append then survives a kill at once, but reaches the disk and the head a moment
   * later, together with its neighbours.
   */
  readonly resident?: boolean;
}

export class LogWriter {
  private readonly path: string;
  private readonly resident: boolean;
  private readonly delayedFlush = new DelayedFlush();
  private db: Database | undefined;
  private identity: number | undefined;

  /** Touches nothing until the first append. */
  constructor(path: string, { resident = false }: WriterOptions = {}) {
    this.path = resolve(path);
    this.resident = resident;
  }

  /**
   * Stores all of the events or none, and returns each one's `seq`. An id that is already there keeps its own.
   * `secrets` are values to redact wherever they stand.
   */
  append(events: readonly NewEvent[], secrets?: readonly string[]): number[] {
    return this.store(events.map((event) => prepareNew(event, secrets)));
  }

  /** Like `append`, but never throws: what cannot be stored waits for a later append. Returns what to tell the user. */
  record(events: readonly NewEvent[], secrets?: readonly string[]): string | undefined {
    try {
      this.append(events, secrets);
      return undefined;
    } catch (error) {
      const fate = this.spool(events, secrets) ? 'The events are kept, and will be added' : 'The gap will be recorded';
      return `Curfew could not write its log, ${this.path}: ${messageOf(error)}. ${fate} once it can. Run \`curfew doctor\`.`;
    }
  }

  /** Looks back over the writer's own connection. Undefined if the log cannot be read: `record` will say why. */
  read<Result>(query: (reader: LogReader) => Result): Result | undefined {
    try {
      return query(new LogReader(this.open()));
    } catch {
      return undefined;
    }
  }

  /** Whether a stored event's fingerprint is the keyed form of this one. */
  isFingerprintOf(stored: string, fingerprint: string): boolean {
    return LogKey.read(this.path)?.conceal(fingerprint) === stored;
  }

  /** All that closing does for the file, while the connection stays for the next append. */
  flush(): void {
    this.delayedFlush.now();
    this.db?.foldIn();
  }

  close(): void {
    this.delayedFlush.now();
    this.db?.close();
    this.db = undefined;
  }

  private store(events: readonly AuditEvent[]): number[] {
    try {
      return this.commit(events);
    } catch (error) {
      if (!isCorruption(error)) throw error;
      this.delayedFlush.forget();
      this.close();
      const aside = setAside(this.path, this.identity);
      return this.commit(events, aside && `the database was damaged, and was set aside as ${aside}`);
    }
  }

  private commit(events: readonly AuditEvent[], damage?: string): number[] {
    const db = this.open();
    const { appender, seqs } = db.transaction(() => {
      const appender = new Appender(db, this.path, damage);
      appender.addBacklog(events[0]?.session);
      return { appender, seqs: events.map((event) => appender.add(keyed(event, appender.key))) };
    });
    if (this.resident && !appender.recovered) this.delayedFlush.soon(appender);
    else this.delayedFlush.now(appender);
    return seqs;
  }

  private open(): Database {
    if (this.db && inodeAt(this.path) === this.identity) return this.db;
    this.close();
    // Taken before opening too, because that is where damage may show.
    this.identity = inodeAt(this.path);
    this.db = openStore(this.path);
    this.identity = inodeAt(this.path);
    return this.db;
  }

  private spool(events: readonly NewEvent[], secrets?: readonly string[]): boolean {
    try {
      const key = LogKey.read(this.path);
      if (key) {
        spool(
          this.path,
          key,
          events.map((event) => keyed(prepareNew(event, secrets), key)),
        );
        return true;
      }
    } catch {
      // The cause that stopped the database stops this too.
    }
    markGap(this.path, events[0]?.session);
    return false;
  }
}

function prepareNew(event: NewEvent, secrets?: readonly string[]): AuditEvent {
  const prepared = prepareEvent(event, secrets);
  if (['break', 'prune', 'seal'].includes(prepared.kind))
    throw new TypeError(`only the log itself writes ${prepared.kind} events`);
  return prepared;
}

const keyed = (event: AuditEvent, key: LogKey): AuditEvent =>
  'fingerprint' in event && event.fingerprint ? { ...event, fingerprint: key.conceal(event.fingerprint) } : event;

// Flushes a resident writer's appends a moment later and together, so that none of them waits for the disk.

const DELAY_MS = 100;

const due = new Set<DelayedFlush>();
process.on('exit', () => {
  for (const flush of due) flush.now();
});

/** A flush that fails loses nothing: the events are stored, and the next append moves a head that lags. */
class DelayedFlush {
  private latest: Appender | undefined;
  private timer: NodeJS.Timeout | undefined;

  soon(appender: Appender): void {
    this.latest = appender;
    due.add(this);
    this.timer ??= setTimeout(() => this.inBackground(), DELAY_MS).unref();
  }

  /** Flushing an append also flushes those before it. */
  now(appender = this.latest): void {
    attempt(() => appender?.flush());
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
    await appender?.flushInBackground().catch(() => {});
    if (this.latest === appender) this.forget();
  }
}
