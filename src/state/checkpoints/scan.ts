// Compares the disk with the latest checkpoint, saves what is new, and tells the recorder of each difference.

import { lstatSync, readlinkSync, realpathSync, type Stats } from 'node:fs';
import { basename, dirname } from 'node:path';
import { attempt, codeOf } from '../../base/errors.js';
import { namesIn, onDisk, pathOf } from '../../base/file-names.js';
import { foldersAbove, isBelow } from '../../base/paths.js';
import { MB } from '../../base/units.js';
import { diskFiles } from '../facts/files.js';
import { isRegenerableFolder } from '../facts/regenerable.js';
import {
  type Coverage,
  coverageBelow,
  coverageOf,
  coverageWith,
  coversFile,
  folderStamp,
  isOtherFolder,
  isOutput,
  WORK,
} from './coverage.js';
import { isLog, type Recorder } from './recorder.js';
import { committedAt, RepositoryScan } from './repositories.js';
import { within } from './roots.js';
import type { NamedPath } from './steps.js';
import type { Store } from './store.js';
import { fileOf, stampOf, statsAt, textOf, unreadContent, type Version } from './version.js';
import type { ProjectWatch } from './watcher.js';

/** A server's log grows all the time, and each look would save all of it again. */
const MAX_LOG_BYTES = MB;
/** Saving may go on this long past the deadline, or a project that takes all the time to list would never be saved. */
const SAVING_MS = 2000;
/** A folder of this many new files is a data set sooner than somebody's work. */
const CROWD = 500;
/** More staged files than this are an import or a slip, and going through them would slow every call. */
const MAX_STAGED = 500;

/** A path as it was last seen. For a folder, `stamp` holds its coverage and inode. */
export interface Row {
  readonly name: string;
  readonly version: string;
  readonly stamp: string;
  /** The id of its content, if the store rather than git has that. */
  readonly stored: string | null;
  readonly unsaved: number;
}

/** What a path takes from the folder that it is in. */
interface Parent {
  readonly coverage: Coverage;
  /** Set if the folder is new here: what it holds came with it, however old. */
  readonly arrived?: number;
  readonly size?: number;
}

interface Pending {
  readonly path: string;
  readonly row: Row | undefined;
  readonly stats: Stats;
  readonly parent: Parent;
  readonly always: boolean;
}

export class TooMuch extends Error {}

const COLUMNS = 'name, version, stamp, stored, unsaved';
const isFolder = (row: Row | undefined): boolean => row?.version.startsWith('d') ?? false;

const isRealFolder = (path: string): boolean =>
  attempt(
    () => lstatSync(onDisk(path)).isDirectory() && pathOf(realpathSync.native(onDisk(path), 'buffer')) === path,
  ) ?? false;

export const rowAt = ({ db }: Store, path: string): Row | undefined =>
  db.get(`SELECT ${COLUMNS} FROM files WHERE folder = ? AND name = ?`, dirname(path), basename(path));

/** Each method throws `TooMuch` past a limit, and adds to `left` past the deadline. What was seen until then is kept. */
export class Scan {
  readonly repositories: RepositoryScan;
  /** Told of the folders of the project that is being looked at. */
  watch: ProjectWatch | undefined;
  entriesLeft = Number.POSITIVE_INFINITY;
  bytesLeft = Number.POSITIVE_INFINITY;
  /** The folders and files that there was no time for. */
  readonly left: string[] = [];
  private readonly pending = new Map<string, Pending>();
  /** When each folder that is new in this look came. A named one is visited twice. */
  private readonly arrivals = new Map<string, number>();
  private readonly stateDir: string;

  constructor(
    private readonly store: Store,
    private readonly recorder: Recorder,
  ) {
    this.repositories = new RepositoryScan(store, recorder);
    this.stateDir = diskFiles().realPath(store.options.stateDir);
  }

  whole(root: string): void {
    this.visit(root, rowAt(this.store, root), { coverage: WORK }, true);
  }

  /** `paths` are sorted, so a folder is looked through before any path in it comes up. */
  some(paths: readonly string[]): void {
    const done = new Set<string>();
    for (const path of paths) {
      if (foldersAbove(path).some((folder) => done.has(folder))) continue;
      done.add(path);
      const folder = rowAt(this.store, dirname(path));
      if (!folder || !isFolder(folder)) continue;
      if (basename(path) === '.git') this.findRepository(dirname(path));
      this.visit(path, rowAt(this.store, path), { coverage: coverageOf(folder.stamp) }, false);
    }
  }

  /** `root` is the project that it is in, if any. */
  named({ path, always = false }: NamedPath, root: string | undefined): void {
    const row = rowAt(this.store, path);
    const folder = dirname(path);
    // A link or a file may have been put in a folder's place.
    if (!isRealFolder(folder)) this.remove(path, row, { coverage: WORK });
    else {
      const coverage = root && isBelow(path, root) ? this.reach(folder, root) : WORK;
      this.visit(path, row, { coverage, arrived: this.arrivals.get(folder) }, always);
    }
  }

