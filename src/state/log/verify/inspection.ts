// One pass over a steady view of the store, checking everything that takes the key or the database.

import { messageOf } from '../../../base/errors.js';
import { type Database, isCorruption } from '../../../base/sqlite.js';
import type { StoredEvent } from '../../../core/model/event.js';
import { ORIGIN } from '../chain.js';
import { ChainCheck } from '../chain-check.js';
import { decisionOf, NO_SESSION, type SessionRow, sessionAfter, sessionRow } from '../derived.js';
import { LogKey, readHead } from '../head.js';
import { LogReader } from '../read/reader.js';
import { findTip } from '../tip.js';
import { eventMac } from '../write/appender.js';
import { TableCheck } from './table-check.js';

/** Few enough that a page's text is garbage before V8 moves it to the old generation. */
const PAGE = 25;

interface Row {
  readonly seq: number;
  readonly id: string;
  readonly ts: string;
  readonly session: string;
  readonly kind: string;
  readonly action: string | null;
  readonly verdict: string | null;
  readonly mac: string;
  readonly line: string;
}

interface CheckedLine {
  readonly line: string;
  /** Its event, if the line is as it was written. */
  readonly intact: StoredEvent | undefined;
}

function matchesColumns(row: Row, event: StoredEvent): boolean {
  const { action = null, verdict = null } = decisionOf(event) ?? {};
  const sameEnvelope = (['seq', 'id', 'ts', 'session', 'kind'] as const).every(
    (column) => row[column] === event[column],
  );
  return sameEnvelope && row.action === action && row.verdict === verdict;
}

export class Inspection {
  readonly chain: ChainCheck;
  key: LogKey | undefined;
  /** Complete once `pages` has run to its end. */
  readonly problems: string[] = [];
  /** `whole` is false for a session whose start was pruned, since its row still counts those events. */
  private readonly sessions = new Map<string, { row: SessionRow; whole: boolean; present: number }>();

  private readonly tables = new TableCheck();

  constructor(
    private readonly path: string,
    private readonly session?: string,
  ) {
    this.chain = new ChainCheck(session === undefined ? 'log' : 'session');
  }

  /** The lines, a page at a time. */
  *pages(): Generator<CheckedLine[]> {
    let reader: LogReader | undefined;
    try {
      // Writers are not stopped, so a look may fall between two of their steps. A real fault is still there on the next.
      let problem: string | undefined;
      for (let look = 0; look === 0 || (problem && look < 3); look++) {
        reader?.close();
        this.key = LogKey.read(this.path);
        const head = readHead(this.path);
        reader = LogReader.open(this.path);
        reader?.db.exec('BEGIN');
        problem = findTip(reader?.db, this.key, head).problem;
      }
      if (problem) this.problems.push(problem);
      if (reader) yield* this.read(reader);
      this.problems.push(...this.chain.finish());
      if (reader && this.problems.length === 0) this.checkSessions(reader);
      if (reader && this.problems.length === 0) this.problems.push(...this.lastChecks(reader));
    } catch (error) {
      const cause = error instanceof Error && error.cause ? error.cause : error;
      if (!isCorruption(cause) && !/no such (?:table|column|index)/.test(messageOf(cause))) throw error;
      this.problems.push(`the database is damaged (${messageOf(cause)})`);
    } finally {
      reader?.close();
    }
  }

  private *read({ db }: LogReader): Generator<CheckedLine[]> {
    const only = this.session === undefined ? [] : [this.session];
    const sql = `SELECT * FROM events WHERE ${only.length > 0 ? 'session = ? AND' : ''} seq > ? ORDER BY seq LIMIT ${PAGE}`;
    for (let after = Number.NEGATIVE_INFINITY; ; ) {
      const rows = db.all<Row>(sql, ...only, after);
      const last = rows.at(-1);
      if (!last) return;
      yield rows.map((row) => {
        const intact = this.chain.add(String(row.line));
        if (intact) this.check(row, intact, db);
        return { line: row.line, intact };
      });
      after = last.seq;
    }
  }

  private lastChecks({ db }: LogReader): string[] {
    const { first, last } = this.chain;
    if (this.session === undefined) return this.tables.finish(db, first?.seq ?? 1);
    // A session's chain does not show that its own end was taken off, but that leaves a hole in the log after it.
    const sql = 'SELECT max(seq) - ?1 - count(*) AS missing FROM events WHERE seq > ?1';
    const missing = last && db.get<{ missing: number | null }>(sql, last.seq)?.missing;
    return missing ? ["later events are missing from the log, and may be this session's"] : [];
  }

  private check(row: Row, event: StoredEvent, db: Database): void {
    if (this.session === undefined) this.tables.add(db, event);
    if (this.key && row.mac !== eventMac(this.key, event.hash))
      this.chain.flag(event.seq, "not signed with this log's key");
    else if (!matchesColumns(row, event)) this.chain.flag(event.seq, 'altered in the columns that queries read');
    else if (event.session !== NO_SESSION) {
      const { row: before, whole = event.sessionPrev === ORIGIN, present = 0 } = this.sessions.get(event.session) ?? {};
      this.sessions.set(event.session, { row: sessionAfter(before, event), whole, present: present + 1 });
    }
  }

  /** `list` and `report` go by this table and index, so editing them would hide a session as well as deleting it does. */
  private checkSessions({ db }: LogReader): void {
    const count = (sql: string, ...values: string[]) =>
      db.get<{ n: number }>(`SELECT count(*) AS n FROM ${sql}`, ...values)?.n;
    for (const [id, { row, whole, present }] of this.sessions) {
      const stored = sessionRow(db, id);
      const matches = whole ? JSON.stringify(stored) === JSON.stringify(row) : stored?.lastHash === row.lastHash;
      if (matches && count('events INDEXED BY events_by_session WHERE session = ?', id) === present) continue;
      this.problems.push(`the entry for session ${id} was altered or removed`);
      return;
    }
    if (this.session === undefined && count('sessions') !== this.sessions.size)
      this.problems.push('a session is listed that has no events');
  }
}
