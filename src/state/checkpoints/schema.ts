// The index of the snapshots. Their ages go by `clock.elapsed`, which only moves forward, and never far at once.
export const FORMAT = 1;

export const SCHEMA = `
  CREATE TABLE IF NOT EXISTS snapshots (
    id TEXT PRIMARY KEY, time INTEGER NOT NULL, elapsed INTEGER NOT NULL, project TEXT NOT NULL, session TEXT NOT NULL,
    summary TEXT NOT NULL, reverses TEXT, files INTEGER NOT NULL, users INTEGER NOT NULL, state TEXT NOT NULL,
    bytes INTEGER NOT NULL, manifest TEXT NOT NULL);
  CREATE INDEX IF NOT EXISTS snapshots_by_age ON snapshots (elapsed, state, bytes);
  CREATE TABLE IF NOT EXISTS objects (hash TEXT PRIMARY KEY, bytes INTEGER NOT NULL) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS uses (
    snapshot TEXT NOT NULL REFERENCES snapshots ON DELETE CASCADE, hash TEXT NOT NULL,
    PRIMARY KEY (snapshot, hash)) WITHOUT ROWID;
  CREATE INDEX IF NOT EXISTS uses_by_hash ON uses (hash);
  CREATE TABLE IF NOT EXISTS clock AS SELECT NULL AS time, 0 AS elapsed;
  PRAGMA user_version = ${FORMAT};`;
