// The projects, and the paths outside them, that the latest checkpoint holds.
import { lstatSync, type Stats } from 'node:fs';
import { basename, dirname } from 'node:path';
import { attempt } from '../../base/errors.js';
import { isWithin } from '../../base/paths.js';
import type { Database } from '../../base/sqlite.js';

export interface Root {
  readonly path: string;
  /** Stays the same when the folder is renamed. Empty for a path outside any project. */
  readonly identity: string;
  /** Everything below it has been seen, so that what has no row is new. */
  readonly complete: number;
  /** How many looks in a row ran out of time. */
  readonly failures: number;
  readonly used: number;
}

/** In SQL: whether a column holds the path in parameter 1, or one below it. */
export const within = (column: string): string =>
  `(${column} = ?1 OR (${column} > ?1 || '/' AND ${column} < ?1 || '0'))`;

export const identityOf = ({ dev, ino, birthtimeMs }: Stats): string => `${dev} ${ino} ${birthtimeMs}`;

export const rootAt = (db: Database, path: string): Root | undefined =>
  db.get('SELECT * FROM roots WHERE path = ?', path);

export function saveRoot(db: Database, { path, identity, complete, failures, used }: Root): void {
  db.run('REPLACE INTO roots VALUES (?, ?, ?, ?, ?)', path, identity, complete, failures, used);
}

/** The next look there starts afresh. Its steps can still be undone. */
export function forgetRoot(db: Database, path: string): void {
  db.run('DELETE FROM roots WHERE path = ?', path);
  const others = db.all<Root>("SELECT * FROM roots WHERE identity != ''");
  if (others.some((other) => isWithin(path, other.path))) return;
  db.run(`DELETE FROM roots WHERE ${within('path')}`, path);
  db.run('DELETE FROM files WHERE folder = ? AND name = ?', dirname(path), basename(path));
  for (const table of ['files', 'committed']) db.run(`DELETE FROM ${table} WHERE ${within('folder')}`, path);
  db.run(`UPDATE repositories SET head = NULL, stamp = '' WHERE ${within('root')}`, path);
}

const PATH_COLUMNS = {
  roots: ['path'],
  files: ['folder'],
  committed: ['folder'],
  repositories: ['gitDir', 'root', 'commonDir'],
  git: ['path'],
  mirrors: ['commonDir'],
  steps: ['project'],
  changes: ['path'],
};

/** If the project at `path` is one that was known under another name, its history follows it. */
export function followRename(db: Database, path: string): void {
  const stats = rootAt(db, path)?.identity ? undefined : attempt(() => lstatSync(path));
  // Without a time of birth, a new folder may have been given an old one's number.
  if (!stats?.birthtimeMs) return;
  const old = db.get<Root>('SELECT * FROM roots WHERE identity = ?', identityOf(stats))?.path;
  if (old === undefined || attempt(() => lstatSync(old).ino) === stats.ino) return;
  db.run('DELETE FROM files WHERE folder = ? AND name = ?', dirname(old), basename(old));
  for (const [table, columns] of Object.entries(PATH_COLUMNS)) {
    for (const column of columns)
      db.run(
        `UPDATE OR REPLACE ${table} SET ${column} = ?2 || substr(${column}, length(?1) + 1) WHERE ${within(column)}`,
        old,
        path,
      );
  }
}
