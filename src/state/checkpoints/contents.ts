// The saved bytes, each once under its id, and which of them go when the store is full.
import { randomUUID } from 'node:crypto';
import { chmodSync, constants, copyFileSync, existsSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { syncToDisk } from '../../base/atomic-write.js';
import { onDisk } from '../../base/file-names.js';
import { assertSafeToOpen } from '../../base/locked-files.js';
import type { Database } from '../../base/sqlite.js';
import { DAY_MS, MB } from '../../base/units.js';
import type { UndoCaps } from '../../core/model/policy.js';
import { forgetRoot } from './roots.js';
import { idOfBytes, idOfFile, RAW } from './version.js';

/** The less a content is worth, the sooner it goes. */
export const WORTH = { intermediate: 0, milestone: 1, original: 2 };

/** A larger content is a file of its own, which some file systems can clone. */
const MAX_INLINE_BYTES = 256 * 1024;
/** What a row takes besides its content. */
const ROW_BYTES = 200;
/** The user's originals never go while they are younger than this. */
const RECENT_MS = 7 * DAY_MS;
/** A folder that was looked at this lately may be in use. */
const IN_USE_MS = 3_600_000;

/** The latest checkpoint still needs it. */
const IS_CURRENT = 'EXISTS (SELECT 1 FROM files WHERE stored = contents.id)';

/** What the contents need of the store that they are part of. */
interface Owner {
  readonly db: Database;
  readonly folder: string;
  readonly elapsed: number;
  readonly options: { readonly caps: UndoCaps };
}

export interface Captured {
  readonly id: string;
  readonly size: number;
  readonly isStored: boolean;
}

export class Contents {
  /** What this use of the store has added. */
  addedBytes = 0;
  private readonly addedFiles: string[] = [];
  private dropped: string[] = [];
  /** Nothing more can go, so it is no use looking again. */
  private isExhausted = false;

  constructor(private readonly store: Owner) {}

  get usedBytes(): number {
    const sum = 'SELECT bytes + (SELECT total(bytes) FROM mirrors) AS bytes FROM usage';
    return this.store.db.get<{ bytes: number }>(sum)?.bytes ?? 0;
  }

  /** What one checkpoint may still add. */
  get budget(): number {
    const { maxCallMb, maxTotalMb } = this.store.options.caps;
    return Math.min(maxCallMb, maxTotalMb) * MB - this.addedBytes;
  }

  pathOf(id: string): string {
    return join(this.store.folder, 'objects', id.replace(RAW, ''));
  }

  has(id: string): boolean {
    const query = 'SELECT EXISTS (SELECT 1 FROM data WHERE id = ?1) AS inline FROM contents WHERE id = ?1';
    const row = this.store.db.get<{ inline: number }>(query, id);
    return row !== undefined && (row.inline === 1 || existsSync(this.pathOf(id)));
  }

  /** Undefined if it is not here, or is a file at `pathOf`. */
  inline(id: string): Buffer | undefined {
    const bytes = this.store.db.get<{ bytes: Uint8Array }>('SELECT bytes FROM data WHERE id = ?', id)?.bytes;
    return bytes && Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  /** Saves a file unless git has it as `committed`, or there is no room. */
  capture(path: string, size: number, committed?: string): Captured {
    const source = onDisk(assertSafeToOpen(path));
    return size > MAX_INLINE_BYTES ? this.captureLarge(source, size, committed) : this.captureSmall(source, committed);
  }

  keep(id: string, worth: number): void {
    this.store.db.run(
      'UPDATE contents SET worth = max(worth, ?), used = ? WHERE id = ?',
      worth,
      this.store.elapsed,
      id,
    );
  }

  /** Returns whether `bytes` more now fit under the cap. Nothing goes unless that makes enough room. */
  makeRoom(bytes: number): boolean {
    const { db, elapsed, options } = this.store;
    const excess = (): number => this.usedBytes + bytes - options.caps.maxTotalMb * MB;
    if (excess() <= 0) return true;
    if (this.isExhausted) return false;
    if (this.dropAtLeast(excess())) return true;
    const idle = db.all<{ path: string }>('SELECT path FROM roots WHERE used < ? ORDER BY used', elapsed - IN_USE_MS);
    for (const { path } of idle) {
      forgetRoot(db, path);
      if (this.dropAtLeast(excess())) return true;
    }
    this.isExhausted = true;
    return false;
  }

  /** Drops what the latest checkpoint does not need, if it is old enough or worth less than `worth`. */
  expire(before: number, worth = WORTH.intermediate): void {
    const old = `SELECT id FROM contents WHERE (used < ? OR worth < ?) AND NOT ${IS_CURRENT}`;
    for (const { id } of this.store.db.all<{ id: string }>(old, before, worth)) this.drop(id);
  }

  /** Files go only after their rows have, so that no row names a file that is missing. */
  removeDropped(): void {
    const dropped = this.dropped.filter((id) => existsSync(this.pathOf(id)));
    this.dropped = [];
    if (dropped.length === 0) return;
    this.store.db.transaction(() => {
      for (const id of dropped) if (!this.has(id)) rmSync(this.pathOf(id), { force: true });
    });
  }

  flush(): void {
    const files = this.addedFiles.splice(0).filter(existsSync);
    for (const file of files) syncToDisk(file);
    if (files.length > 0) syncToDisk(join(this.store.folder, 'objects'));
  }

  private captureSmall(source: string | Buffer, committed: string | undefined): Captured {
    // It may have become a FIFO or a link since it was looked at.
    const flags = constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW;
    const bytes = readFileSync(source, { flag: flags as unknown as string });
    const size = bytes.length;
    if (committed && idOfBytes(bytes, committed) === committed) return { id: committed, size, isStored: false };
    const id = idOfBytes(bytes);
    const insert = (): void => void this.store.db.run('INSERT INTO data VALUES (?, ?)', id, bytes);
    return { id, size, isStored: this.add(id, size, insert) };
  }

  /** The copy is what gets hashed, so that its name is true even if the file is changing. */
  private captureLarge(source: string | Buffer, size: number, committed: string | undefined): Captured {
    if (committed && idOfFile(source, committed) === committed) return { id: committed, size, isStored: false };
    const draft = this.pathOf(`${randomUUID()}.new`);
    try {
      copyFileSync(source, draft, constants.COPYFILE_FICLONE);
      chmodSync(draft, 0o600);
      const id = idOfFile(draft);
      const copied = statSync(draft).size;
      const deliver = (): void => {
        renameSync(draft, this.pathOf(id));
        this.addedFiles.push(this.pathOf(id));
      };
      return { id, size: copied, isStored: this.add(id, copied, deliver) };
    } finally {
      rmSync(draft, { force: true });
    }
  }

  private add(id: string, size: number, write: () => void): boolean {
    if (this.has(id)) return true;
    if (size > this.budget || !this.makeRoom(size + ROW_BYTES)) return false;
    const { db, elapsed } = this.store;
    db.run('INSERT OR IGNORE INTO contents VALUES (?, ?, ?, ?)', id, size + ROW_BYTES, WORTH.intermediate, elapsed);
    write();
    this.addedBytes += size;
    return true;
  }

  private dropAtLeast(bytes: number): boolean {
    const { db, elapsed, options } = this.store;
    const spare = db.all<{ id: string; bytes: number; worth: number }>(
      `SELECT id, bytes, worth FROM contents WHERE (worth < ? OR used < ?) AND NOT ${IS_CURRENT} ORDER BY worth, used`,
      WORTH.original,
      elapsed - RECENT_MS,
    );
    if (spare.reduce((sum, content) => sum + content.bytes, 0) < bytes) return false;
    // A little more than is needed, or each of a thousand small files would look through them all.
    const headroom = (options.caps.maxTotalMb * MB) / 100;
    let freed = 0;
    for (const content of spare) {
      if (freed >= bytes + (content.worth < WORTH.original ? headroom : 0)) break;
      this.drop(content.id);
      freed += content.bytes;
    }
    return true;
  }

  private drop(id: string): void {
    this.store.db.run('DELETE FROM contents WHERE id = ?', id);
    this.dropped.push(id);
  }
}
