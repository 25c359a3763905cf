// The only file that knows which SQLite binding is in use.

import { existsSync, realpathSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { DatabaseSync, DatabaseSyncInstance, StatementSyncInstance } from '@photostructure/sqlite';

export type SqlValue = string | number | Uint8Array | null;

const PACKAGE = '@photostructure/sqlite';

type Binding = { readonly DatabaseSync: typeof DatabaseSync };
let binding: Binding | undefined;

/** The package's wrapper, like `require.resolve`, takes milliseconds to find a file that loads in 0.4. */
function loadBinding(): Binding {
  const load = createRequire(import.meta.url);
  const root = load.resolve
    .paths(PACKAGE)
    ?.map((folder) => join(folder, PACKAGE))
    .find(existsSync);
  try {
    const addon = { exports: {} };
    process.dlopen(addon, `${root}/prebuilds/${process.platform}-${process.arch}/@photostructure+sqlite.glibc.node`);
    return addon.exports as Binding;
  } catch {
    // Not the usual system or layout: musl, or a package manager without node_modules.
    return load(PACKAGE);
  }
}

/** A connection that prepares each statement once. */
export class Database {
  private readonly connection: DatabaseSyncInstance;
  private readonly statements = new Map<string, StatementSyncInstance>();
  private wrote = false;

  /** `waitMs` is how long a statement waits for another process's lock. */
  constructor(path: string, { waitMs = 5000, readOnly = false } = {}) {
    binding ??= loadBinding();
    this.connection = new binding.DatabaseSync(path, { timeout: waitMs, readOnly });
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

  /**
   * The binding lets go of the file only once its statements are garbage, which may be never. So what SQLite would
   * do on closing is done here: locks are given up, and the write-ahead log is folded in unless others are using it.
   */
  close(): void {
    if (!this.connection.isOpen) return;
    try {
      if (this.connection.isTransaction) this.exec('ROLLBACK');
      if (this.wrote) this.exec('PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE)');
    } catch {
      // What was committed is safe where it is, and the next writer folds it in.
    }
    this.statements.clear();
    this.connection.close();
  }

  private prepared(sql: string): StatementSyncInstance {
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