  /** A file that was staged is somebody's work, even among dependencies. Those that are committed are covered anyway. */
  staged(root: string): void {
    const paths = this.store.db.all<{ path: string }>(
      `SELECT root || '/' || name AS path FROM repositories JOIN git ON git.path = gitDir AND kind = 'staged'
       WHERE ${within('root')} LIMIT ${MAX_STAGED + 1}`,
      root,
    );
    if (paths.length > MAX_STAGED) return;
    this.entriesLeft = this.bytesLeft = Number.POSITIVE_INFINITY;
    const isUncovered = (path: string): boolean =>
      !this.pending.has(path) && !rowAt(this.store, path) && attempt(() => statsAt(path))?.isFile() === true;
    for (const { path } of paths) if (isUncovered(path)) this.named({ path, always: true }, root);
  }

  findRepository(folder: string, arrived = 0): void {
    const changed = attempt(() => statsAt(`${folder}/.git`)?.ctimeMs);
    if (changed !== undefined) this.repositories.lookAt(folder, Math.max(changed, arrived));
  }

  /** Saves the files that have changed: first those that a call names, then the likeliest work, the smallest first. */
  save(): void {
    const rank = ({ path, always, parent }: Pending): number => {
      if (always || this.repositories.listsAsWork(path)) return always ? 0 : 1;
      return isOutput(parent.coverage) || isLog(path) || (parent.size ?? 0) > CROWD ? 3 : 2;
    };
    const queue = [...this.pending.values()].map((file) => ({ file, rank: rank(file) }));
    this.pending.clear();
    for (const { file } of queue.sort((a, b) => a.rank - b.rank || a.file.stats.size - b.file.stats.size)) {
      if (this.store.timeLeft < -SAVING_MS) this.left.push(file.path);
      else this.saveFile(file);
    }
  }

  private visit(path: string, row: Row | undefined, parent: Parent, always: boolean): void {
    if (--this.entriesLeft < 0) throw new TooMuch();
    let stats: Stats | undefined;
    try {
      stats = statsAt(path);
    } catch (error) {
      // What cannot be looked at is not thereby gone.
      if (codeOf(error) !== 'ENOTDIR') return;
    }
    if (stats?.isDirectory()) this.visitFolder(path, row, stats, parent, always);
    else if (stats?.isFile() || stats?.isSymbolicLink()) this.visitFile({ path, row, stats, parent, always });
    else this.remove(path, row, parent);
  }

  private visitFolder(path: string, row: Row | undefined, stats: Stats, parent: Parent, always: boolean): void {
    if (path === this.stateDir) return;
    if (this.store.timeLeft < 0) {
      this.left.push(path);
      return;
    }
    const known = row && isFolder(row) ? coverageOf(row.stamp) : undefined;
    let coverage = always ? WORK : known?.kind === 'work' ? known : this.coverageAt(path, parent.coverage, known);
    if (coverage.kind === 'none' && !known) {
      this.remove(path, row, parent);
      return;
    }

    this.watch?.add(path, stats.dev);
    const names = attempt(() => namesIn(path));
    const marked = names && !always ? coverageWith(names, coverage) : coverage;
    if (marked !== coverage && !this.repositories.tracksAnythingIn(path)) coverage = marked;
    this.recordFolder(path, row, stats, parent, coverage);
    if (!names) return;

    if (!known || (row && isOtherFolder(row.stamp, stats.ino)))
      this.arrivals.set(path, Math.max(stats.ctimeMs, parent.arrived ?? 0));
    const arrived = this.arrivals.get(path) ?? parent.arrived;
    if (coverage.kind === 'work' && names.includes('.git')) this.findRepository(path, arrived);
    const here: Parent = { coverage, arrived, size: names.length };
    const rows = new Map(this.rowsIn(path).map((child) => [child.name, child]));
    for (const name of names) {
      const child = rows.get(name);
      rows.delete(name);
      if (child || coverage.kind !== 'none') this.visit(`${path}/${name}`, child, here, false);
    }
    for (const [name, child] of rows) this.remove(`${path}/${name}`, child, here);
  }

  private coverageAt(path: string, parent: Coverage, known?: Coverage): Coverage {
    const { repositories } = this;
    const git = () => ({ has: () => false, ignores: (folder: string) => repositories.ignores(folder) });
    const coverage = known ?? coverageBelow(basename(path), parent, () => isRegenerableFolder(path, diskFiles(), git));
    return isOutput(coverage) && repositories.tracksAnythingIn(path) ? WORK : coverage;
  }

  /** Gives rows to the folders from the root down, so that later looks find their way to a path that a call named. */
  private reach(folder: string, root: string): Coverage {
    const row = rowAt(this.store, folder);
    if (row && isFolder(row)) return coverageOf(row.stamp);
    const parent = { coverage: folder === root ? WORK : this.reach(dirname(folder), root) };
    const coverage = folder === root ? WORK : this.coverageAt(folder, parent.coverage);
    const stats = lstatSync(onDisk(folder));
    this.watch?.add(folder, stats.dev);
    this.recordFolder(folder, row, stats, parent, coverage);
    return coverage;
  }

