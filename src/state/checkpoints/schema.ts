// The tables of the checkpoint store, and the migration from the snapshots of format 1.
import { relative } from 'node:path';
import type { Database } from '../../base/sqlite.js';
import { RAW, textOf, UNKNOWN } from './version.js';

export const FORMAT = 2;

/** Ages go by `clock.elapsed`, which only moves forward, and never far at once. */
const SCHEMA = `
  CREATE TABLE IF NOT EXISTS clock AS SELECT NULL AS time, 0 AS elapsed;
  ALTER TABLE clock ADD COLUMN tidied INTEGER NOT NULL DEFAULT 0;

  -- The latest checkpoint: what was last seen on disk and in git.
  CREATE TABLE roots (
    path TEXT PRIMARY KEY, identity TEXT NOT NULL, complete INTEGER NOT NULL, failures INTEGER NOT NULL,
    used INTEGER NOT NULL) WITHOUT ROWID;
  CREATE TABLE files (
    folder TEXT NOT NULL, name TEXT NOT NULL, version TEXT NOT NULL, stamp TEXT NOT NULL, stored TEXT,
    unsaved INTEGER NOT NULL, PRIMARY KEY (folder, name)) WITHOUT ROWID;
  CREATE INDEX files_by_content ON files (stored) WHERE stored IS NOT NULL;
  CREATE INDEX unsaved_files ON files (folder) WHERE unsaved;
  CREATE TABLE repositories (
    gitDir TEXT PRIMARY KEY, root TEXT NOT NULL, commonDir TEXT NOT NULL, head TEXT, stamp TEXT NOT NULL) WITHOUT ROWID;
  CREATE TABLE git (
    path TEXT NOT NULL, kind TEXT NOT NULL, name TEXT NOT NULL, value TEXT NOT NULL,
    PRIMARY KEY (path, kind, name)) WITHOUT ROWID;
  CREATE TABLE committed (
    folder TEXT NOT NULL, name TEXT NOT NULL, blob TEXT NOT NULL, size INTEGER, PRIMARY KEY (folder, name)) WITHOUT ROWID;
  CREATE TABLE mirrors (
    commonDir TEXT PRIMARY KEY, name TEXT NOT NULL, synced REAL NOT NULL, bytes INTEGER NOT NULL, packed TEXT) WITHOUT ROWID;

  -- Each earlier checkpoint is that, less the changes since.
  CREATE TABLE steps (
    id TEXT PRIMARY KEY, kind TEXT NOT NULL, state TEXT NOT NULL, time INTEGER NOT NULL, elapsed INTEGER NOT NULL,
    mark INTEGER NOT NULL, project TEXT NOT NULL, session TEXT NOT NULL, turn INTEGER NOT NULL, callId TEXT,
    summary TEXT NOT NULL, details TEXT NOT NULL);
  CREATE INDEX steps_by_call ON steps (session, callId);
  CREATE INDEX open_steps ON steps (state) WHERE state IN ('running', 'waiting');
  CREATE TABLE changes (
    seq INTEGER PRIMARY KEY AUTOINCREMENT, step TEXT NOT NULL REFERENCES steps ON DELETE CASCADE, kind TEXT NOT NULL,
    path TEXT NOT NULL, name TEXT NOT NULL, before TEXT, after TEXT, time REAL NOT NULL, output INTEGER NOT NULL,
    loss INTEGER NOT NULL, shared INTEGER NOT NULL, undone TEXT);
  CREATE INDEX changes_by_step ON changes (step);
  CREATE INDEX changes_by_path ON changes (path);
  CREATE TABLE turns (session TEXT PRIMARY KEY, turn INTEGER NOT NULL, elapsed INTEGER NOT NULL) WITHOUT ROWID;

  -- A large content is a file in objects/, and has no row in \`data\`.
  CREATE TABLE contents (id TEXT PRIMARY KEY, bytes INTEGER NOT NULL, worth INTEGER NOT NULL, used INTEGER NOT NULL) WITHOUT ROWID;
  CREATE TABLE data (id TEXT PRIMARY KEY REFERENCES contents ON DELETE CASCADE, bytes BLOB NOT NULL);
  CREATE TABLE usage AS SELECT 0 AS bytes;
  CREATE TRIGGER content_added AFTER INSERT ON contents BEGIN UPDATE usage SET bytes = bytes + new.bytes; END;
  CREATE TRIGGER content_removed AFTER DELETE ON contents BEGIN UPDATE usage SET bytes = bytes - old.bytes; END;
  PRAGMA user_version = ${FORMAT};`;

