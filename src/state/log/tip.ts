// Compares the end of the log with its keyed head. Writers and `verify` share this judgement.
import type { Database } from '../../base/sqlite.js';
import { type Mark, ORIGIN, statedHash } from './chain.js';
import { type Head, isSignedBy, type LogKey } from './head.js';

export function lastMark(db: Database): Mark | undefined {
  const row = db.get<{ seq: number; line: string }>('SELECT seq, line FROM events ORDER BY seq DESC LIMIT 1');
  return row && { seq: row.seq, hash: statedHash(String(row.line)) };
}

export function hashAt(db: Database, seq: number): string | undefined {
  const row = db.get<{ line: string }>('SELECT line FROM events WHERE seq = ?', seq);
  return row && statedHash(String(row.line));
}

export interface Tip {
  /** What the next event follows. Past a cut it is the head, so the hole stays in the chain for good. */
  readonly mark: Mark;
  readonly problem?: string;
}

/** A head may lag behind the log, as a crash leaves it. It is never ahead: it moves only once events are on disk. */
export function findTip(db: Database | undefined, key: LogKey | undefined, head: Head | undefined): Tip {
  const mark = (db && lastMark(db)) ?? { seq: 0, hash: ORIGIN };
  if (!key) {
    // A new log gets its head first and its key second.
    if (mark.seq === 0 && !head?.seq) return { mark };
    return { mark: head && head.seq > mark.seq ? head : mark, problem: 'the key is missing' };
  }
  if (!head) return { mark, problem: 'the head is missing' };
  if (!isSignedBy(key, head)) return { mark, problem: 'the head was not signed with the key' };
  if (head.seq > mark.seq) {
    const problem =
      mark.seq === 0
        ? `the database was deleted or emptied after event ${head.seq}`
        : `the log was cut: it ends at event ${mark.seq}, and the head is at ${head.seq}`;
    return { mark: head, problem };
  }
  // The event that a lagging head names may since have been pruned; a hole of any other kind shows in the chain.
  const named = head.seq === mark.seq ? mark.hash : db && hashAt(db, head.seq);
  return named && named !== head.hash
    ? { mark, problem: `event ${head.seq} is not the one that the head names` }
    : { mark };
}
