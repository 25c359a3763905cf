// The snapshots, under <state>/undo: contents as files named by their hash, and an index that enforces the caps.
// A row is committed before its files arrive and deleted before they go, so a kill leaves nothing uncounted.

import { closeSync, existsSync, mkdirSync, openSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { syncToDisk } from '../../base/atomic-write.js';
import { messageOf, UserError } from '../../base/errors.js';
import { Database, isCorruption } from '../../base/sqlite.js';
import { refuseNewerFormat } from '../../base/state-file.js';
import type { UndoCaps } from '../../core/model/policy.js';
import { type Manifest, objectsOf, onlyCopiesIn } from './manifest.js';
import { FORMAT, SCHEMA } from './schema.js';
import { Staging } from './staging.js';

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
/** The user's content is never evicted while it is younger than this. */
const RECENT_MS = 7 * DAY_MS;
/** A longer time between two uses counts as this much, so that a clock that jumps expires nothing recent. */
const MAX_PAUSE_MS = 3 * DAY_MS;
export const MB = 2 ** 20;

const UNUSED = 'NOT EXISTS (SELECT 1 FROM uses WHERE uses.hash = objects.hash)';

export interface Snapshot {
  readonly id: string;
  readonly time: number;
  /** Empty where the session had no project. */
  readonly project: string;
  readonly session: string;
  /** If it holds what an undo overwrote: the ids that were undone, with spaces between them. */
  readonly reverses: string | null;
  readonly summary: string;
  readonly files: number;
  readonly state: 'saved' | 'undone';
}

export interface NewSnapshot extends Pick<Snapshot, 'project' | 'session' | 'summary'> {
  readonly manifest: Manifest;
  /** The snapshots that are about to be undone. They are not evicted for this one. */
  readonly reverses?: readonly string[];
  /** It holds the only copy of some of the user's work. */
  readonly users: boolean;
}

export class NoRoom extends Error {}
export class DamagedStore extends UserError {}

const fileCount = ({ files }: Manifest): number =>
  files.filter(({ kind }) => kind === 'file' || kind === 'symlink').length;

export const folderIn = (stateDir: string): string => join(stateDir, 'undo');

export class Store {
  private readonly folder: string;
  private readonly db: Database;

  static exists(stateDir: string): boolean {
    return existsSync(join(folderIn(stateDir), 'index.db'));
  }

  /** Opens the store, making it if need be, for as long as `work` takes. */
  static use<Result>(stateDir: string, work: (store: Store) => Result): Result {
    const store = new Store(stateDir);
    try {
      store.prepare();
      return work(store);
    } catch (error) {
      if (!isCorruption(error)) throw error;
      throw new DamagedStore(
        `The index in ${store.folder} is damaged (${messageOf(error)}). Restore it from a backup, or carry on: the next snapshot sets the folder aside and starts a new one.`,
      );
    } finally {
      store.db.close();
    }
  }

  private constructor(stateDir: string) {
    this.folder = folderIn(stateDir);
    mkdirSync(join(this.folder, 'objects'), { recursive: true, mode: 0o700 });
    const index = join(this.folder, 'index.db');
    if (!existsSync(index)) closeSync(openSync(index, 'a', 0o600));
    this.db = new Database(index);
  }

  private prepare(): void {
    const format = this.db.get<{ user_version: number }>('PRAGMA user_version')?.user_version ?? 0;
    refuseNewerFormat(format, FORMAT, this.folder);
    this.db.exec('PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL');
    if (format === FORMAT) return;
    this.db.exec('PRAGMA auto_vacuum = FULL');
    this.db.transaction(() => this.db.exec(SCHEMA));
  }

  stage(): Staging {
    return new Staging(join(this.folder, 'incoming'));
  }

  pathOf(object: string): string {
    return join(this.folder, 'objects', object);
  }

  /** Returns the new snapshot's id. Throws `NoRoom`, having evicted nothing, if it does not fit under the caps. */
  add({ project, session, summary, manifest, users, reverses }: NewSnapshot, staging: Staging, caps: UndoCaps): string {
    const db = this.db;
    const id = process.getBuiltinModule('node:crypto').randomBytes(4).toString('hex');
    const objects = new Set(objectsOf(manifest));
    const text = JSON.stringify(manifest);
    const files = fileCount(manifest);
    const dropped = db.transaction(() => {
      const now = this.tick();
      const expired = this.dropExpired(caps, now);
      const row = [
        id,
        Date.now(),
        now,
        project,
        session,
        summary,
        reverses?.join(' ') ?? null,
        files,
        Number(users),
        text.length,
        text,
      ];
      db.run("INSERT INTO snapshots VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 'arriving', ?, ?)", ...row);
      for (const hash of objects) {
        db.run('INSERT OR IGNORE INTO objects VALUES (?, ?)', hash, staging.sizes.get(hash) ?? 0);
        db.run('INSERT INTO uses VALUES (?, ?)', id, hash);
      }
      return this.makeRoom(caps, users ? now - RECENT_MS : 0, reverses) || expired;
    });
    if (dropped) this.collect();
    const lasting = onlyCopiesIn(manifest);
    staging.deliver(objects, lasting, join(this.folder, 'objects'));
    this.mark(id, 'saved');
    // SQLite commits by deleting its journal, and does not wait for that to reach the disk.
    if (lasting.length > 0) syncToDisk(this.folder);
    return id;
  }

  mark(id: string, state: Snapshot['state']): void {
    this.db.run('UPDATE snapshots SET state = ? WHERE id = ?', state, id);
  }

  /** Newest first. */
  list(): Snapshot[] {
    const columns = 'id, time, project, session, summary, reverses, files, state';
    return this.db.all(`SELECT ${columns} FROM snapshots WHERE state != 'arriving' ORDER BY rowid DESC`);
  }

  manifestOf(id: string): Manifest | undefined {
    const row = this.db.get<{ manifest: string }>('SELECT manifest FROM snapshots WHERE id = ?', id);
    return row && (JSON.parse(row.manifest) as Manifest);
  }

  /** Leaves out of a snapshot the files that its call turned out not to touch. */
  narrow(id: string, untouched: ReadonlySet<string>): void {
    const whole = this.manifestOf(id);
    if (!whole) return;
    const manifest = { ...whole, files: whole.files.filter(({ path }) => !untouched.has(path)) };
    const files = fileCount(manifest);
    const text = JSON.stringify(manifest);
    const isEmpty = files === 0 && manifest.repositories.length === 0;
    this.db.transaction(() => {
      this.db.run('UPDATE snapshots SET manifest = ?, bytes = ?, files = ? WHERE id = ?', text, text.length, files, id);
      const kept = JSON.stringify(objectsOf(manifest));
      this.db.run('DELETE FROM uses WHERE snapshot = ? AND hash NOT IN (SELECT value FROM json_each(?))', id, kept);
      if (isEmpty) this.db.run('DELETE FROM snapshots WHERE id = ?', id);
      // What might have gone has gone.
      else if (manifest.files.some((file) => file.kind === 'file' && file.users)) {
        this.db.run('UPDATE snapshots SET users = 1 WHERE id = ?', id);
      }
    });
    this.collect();
  }

  drop(id: string): void {
    this.db.run('DELETE FROM snapshots WHERE id = ?', id);
    this.collect();
  }

  expire(caps: UndoCaps): void {
    this.db.transaction(() => this.dropExpired(caps, this.tick()));
    this.collect();
  }

  /** Moves the store's own clock on, and returns its reading. */
  private tick(): number {
    const advance = 'UPDATE clock SET elapsed = elapsed + min(max(coalesce(?1 - time, 0), 0), ?2), time = ?1';
    this.db.run(advance, Date.now(), MAX_PAUSE_MS);
    return this.db.get<{ elapsed: number }>('SELECT elapsed FROM clock')?.elapsed ?? 0;
  }

  private dropExpired({ maxAgeDays }: UndoCaps, now: number): boolean {
    const old = "DELETE FROM snapshots WHERE elapsed < ? OR (state = 'arriving' AND elapsed < ?)";
    return this.db.run(old, now - maxAgeDays * DAY_MS, now - HOUR_MS) > 0;
  }

  /** The agent's own content goes first. The user's goes only when it is old, and only for more of the user's. */
  private makeRoom({ maxTotalMb }: UndoCaps, usersBefore: number, spared: readonly string[] = []): boolean {
    const db = this.db;
    const sum = (query: string, ...values: string[]): number => db.get<{ n: number }>(query, ...values)?.n ?? 0;
    const all = 'SELECT (SELECT total(bytes) FROM objects) + (SELECT total(bytes) FROM snapshots) AS n';
    let excess = sum(all) - maxTotalMb * MB;
    if (excess <= 0) return false;
    excess -= sum(`SELECT total(bytes) AS n FROM objects WHERE ${UNUSED}`);
    const victims = db.all<{ id: string; bytes: number }>(
      "SELECT id, bytes FROM snapshots WHERE state != 'arriving' AND (NOT users OR elapsed < ?) ORDER BY users, rowid",
      usersBefore,
    );
    const onlyIn = `SELECT total(bytes) AS n FROM uses mine JOIN objects USING (hash) WHERE snapshot = ?
      AND NOT EXISTS (SELECT 1 FROM uses WHERE hash = mine.hash AND snapshot != mine.snapshot)`;
    for (const { id, bytes } of victims.filter((victim) => !spared.includes(victim.id))) {
      if (excess <= 0) break;
      excess -= bytes + sum(onlyIn, id);
      db.run('DELETE FROM snapshots WHERE id = ?', id);
    }
    if (excess > 0) throw new NoRoom(`the snapshots are at their cap of ${maxTotalMb} MB (undo.max_total_mb)`);
    return true;
  }

  private collect(): void {
    this.db.transaction(() => {
      const unused = this.db.all<{ hash: string }>(`DELETE FROM objects WHERE ${UNUSED} RETURNING hash`);
      for (const { hash } of unused) rmSync(this.pathOf(hash), { force: true });
    });
  }
}