/** Call it inside a transaction. `found` is the format that the database has now, or 0 if it is new. */
export function upgrade(db: Database, found: number): void {
  db.exec(SCHEMA);
  if (found !== 1) return;
  db.exec(`INSERT INTO contents
    SELECT '${RAW}' || hash, objects.bytes, 1 + max(users), max(elapsed)
    FROM objects JOIN uses USING (hash) JOIN snapshots ON id = snapshot GROUP BY hash`);
  for (const { id } of db.all<{ id: string }>("SELECT id FROM snapshots WHERE state != 'arriving' ORDER BY rowid"))
    for (const snapshot of db.all<Snapshot>('SELECT * FROM snapshots WHERE id = ?', id)) importSnapshot(db, snapshot);
  db.exec('DROP TABLE uses; DROP TABLE snapshots; DROP TABLE objects');
}

interface Snapshot {
  readonly id: string;
  readonly time: number;
  readonly elapsed: number;
  readonly project: string;
  readonly session: string;
  readonly summary: string;
  readonly reverses: string | null;
  readonly state: 'saved' | 'undone';
  readonly manifest: string;
}

type SavedFile = { readonly path: string } & (
  | { readonly kind: 'absent' }
  | { readonly kind: 'directory'; readonly mode: number }
  | { readonly kind: 'symlink'; readonly to: string }
  | {
      readonly kind: 'file';
      readonly mode: number;
      readonly size: number;
      readonly content: { readonly object: string } | { readonly gitDir: string; readonly blob: string };
    }
);

interface Manifest {
  readonly files: readonly SavedFile[];
  readonly repositories: readonly {
    readonly root: string;
    readonly gitDir: string;
    readonly refs: Record<string, string | null>;
    readonly index: Record<string, string | null>;
    readonly stashes: readonly { readonly commit: string; readonly message: string }[];
    readonly packs: readonly string[];
  }[];
  readonly partial?: boolean;
}

function importSnapshot(db: Database, snapshot: Snapshot): void {
  const { id, time, elapsed, project, session, summary, reverses, state } = snapshot;
  const { files, repositories, partial }: Manifest = JSON.parse(snapshot.manifest);
  const held = files.flatMap((file) => (file.kind === 'file' && 'gitDir' in file.content ? file.content.gitDir : []));
  const details = {
    reverses: reverses?.split(' '),
    lasting: partial ? ['destroyed more than could be saved'] : undefined,
    gitDirs: [...new Set(held)],
    packs: repositories.map(({ root, gitDir, packs }) => ({ root, gitDir, contents: packs.map((hash) => RAW + hash) })),
  };
  db.run(
    "INSERT INTO steps VALUES (?, ?, 'ran', ?, ?, (SELECT coalesce(max(seq), 0) FROM changes), ?, ?, 0, NULL, ?, ?)",
    ...[id, reverses ? 'undo' : 'call', time, elapsed, project, session, summary, JSON.stringify(details)],
  );
  const add = (kind: string, path: string, name: string, before: string | null): void => {
    const row = [id, kind, path, name, before, UNKNOWN, time, state === 'undone' ? id : null];
    db.run('INSERT INTO changes VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, 0, 1, 0, ?)', ...row);
  };
  for (const file of files) add('file', file.path, '', versionText(file));
  for (const { root, gitDir, refs, index, stashes } of repositories) {
    for (const [name, value] of Object.entries(refs)) add('ref', gitDir, name, value);
    for (const [path, entry] of Object.entries(index))
      add('staged', gitDir, relative(root, path), entry ? `${entry} 0` : 'removed');
    if (stashes.length > 0)
      add('stash', gitDir, '', stashes.map(({ commit, message }) => `${commit} ${message}`).join('\n'));
  }
}

function versionText(file: SavedFile): string | null {
  if (file.kind !== 'file') return file.kind === 'absent' ? null : textOf(file);
  return textOf({ ...file, content: 'object' in file.content ? RAW + file.content.object : file.content.blob });
}
