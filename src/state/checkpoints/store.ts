// The checkpoint store, under <state>/undo: opening it, its clock, and what to do when it is damaged.
import { accessSync, closeSync, constants, existsSync, mkdirSync, openSync, renameSync, statfsSync } from 'node:fs';
import { join } from 'node:path';
import { asideName, syncToDisk } from '../../base/atomic-write.js';
import type { Environment } from '../../base/environment.js';
import { attempt, codeOf, messageOf, reasonOf, UserError } from '../../base/errors.js';
import { inodeAt } from '../../base/file-identity.js';
import { Database, isCorruption, openForReading } from '../../base/sqlite.js';
import { refuseNewerFormat } from '../../base/state-file.js';
import { DAY_MS } from '../../base/units.js';
import type { Facts } from '../../core/model/facts.js';
import type { Policy, UndoCaps } from '../../core/model/policy.js';
import { Ledger } from '../authorship/ledger.js';
import { Contents } from './contents.js';
import { FORMAT, upgrade } from './schema.js';
import type { Watcher } from './watcher.js';

/** A longer time between two uses counts as this much, so that a clock that jumps expires nothing recent. */
const MAX_PAUSE_MS = 3 * DAY_MS;

export interface StoreOptions {
  readonly stateDir: string;
  readonly env: Environment;
  readonly caps: UndoCaps;
  /** Only the daemon and the library have one. With it, the database also stays open between calls. */
  readonly watcher?: Watcher;
  /** For a disk that cannot be written. */
  readonly onlyReads?: boolean;
  /** When to stop looking, by `performance.now()`. */
  readonly deadline?: number;
}

export const storeOptionsOf = (
  { facts, policy }: { readonly facts: Pick<Facts, 'stateDir' | 'env'>; readonly policy: Pick<Policy, 'undo'> },
  more?: Pick<StoreOptions, 'watcher' | 'deadline'>,
): StoreOptions => ({ stateDir: facts.stateDir, env: facts.env, caps: policy.undo, ...more });

class DamagedStore extends UserError {}

const folderIn = (stateDir: string): string => join(stateDir, 'undo');
const storePathIn = (stateDir: string): string => join(folderIn(stateDir), 'index.db');
export const hasStore = (stateDir: string): boolean => existsSync(storePathIn(stateDir));

export class Store {
  readonly folder: string;
  readonly contents: Contents;
  readonly ledger: Ledger;
  /** The store's own clock, as of the current transaction. */
  elapsed = 0;

  constructor(
    readonly db: Database,
    readonly options: StoreOptions,
  ) {
    this.folder = folderIn(options.stateDir);
    this.contents = new Contents(this);
    this.ledger = new Ledger(options.stateDir);
  }

  get timeLeft(): number {
    return (this.options.deadline ?? Number.POSITIVE_INFINITY) - performance.now();
  }

  /** A kill leaves all of the work or none of it. */
  transaction<Result>(work: () => Result): Result {
    const result = this.db.transaction(() => {
      const advance = 'UPDATE clock SET elapsed = elapsed + min(max(coalesce(?1 - time, 0), 0), ?2), time = ?1';
      this.elapsed =
        this.db.get<{ elapsed: number }>(`${advance} RETURNING elapsed`, Date.now(), MAX_PAUSE_MS)?.elapsed ?? 0;
      return work();
    });
    this.contents.removeDropped();
    return result;
  }

  /** Waits until what was committed would outlast a power cut. */
  flush(): void {
    this.contents.flush();
    const log = `${this.db.file}-wal`;
    if (existsSync(log)) syncToDisk(log);
  }
}

let resident: { readonly db: Database; readonly path: string; readonly inode?: number } | undefined;

/** Opens the store, making it if need be, for as long as `work` takes. */
export function useStore<Result>(options: StoreOptions, work: (store: Store) => Result): Result {
  const path = storePathIn(options.stateDir);
  let db: Database | undefined;
  try {
    if (resident && (resident.path !== path || resident.inode !== inodeAt(path))) closeStore();
    db = resident?.db ?? open(path, options);
    if (options.watcher) resident ??= { db, path, inode: inodeAt(path) };
    return work(new Store(db, options));
  } catch (error) {
    if (!isCorruption(error)) throw error;
    closeStore();
    throw new DamagedStore(
      `${path} is damaged (${messageOf(error)}). Restore it from a backup, or carry on: the next checkpoint sets the folder aside and starts a new one.`,
    );
  } finally {
    if (db !== resident?.db) db?.close();
  }
}

export function closeStore(): void {
  resident?.db.close();
  resident = undefined;
}

/** Like `useStore`, but a damaged store is set aside so that saving can go on. `tell` hears of that. */
export function useSoundStore<Result>(
  options: StoreOptions,
  tell: (notice: string) => void,
  work: (store: Store) => Result,
): Result {
  const folder = folderIn(options.stateDir);
  const opened = inodeAt(folder);
  try {
    return useStore(options, work);
  } catch (error) {
    if (!(error instanceof DamagedStore)) throw error;
    // A parallel call may have replaced it already.
    if (inodeAt(folder) === opened) {
      const aside = asideName(folder);
      renameSync(folder, aside);
      tell(
        `Curfew's checkpoints were damaged, so earlier calls cannot be undone. What is left of them is in ${aside}.`,
      );
    }
    return useStore(options, work);
  }
}

/** Completes "because …". SQLite's own words do not name a full or read-only disk. */
export function failureOf(error: unknown, { stateDir }: StoreOptions): string {
  if (/disk is full/.test(messageOf(error)) || attempt(() => statfsSync(stateDir).bavail) === 0)
    return 'the disk is full';
  try {
    accessSync(stateDir, constants.W_OK);
    return reasonOf(error);
  } catch (refusal) {
    return reasonOf(codeOf(refusal) === 'EROFS' ? refusal : error);
  }
}

function open(path: string, { onlyReads }: StoreOptions): Database {
  if (!existsSync(path)) {
    mkdirSync(join(path, '../objects'), { recursive: true, mode: 0o700 });
    closeSync(openSync(path, 'a', 0o600));
  }
  const db = onlyReads ? openForReading(path) : new Database(path);
  try {
    refuseNewerFormat(db.format, FORMAT, path);
    if (onlyReads) return db;
    db.exec('PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 8388608');
    if (db.format !== FORMAT) {
      db.exec('PRAGMA auto_vacuum = FULL');
      db.transaction(() => db.format === FORMAT || upgrade(db, db.format));
    }
    // This does not wait for a lock. If another process is in the way, that one or a later one makes the switch.
    attempt(() => db.exec('PRAGMA journal_mode = WAL'));
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}
