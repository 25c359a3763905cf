// This machine's log, as sinks see it.
import { hostname } from 'node:os';
import { setImmediate as yieldTurn } from 'node:timers/promises';
import { sha256 } from '../../base/hash.js';
import type { StoredEvent } from '../../core/model/event.js';
import type { Mark } from '../../state/log/chain.js';
import { NO_SESSION } from '../../state/log/derived.js';
import { logPathIn } from '../../state/log/files.js';
import { LogKey } from '../../state/log/head.js';
import { type LogLine, LogReader } from '../../state/log/read/reader.js';

/** Never empty. */
export type Batch = readonly [LogLine, ...LogLine[]];

const BATCH = { events: 500, characters: 1_000_000 };

/** A log that is missing or has lost its key reads as empty, so that sinks can still be compared with it. */
export class LocalLog {
  readonly id: string;
  /** Proves to a shared sink that a batch comes from this log. */
  readonly token: string;
  /** The same for every log that this state folder ever holds. */
  readonly origin: string;
  readonly host = hostname();
  private readonly reader: LogReader | undefined;

  constructor(readonly stateDir: string) {
    const key = LogKey.read(logPathIn(stateDir));
    this.id = key?.logId ?? '';
    this.token = key?.sign('id', 'sink token') ?? '';
    this.origin = sha256(`${this.host}\n${stateDir}`).slice(0, 32);
    this.reader = key && LogReader.open(logPathIn(stateDir));
  }

  get lastSeq(): number {
    return this.reader?.last()?.seq ?? 0;
  }

  get prunedThrough(): number {
    return this.reader?.latest(NO_SESSION, ['prune'], 1)[0]?.through ?? 0;
  }

  hashAt(seq: number): string | undefined {
    return this.reader?.hashAt(seq);
  }

  /** Whether the event is still here, or was pruned on purpose. */
  accountsFor({ seq, hash }: Mark): boolean {
    const local = this.hashAt(seq);
    return local === undefined ? seq <= this.prunedThrough : local === hash;
  }

  continuesFrom({ seq, hash }: Mark): boolean {
    return this.reader?.after(seq, 1)[0]?.prev === hash;
  }

  /** What came before it in its session, oldest first. */
  eventsBefore({ session, seq }: StoredEvent, limit: number): StoredEvent[] {
    return this.reader?.through(seq - 1, limit, session) ?? [];
  }

  countBetween(after: number, through: number): number {
    const sql = 'SELECT count(*) AS n FROM events WHERE seq > ? AND seq <= ?';
    return this.reader?.db.get<{ n: number }>(sql, after, through)?.n ?? 0;
  }

  /** Ends with the event that was last at the start, so that a busy log cannot keep a push going for ever. */
  async *batchesAfter(seq: number): AsyncGenerator<Batch> {
    for (let after = seq, end = this.lastSeq; after < end; await yieldTurn()) {
      const [first, ...rest] = this.reader?.linesAfter(after, BATCH.events) ?? [];
      if (!first) return;
      const batch: [LogLine, ...LogLine[]] = [first];
      let characters = first.line.length;
      for (const next of rest) {
        characters += next.line.length;
        if (characters > BATCH.characters) break;
        batch.push(next);
      }
      after = (batch.at(-1) ?? first).seq;
      yield batch;
    }
  }

  close(): void {
    this.reader?.close();
  }
}

export async function withLocalLog<Result>(
  stateDir: string,
  work: (log: LocalLog) => Promise<Result>,
): Promise<Result> {
  const log = new LocalLog(stateDir);
  try {
    return await work(log);
  } finally {
    log.close();
  }
}
