// The word index behind searches. It trails the log by a few events, which keeps its cost off nearly every append.
import type { Database } from '../../base/sqlite.js';

const BATCH = 64;

/** The words of `line` that people search for. */
export const SEARCH_TEXT = `(SELECT group_concat(atom, ' ') FROM json_tree(line) WHERE type = 'text' AND key NOT IN
  ('hash', 'prev', 'sessionPrev', 'id', 'ts', 'session', 'callId', 'fingerprint', 'sha256', 'instead', 'kind', 'how'))`;

export const indexedThrough = (db: Database): number =>
  db.get<{ through: number }>('SELECT through FROM search_progress')?.through ?? 0;

/** Returns whether there was anything to add. */
export function indexMore(db: Database, limit: number): boolean {
  const from = indexedThrough(db);
  const next = 'SELECT max(seq) AS seq FROM (SELECT seq FROM events WHERE seq > ? ORDER BY seq LIMIT ?)';
  const through = db.get<{ seq: number | null }>(next, from, limit)?.seq;
  if (!through) return false;
  db.run(
    `INSERT INTO search (rowid, text) SELECT seq, ${SEARCH_TEXT} FROM events WHERE seq > ? AND seq <= ? AND json_valid(line)`,
    from,
    through,
  );
  db.run('UPDATE search_progress SET through = ?', through);
  return true;
}

export function indexNowAndThen(db: Database, seq: number): void {
  if (seq % BATCH === 0) indexMore(db, 2 * BATCH);
}

export function clearIndex(db: Database): void {
  db.exec("INSERT INTO search (search) VALUES ('delete-all'); UPDATE search_progress SET through = 0");
}

const MOST_COMPLETIONS = 24;

/**
 * A full-text query for the words that begin so. It spells them out where they are few, because SQLite reads every
 * match of a prefix before it returns the first, and the matches of a whole word only as far as it must.
 */
export function queryFor(db: Database, start: string): string {
  const asPrefix = `"${start}"*`;
  // The index keeps other letters without their accents.
  if (!/^[a-z\d]+$/.test(start)) return asPrefix;
  db.exec('CREATE VIRTUAL TABLE IF NOT EXISTS temp.words USING fts5vocab (main, search, instance)');
  const words = new Set([start]);
  for (let last = start; words.size <= MOST_COMPLETIONS; words.add(last)) {
    // A space sorts before every letter, so this is the next word.
    const next = db.get<{ term: string }>('SELECT term FROM temp.words WHERE term >= ? LIMIT 1', `${last} `)?.term;
    if (!next?.startsWith(start)) return `(${[...words].map((word) => `"${word}"`).join(' OR ')})`;
    last = next;
  }
  return asPrefix;
}
