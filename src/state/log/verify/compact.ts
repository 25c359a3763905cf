// Prunes the log's oldest events and gives space back, in short steps so that hooks keep recording meanwhile.
import { statSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import { UserError } from '../../../base/errors.js';
import type { Database } from '../../../base/sqlite.js';
import { DAY_MS } from '../../../base/units.js';
import { NO_SESSION } from '../derived.js';
import { prepareEvent } from '../prepare.js';
import { clearIndex, indexMore } from '../search-index.js';
import { openStore } from '../store.js';
import { hashAt } from '../tip.js';
import { Appender } from '../write/appender.js';
import { forgetSecretsExcept } from '../write/session-secrets.js';
import { LogWriter } from '../write/writer.js';
import { verifyStore } from './verify.js';

const STEP = 2000;
const PAUSE_MS = 30;

export interface CompactOptions {
  readonly olderThanDays?: number;
  /** The last `seq` that every sink has received. */
  readonly deliveredThrough?: number;
  readonly dryRun?: boolean;
  readonly acceptDamage?: boolean;
}

export interface Compaction {
  readonly pruned: number;
  /** Old enough, but kept for a sink. */
  readonly undelivered: number;
  readonly bytesBefore: number;
  readonly bytesAfter: number;
}

export async function compactLog(path: string, options: CompactOptions): Promise<Compaction> {
  const { olderThanDays, deliveredThrough = Number.POSITIVE_INFINITY, dryRun, acceptDamage } = options;
  const started = Date.now();
  const damage = olderThanDays === undefined ? [] : verifyStore(path).problems;
  if (damage.length > 0 && !acceptDamage) {
    throw new UserError(
      `The log does not verify (${damage[0]}), and pruning could hide that. See \`curfew verify\`. To prune all the same, add --accept-damage.`,
    );
  }
  if (!dryRun) settle(path);

  const db = openStore(path);
  try {
    const bytesBefore = sizeOf(path);
    const old = olderThanDays === undefined ? 0 : lastOldEvent(db, Date.now() - olderThanDays * DAY_MS);
    const through = Math.min(old, deliveredThrough);
    const pruned = countThrough(db, through);
    const undelivered = countThrough(db, old) - pruned;
    if (dryRun) return { pruned, undelivered, bytesBefore, bytesAfter: bytesBefore };

    if (pruned > 0) {
      recordPruning(db, path, through, pruned, damage);
      await prune(db, through);
      const sessions = db.all<{ id: string }>('SELECT id FROM sessions').map(({ id }) => id);
      forgetSecretsExcept(path, sessions, started);
    }
    await inSteps(db, () => indexMore(db, STEP));
    await inSteps(db, () => {
      db.exec(`PRAGMA incremental_vacuum(${STEP})`);
      return Boolean(db.get<{ freelist_count: number }>('PRAGMA freelist_count')?.freelist_count);
    });
    db.exec('PRAGMA wal_checkpoint(TRUNCATE)');
    return { pruned, undelivered, bytesBefore, bytesAfter: sizeOf(path) };
  } finally {
    db.close();
  }
}

/** Adds waiting events, and records what is wrong with the head, before anything is measured. */
function settle(path: string): void {
  const writer = new LogWriter(path);
  try {
    writer.append([]);
  } finally {
    writer.close();
  }
}

const sizeOf = (path: string): number =>
  statSync(path).size + (statSync(`${path}-wal`, { throwIfNoEntry: false })?.size ?? 0);

const countThrough = (db: Database, seq: number): number =>
  db.get<{ n: number }>('SELECT count(*) AS n FROM events WHERE seq <= ?', seq)?.n ?? 0;

/** It stops at the first recent event, so a clock that once jumped back cannot make recent work look old. */
function lastOldEvent(db: Database, cutoff: number): number {
  const sql = `SELECT max(seq) AS seq FROM events
    WHERE seq < coalesce((SELECT seq FROM events WHERE ts > ? ORDER BY seq LIMIT 1), 9e18)`;
  return db.get<{ seq: number | null }>(sql, new Date(Math.max(0, cutoff)).toISOString())?.seq ?? 0;
}

/** This comes first, so that the log verifies wherever the pruning is interrupted. */
function recordPruning(db: Database, path: string, through: number, events: number, damage: readonly string[]): void {
  const appender = db.transaction(() => {
    const appender = new Appender(db, path);
    const facts = {
      through,
      throughHash: hashAt(db, through) ?? '',
      events,
      damage: damage.length > 0 ? damage : undefined,
    };
    appender.add(prepareEvent({ kind: 'prune', session: NO_SESSION, ...facts }));
    return appender;
  });
  appender.flush();
}

async function prune(db: Database, through: number): Promise<void> {
  await inSteps(db, () => {
    const oldest = 'SELECT seq FROM events WHERE seq <= ? ORDER BY seq LIMIT ?';
    const deleted = db.run(`DELETE FROM events WHERE seq IN (${oldest})`, through, STEP);
    db.run('DELETE FROM sessions WHERE NOT EXISTS (SELECT 1 FROM events WHERE session = sessions.id)');
    return deleted > 0;
  });
  db.transaction(() => {
    db.run('DELETE FROM findings WHERE seq <= ?', through);
    clearIndex(db);
  });
}

async function inSteps(db: Database, step: () => boolean): Promise<void> {
  while (db.transaction(step)) await pause(PAUSE_MS);
}
