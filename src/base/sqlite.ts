// The only file that knows which SQLite binding is in use.

import { realpathSync, statSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import type { DatabaseSyncInstance } from '@photostructure/sqlite';
import { attempt } from './errors.js';
import { loadNative, packageRoot } from './native-packages.js';

export type SqlValue = string | number | Uint8Array | null;

const PACKAGE = '@photostructure/sqlite';
const ADDON = `prebuilds/${process.platform}-${process.arch}/@photostructure+sqlite.glibc.node`;

/** Well short of the 1,000 pages at which SQLite folds the write-ahead log in during a commit, while a hook waits. */
const COMMITS_TO_FOLD = 40;
const IDLE_MS = 30;

/** What Curfew uses of the binding. */
interface Connection extends Pick<DatabaseSyncInstance, 'isOpen' | 'isTransaction' | 'exec' | 'location' | 'close'> {
  prepare(sql: string): Statement;
}

interface Statement {
  run(...values: SqlValue[]): { readonly changes: number | bigint };
  all(...values: SqlValue[]): unknown[];
}

type Binding = new (path: string, options: { timeout: number; readOnly: boolean }) => Connection;

let binding: Binding | undefined;
let bindingAt = (root: string): Binding => loadNative<{ DatabaseSync: Binding }>(root, ADDON).DatabaseSync;

/** Call it before the first connection. `load` gets the place of the binding's package. */
export function useBinding(load: (root: string) => Binding): void {
  bindingAt = load;
}

/** A connection that prepares each statement once. */
export class Database {
  private readonly connection: Connection;
  private readonly statements = new Map<string, Statement>();
  private readonly waitMs: number;
  private wrote = false;
  private commits = 0;
  private idle: NodeJS.Timeout | undefined;

  /** `waitMs` is how long a statement waits for another process's lock. */
  constructor(path: string, { waitMs = 5000, readOnly = false } = {}) {
    this.waitMs = waitMs;
    binding ??= bindingAt(packageRoot(PACKAGE));
    this.connection = new binding(path, { timeout: waitMs, readOnly });
  }

  exec(sql: string): void {
    this.connection.exec(sql);
  }

  /** Returns the number of rows changed. */
  run(sql: string, ...values: SqlValue[]): number {
    this.wrote = true;
    return Number(this.prepared(sql).run(...values).changes);
  }

  get<Row>(sql: string, ...values: SqlValue[]): Row | undefined {
    return this.all<Row>(sql, ...values)[0];
  }

  all<Row>(sql: string, ...values: SqlValue[]): Row[] {
    return this.prepared(sql).all(...values) as Row[];
  }

  /** Takes the write lock at the start, so that what `work` reads still holds when it writes. */
  transaction<Result>(work: () => Result): Result {
    this.prepared('BEGIN IMMEDIATE').run();
    try {
      const result = work();
      this.prepared('COMMIT').run();
      if (++this.commits >= COMMITS_TO_FOLD) this.foldInWhenIdle();
      return result;
    } catch (error) {
      if (this.connection.isTransaction) this.exec('ROLLBACK');
      throw error;
    }
  }

  /** With symlinks followed, as SQLite names its side files. */
  get file(): string {
    return this.connection.location() ?? '';
  }

  /** The version of its tables. It is 0 for an empty file or another program's database. */
  get format(): number {
    return this.get<{ user_version: number }>('PRAGMA user_version')?.user_version ?? 0;
  }

  /** Makes the database whole in its one file, unless others are using it. Then the next writer does. */
  foldIn(): void {
    if (!this.wrote) return;
    attempt(() => this.exec('PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE)'));
    attempt(() => this.exec(`PRAGMA busy_timeout = ${this.waitMs}`));
  }

  /**
   * The binding lets go of the file only once its statements are garbage, which may be never. So what SQLite would
   * do on closing is done here: locks are given up, and the write-ahead log is folded in.
   */
  close(): void {
    clearTimeout(this.idle);
    if (!this.connection.isOpen) return;
    if (this.connection.isTransaction) attempt(() => this.exec('ROLLBACK'));
    this.foldIn();
    this.statements.clear();
    this.connection.close();
  }

  private foldInWhenIdle(): void {
    clearTimeout(this.idle);
    this.idle = setTimeout(() => {
      this.commits = 0;
      attempt(() => this.exec('PRAGMA wal_checkpoint(PASSIVE)'));
    }, IDLE_MS).unref();
  }

  private prepared(sql: string): Statement {
    const statement = this.statements.get(sql) ?? this.connection.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }
}

/**
 * Even a reader makes files beside a database in WAL mode. On a full or read-only disk it cannot, but then neither can a
 * writer, so a database that is whole in its one file is read as it stands.
 */
export function openForReading(path: string): Database {
  const db = new Database(path, { readOnly: true });
  try {
    db.get('PRAGMA user_version');
    return db;
  } catch (error) {
    db.close();
    const isWhole = !statSync(`${realpathSync(path)}-wal`, { throwIfNoEntry: false })?.size;
    if (!isWhole || !/unable to open|readonly|disk I\/O|disk is full/.test(String(error))) throw error;
    return new Database(`${pathToFileURL(path)}?immutable=1`, { readOnly: true });
  }
}

/** Whether SQLite found the file damaged, or not a database at all. */
export const isCorruption = (error: unknown): boolean =>
  error instanceof Error &&
  /database disk image is malformed|file is not a database|malformed database schema/.test(error.message);
