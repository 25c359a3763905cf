// Opens the database file for writing: creates it when it is missing, and sets it aside when it is damaged.

import { existsSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { asideName, syncToDisk } from '../../base/atomic-write.js';
import { UserError } from '../../base/errors.js';
import { inodeAt } from '../../base/file-identity.js';
import { tryLockFile } from '../../base/lock.js';
import { Database } from '../../base/sqlite.js';
import { refuseNewerFormat } from '../../base/state-file.js';
import { FORMAT } from './chain.js';
import { lockPathOf } from './files.js';

/** Long enough for a queue of hooks, short enough to answer before the agent gives up on one. */
const WAIT_MS = 2500;

/** Whether the database is a log; false for an empty file or another program's database. */
export function holdsLog(db: Database, path: string): boolean {
  const { format } = db;
  refuseNewerFormat(format, FORMAT, path);
  return format > 0;
}

export function openStore(path: string): Database {
  const hasContent = () => Boolean(statSync(path, { throwIfNoEntry: false })?.size);
  if (!hasContent()) exclusively(path, () => hasContent() || create(path));
  const db = new Database(path, { waitMs: WAIT_MS });
  try {
    if (!holdsLog(db, path))
      throw new UserError(`${path} is a database, but not a Curfew log. Move it, or choose another path`);
    // Without secure_delete, pages that SQLite rearranges keep copies of text that is later pruned.
    db.exec('PRAGMA secure_delete = ON; PRAGMA checkpoint_fullfsync = ON; PRAGMA journal_size_limit = 8000000');
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

/** Returns the new name, unless another process has already replaced the file that had this identity. */
export function setAside(path: string, identity: number | undefined): string | undefined {
  return exclusively(path, () => {
    if (identity === undefined || inodeAt(path) !== identity) return undefined;
    const aside = asideName(path);
    renameSync(path, aside);
    create(path, aside);
    return aside;
  });
}

/** Built under another name, so that no process meets a half-made log. */
function create(path: string, aside = asideName(path)): void {
  const draft = `${path}.new`;
  for (const suffix of ['', '-wal', '-shm', '-journal']) rmSync(draft + suffix, { force: true });
  writeFileSync(draft, '', { mode: 0o600 });
  const db = new Database(draft);
  try {
    db.exec(`PRAGMA auto_vacuum = INCREMENTAL; BEGIN; ${SCHEMA} COMMIT; PRAGMA journal_mode = WAL`);
  } finally {
    db.close();
  }
  // What the previous database left behind may hold its last events, and must not be replayed into this one.
  if (existsSync(`${path}-wal`)) renameSync(`${path}-wal`, `${aside}-wal`);
  rmSync(`${path}-shm`, { force: true });
  renameSync(draft, path);
  syncToDisk(dirname(path));
}

function exclusively<Result>(path: string, work: () => Result): Result {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(lockPathOf(path), '', { flag: 'a', mode: 0o600 });
  const lock = tryLockFile(lockPathOf(path), WAIT_MS);
  if (!lock) throw new Error(`another process holds ${lockPathOf(path)}`);
  try {
    return work();
  } finally {
    lock.close();
  }
}

// The tables. `events.line` is the record; every other column and table is derived from it, for speed.

// The view must run in the sqlite3 shell that people have, so it keeps to plain json_extract.
const SCHEMA = `
PRAGMA user_version = ${FORMAT};

CREATE TABLE events (
  seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, ts TEXT NOT NULL, session TEXT NOT NULL, kind TEXT NOT NULL,
  action TEXT, verdict TEXT, mac TEXT NOT NULL, line TEXT NOT NULL
);
CREATE INDEX events_by_session ON events (session);
CREATE INDEX events_stopped ON events (verdict, action) WHERE verdict <> 'pass';
CREATE INDEX events_stopped_in_order ON events (verdict) WHERE verdict <> 'pass';

CREATE TABLE sessions (
  id TEXT PRIMARY KEY, client TEXT, project TEXT, prompt TEXT, started TEXT, updated TEXT,
  lastSeq INTEGER, lastHash TEXT, events INTEGER, calls INTEGER, stopped INTEGER,
  critical INTEGER, high INTEGER, low INTEGER, review INTEGER, info INTEGER
) WITHOUT ROWID;
CREATE INDEX sessions_by_activity ON sessions (lastSeq);

CREATE TABLE findings (rule TEXT, seq INTEGER, severity TEXT, PRIMARY KEY (rule, seq)) WITHOUT ROWID;
CREATE INDEX findings_by_severity ON findings (severity, seq);

CREATE TABLE tallies (hour TEXT, rule TEXT, verdict TEXT, count INTEGER, PRIMARY KEY (hour, rule, verdict)) WITHOUT ROWID;

CREATE VIRTUAL TABLE search USING fts5 (text, content = '', detail = none, columnsize = 0);
CREATE TABLE search_progress AS SELECT 0 AS through;

CREATE VIEW audit_log AS
SELECT seq AS id, ts, action, verdict = 'pass' AS safe,
  coalesce(json_extract(line, '$.reason'), 'This call ' || json_extract(line, '$.findings[0].evidence'), '') AS reason,
  CASE kind WHEN 'check' THEN coalesce(json_extract(line, '$.metadata'), '{}') ELSE json_object(
    'session', session, 'agent', json_extract(line, '$.agent'), 'verdict', verdict,
    'outcome', json_extract(line, '$.outcome'), 'rule', json_extract(line, '$.findings[0].rule'),
    'input', json_extract(line, '$.input')
  ) END AS metadata
FROM events WHERE verdict IS NOT NULL;
`;
