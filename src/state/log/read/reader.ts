// Reads the log. It trusts what it finds: `verify` is what checks it.
import { existsSync } from 'node:fs';
import { messageOf, UserError } from '../../../base/errors.js';
import { type Database, isCorruption, openForReading } from '../../../base/sqlite.js';
import type { StoredEvent } from '../../../core/model/event.js';
import { type Mark, parseLine, statedHash } from '../chain.js';
import { type SessionRow, sessionRow } from '../derived.js';
import { holdsLog } from '../store.js';
import { hashAt, lastMark } from '../tip.js';

export type { SessionRow };

/** An event exactly as `export` prints it. */
export interface LogLine extends Mark {
  readonly session: string;
  readonly line: string;
}

/** A row of the `audit_log` view. */
export interface CheckRow {
  readonly id: number;
  readonly ts: string;
  readonly action: string;
  readonly safe: 0 | 1;
  readonly reason: string;
  readonly metadata: string;
}

export const eventsIn = (rows: readonly { line: string }[]): StoredEvent[] =>
  rows.flatMap(({ line }) => parseLine(line) ?? []);

export class LogReader {
  constructor(readonly db: Database) {}

  /** Undefined if nothing has been recorded there. */
  static open(path: string): LogReader | undefined {
    if (!existsSync(path)) return undefined;
    let db: Database | undefined;
    try {
      db = openForReading(path);
      if (holdsLog(db, path)) return new LogReader(db);
      db.close();
      return undefined;
    } catch (error) {
      db?.close();
      if (error instanceof UserError) throw error;
      const next = isCorruption(error)
        ? 'Restore it from a backup, or carry on: the next event sets it aside and starts a new one.'
        : 'Check that it and its folder belong to you and are writable.';
      throw Object.assign(new UserError(`Cannot read the log, ${path}: ${messageOf(error)}. ${next}`), {
        cause: error,
      });
    }
  }

  /** Most recently active first. To page on, pass the last row's `lastSeq` as `before`. */
  sessions({ limit = -1, before = Number.MAX_SAFE_INTEGER } = {}): SessionRow[] {
    return this.db.all('SELECT * FROM sessions WHERE lastSeq < ? ORDER BY lastSeq DESC LIMIT ?', before, limit);
  }

  /** The session whose id starts so, or the latest. Throws if the prefix fits several. */
  session(prefix?: string): SessionRow | undefined {
    if (prefix === undefined) return this.sessions({ limit: 1 })[0];
    const rows = this.db.all<SessionRow>(
      'SELECT * FROM sessions WHERE id >= ? AND id < ? ORDER BY id LIMIT 5',
      prefix,
      `${prefix}\u{10ffff}`,
    );
    if (rows.length < 2 || rows[0]?.id === prefix) return rows[0];
    throw new UserError(
      `Several sessions start with "${prefix}": ${rows.map(({ id }) => id).join(', ')}. Give more of the id.`,
    );
  }

  events(session: string): StoredEvent[] {
    return eventsIn(this.db.all('SELECT line FROM events WHERE session = ? ORDER BY seq', session));
  }

  /** A session's events up to `through`, a few at a time. */
  *each(session: string, through = Number.MAX_SAFE_INTEGER): Generator<StoredEvent> {
    for (let after = 0; ; ) {
      const lines = this.linesAfter(after, 100, session).filter(({ seq }) => seq <= through);
      const last = lines.at(-1);
      if (!last) return;
      yield* eventsIn(lines);
      after = last.seq;
    }
  }

  projects(): string[] {
    const rows = this.db.all<{ project: string }>('SELECT DISTINCT project FROM sessions WHERE project IS NOT NULL');
    return rows.map(({ project }) => project);
  }

  /** Of any project, if none is given. One that was only opened or talked to comes last: it would hide the night's. */
  latestIn(projects?: readonly string[]): SessionRow | undefined {
    const latest = (condition: string) =>
      this.db.get<SessionRow>(
        `SELECT * FROM sessions WHERE (?1 IS NULL OR project IN (SELECT value FROM json_each(?1))) AND ${condition}
          ORDER BY lastSeq DESC LIMIT 1`,
        projects ? JSON.stringify(projects) : null,
      );
    const talk = "SELECT count(*) FROM events WHERE session = sessions.id AND kind IN ('session', 'prompt')";
    return latest(`(calls > 0 OR events <> (${talk}))`) ?? latest('true');
  }

  projectOf(session: string): string | undefined {
    return sessionRow(this.db, session)?.project ?? undefined;
  }

  /** A session's last events of these kinds, newest first. `containing` picks by the JSON text, which spares parsing. */
  latest<Kind extends StoredEvent['kind']>(session: string, kinds: readonly Kind[], limit: number, containing = '') {
    // With a bare parameter as its limit, SQLite would plan the query again each time.
    const sql = `SELECT line FROM events WHERE session = ? AND kind IN (${kinds.map(() => '?').join()}) AND instr(line, ?)
      ORDER BY seq DESC LIMIT ? + 0`;
    return eventsIn(this.db.all(sql, session, ...kinds, containing, limit)) as Extract<StoredEvent, { kind: Kind }>[];
  }

  sessionOf(eventId: string): string | undefined {
    return this.db.get<{ session: string }>('SELECT session FROM events WHERE id = ?', eventId)?.session;
  }

  has(eventId: string): boolean {
    return this.db.get('SELECT 1 FROM events WHERE id = ?', eventId) !== undefined;
  }

  after(seq: number, limit: number, session?: string): StoredEvent[] {
    return eventsIn(this.linesAfter(seq, limit, session));
  }

  /** A session's last events up to `seq`, oldest first. */
  through(seq: number, limit: number, session: string): StoredEvent[] {
    const sql = 'SELECT line FROM events WHERE session = ? AND seq <= ? ORDER BY seq DESC LIMIT ?';
    return eventsIn(this.db.all(sql, session, seq, limit)).reverse();
  }

  linesAfter(seq: number, limit: number, session?: string): LogLine[] {
    const only = session === undefined ? [] : [session];
    const sql = `SELECT seq, session, line FROM events WHERE ${only.length > 0 ? 'session = ? AND' : ''} seq > ? ORDER BY seq LIMIT ?`;
    return this.db
      .all<Omit<LogLine, 'hash'>>(sql, ...only, seq, limit)
      .map(({ seq, session, line }) => ({ seq, session, line, hash: statedHash(line) }));
  }

  last(): Mark | undefined {
    return lastMark(this.db);
  }

  hashAt(seq: number): string | undefined {
    return hashAt(this.db, seq);
  }

  /** Library checks and hook decisions, newest first. */
  recentChecks(limit: number): CheckRow[] {
    return this.db.all('SELECT * FROM audit_log ORDER BY id DESC LIMIT ?', limit);
  }

  blockedCount(action?: string): number {
    const only = action === undefined ? [] : [action];
    const sql = `SELECT count(*) AS count FROM events WHERE verdict <> 'pass' ${only.length > 0 ? 'AND action = ?' : ''}`;
    return this.db.get<{ count: number }>(sql, ...only)?.count ?? 0;
  }

  close(): void {
    this.db.close();
  }
}