  private recordFolder(path: string, row: Row | undefined, stats: Stats, parent: Parent, coverage: Coverage): void {
    const version = textOf({ kind: 'directory', mode: stats.mode & 0o7777 });
    const stamp = folderStamp(coverage, stats.ino);
    if (row?.version === version && row.stamp === stamp) return;
    const state = { version, stamp, stored: null, unsaved: 0 };
    if (coverage.kind === 'none' && !row) this.put(path, state);
    else this.record(path, row, state, stats.ctimeMs, { ...parent, coverage });
  }

  private visitFile(file: Pending): void {
    const { path, row, stats, parent, always } = file;
    if (!row && !always && !coversFile(basename(path), parent.coverage) && !committedAt(this.store, path)) return;
    this.bytesLeft -= stats.size;
    if (this.bytesLeft < 0) throw new TooMuch();
    const stamp = stampOf(stats, Date.now());
    if (stamp !== '' && stamp === row?.stamp && !(always && row.unsaved)) return;
    if (isFolder(row)) this.removeChildren(path, parent);
    const saved = (version: Version): void =>
      this.record(path, row, { version: textOf(version), stamp, stored: null, unsaved: 0 }, stats.ctimeMs, parent);
    if (stats.isSymbolicLink()) {
      const to = attempt(() => pathOf(readlinkSync(onDisk(path), 'buffer')));
      if (to !== undefined) saved({ kind: 'symlink', to });
      return;
    }
    const committed = this.repositories.vouchesFor(path, stats.ctimeMs) ? committedAt(this.store, path) : undefined;
    // With converted line endings or a filter, git's bytes are not the file's.
    if (committed?.size === stats.size)
      saved({ kind: 'file', mode: stats.mode & 0o7777, size: stats.size, content: committed.blob });
    else this.pending.set(path, { ...file, always: always || (this.pending.get(path)?.always ?? false) });
  }

  private saveFile({ path, row, stats, parent, always }: Pending): void {
    const { contents } = this.store;
    const old = fileOf(row?.version);
    const committed = committedAt(this.store, path)?.blob;
    const isGrowing = !always && row !== undefined && isLog(path) && stats.size > MAX_LOG_BYTES;
    // One of the same size may only have been touched.
    const isWorthReading = !isGrowing && (stats.size <= contents.budget || (old?.size === stats.size && !row?.unsaved));
    const stamp = stampOf(stats, Date.now());
    const captured = isWorthReading ? readable(() => contents.capture(path, stats.size, committed)) : undefined;
    const { id = unreadContent(stats), size = stats.size, isStored = false } = captured ?? {};
    const version = textOf({ kind: 'file', mode: stats.mode & 0o7777, size, content: id });
    const state = { version, stamp, stored: isStored ? id : null, unsaved: Number(!isStored && id !== committed) };
    if (old?.content === unreadContent(stats) && old.mode === (stats.mode & 0o7777)) this.put(path, state);
    else this.record(path, row, state, stats.ctimeMs, parent);
  }

  private remove(path: string, row: Row | undefined, parent: Parent, time?: number): void {
    if (!row) return;
    // Taking a name out of a folder sets the folder's time.
    const when = time ?? attempt(() => lstatSync(onDisk(dirname(path))).ctimeMs) ?? Date.now();
    const own = isFolder(row) ? { coverage: coverageOf(row.stamp) } : parent;
    if (isFolder(row)) this.removeChildren(path, own, when);
    this.store.db.run('DELETE FROM files WHERE folder = ? AND name = ?', dirname(path), row.name);
    if (!isFolder(row) || own.coverage.kind !== 'none') this.tell(path, row.version, null, when, own);
  }

  private removeChildren(path: string, parent: Parent, time = Date.now()): void {
    this.watch?.forget(path);
    for (const child of this.rowsIn(path)) this.remove(`${path}/${child.name}`, child, parent, time);
  }

  private rowsIn(folder: string): Row[] {
    return this.store.db.all(`SELECT ${COLUMNS} FROM files WHERE folder = ?`, folder);
  }

  private record(path: string, row: Row | undefined, state: Omit<Row, 'name'>, changed: number, parent: Parent): void {
    this.put(path, state);
    if (state.version !== row?.version)
      this.tell(path, row?.version ?? null, state.version, Math.max(changed, parent.arrived ?? 0), parent);
  }

  private put(path: string, { version, stamp, stored, unsaved }: Omit<Row, 'name'>): void {
    this.store.db.run(
      'REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?)',
      dirname(path),
      basename(path),
      version,
      stamp,
      stored,
      unsaved,
    );
  }

  private tell(path: string, before: string | null, after: string | null, time: number, { coverage }: Parent): void {
    const old = fileOf(before);
    const wasCommitted = old && this.repositories.wasCommitted(path, old);
    const change = {
      kind: 'file',
      path,
      name: '',
      before,
      after,
      time,
      place: path,
      inOutput: isOutput(coverage),
      wasCommitted,
    } as const;
    this.recorder.add(change, after?.startsWith('d') || coversFile(basename(path), coverage));
  }
}

/** Undefined for a file that has gone, may not be read, or does not fit on the disk. */
function readable<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (codeOf(error)?.startsWith('ERR_SQLITE')) throw error;
    return undefined;
  }
}
