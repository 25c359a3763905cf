// The tables. `events.line` is the record; every other column and table is derived from it, for speed.
import { FORMAT } from './chain.js';

// The view must run in the sqlite3 shell that people have, so it keeps to plain json_extract.
export const SCHEMA = `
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
