// Keeps the store from growing without limit.
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../base/errors.js';
import { DAY_MS } from '../../base/units.js';
import { WORTH } from './contents.js';
import { type Mirror, shrinkMirror } from './mirror.js';
import { knownRepositories } from './repositories.js';
import { forgetRoot, type Root, within } from './roots.js';
import type { Store } from './store.js';
import { RAW } from './version.js';

/** A path outside any project is looked at again before the next call that names it. */
const OUTSIDE_KEPT_MS = DAY_MS;
/** The oldest steps go when the history has more changes than this. */
const MAX_CHANGES = 500_000;

/** `prune` also drops every version that is neither an original, nor deleted, nor the start of a turn. */
export function tidy(store: Store, { prune = false } = {}): void {
  store.transaction(() => {
    const { db, elapsed, options } = store;
    const oldest = elapsed - options.caps.maxAgeDays * DAY_MS;
    db.run('UPDATE clock SET tidied = elapsed');
    db.run('DELETE FROM turns WHERE elapsed < ?', oldest);
    db.run('DELETE FROM steps WHERE elapsed < ?', oldest);
    db.run('DELETE FROM steps WHERE mark < (SELECT seq FROM changes ORDER BY seq DESC LIMIT 1 OFFSET ?)', MAX_CHANGES);
    for (const { path, identity, used } of db.all<Root>('SELECT * FROM roots'))
      if (used < (identity ? oldest : elapsed - OUTSIDE_KEPT_MS)) forgetRoot(db, path);
    store.contents.expire(oldest, prune ? WORTH.milestone : WORTH.intermediate);
    forgetRepositories(store);
    for (const mirror of db.all<Mirror>('SELECT * FROM mirrors')) if (store.timeLeft > 0) shrinkMirror(store, mirror);
    removeStrays(store);
  });
  store.ledger.tidy();
}

export function tidyDaily(store: Store): void {
  if (store.db.get('SELECT 1 FROM clock WHERE elapsed - tidied > ?', DAY_MS)) tidy(store);
}

/** Those that are in no checkpoint any more. */
function forgetRepositories(store: Store): void {
  const { db } = store;
  const inUse = `SELECT 1 FROM files WHERE ${within('folder')} UNION ALL SELECT 1 FROM changes WHERE ${within('path')} LIMIT 1`;
  for (const { root, gitDir } of knownRepositories(store))
    if (!db.get(inUse, root) && !db.get(inUse, gitDir)) db.run('DELETE FROM repositories WHERE gitDir = ?', gitDir);
  db.run(
    'DELETE FROM git WHERE path NOT IN (SELECT gitDir FROM repositories UNION SELECT commonDir FROM repositories)',
  );
  db.run('DELETE FROM mirrors WHERE commonDir NOT IN (SELECT commonDir FROM repositories)');
}

/** Files that no row names: what has expired, and what a kill left behind. Only a transaction adds any. */
function removeStrays(store: Store): void {
  const { db, folder } = store;
  const sweep = (name: string, isKept: (entry: string) => unknown): void => {
    for (const entry of attempt(() => readdirSync(join(folder, name))) ?? [])
      if (!isKept(entry)) rmSync(join(folder, name, entry), { recursive: true, force: true });
  };
  sweep('objects', (id) => db.get('SELECT 1 FROM contents WHERE id IN (?, ?)', id, RAW + id));
  sweep('git', (name) => db.get('SELECT 1 FROM mirrors WHERE name = ?', name));
  sweep('held', (id) => db.get("SELECT 1 FROM steps WHERE id = ? AND state IN ('running', 'waiting')", id));
}
