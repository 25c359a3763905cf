// A folder that an undo removes may still hold what no checkpoint covers, such as `node_modules` or `__pycache__`.
import { renameSync, rmSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { namesIn, onDisk } from '../../../base/file-names.js';
import { isToolFolder } from '../../../core/model/regenerable.js';
import { coverageOf } from '../coverage.js';
import type { Selection } from '../history.js';
import { movesIn } from '../losses.js';
import { within } from '../roots.js';
import { rowAt } from '../scan.js';
import type { Change } from '../steps.js';
import type { Store } from '../store.js';
import { statsAt, tickOf } from '../version.js';

export class Leftovers {
  /** For each folder that was moved: where from. */
  private readonly origins: ReadonlyMap<string, string>;
  private readonly began: number;

  constructor(
    private readonly store: Store,
    { steps, changes }: Selection,
  ) {
    this.origins = movedFolders(changes);
    this.began = steps[0]?.time ?? Number.POSITIVE_INFINITY;
  }

  /** What came along when the folder was moved goes back. With `mayDelete`, what tools have made in it since goes. */
  clear(folder: string, mayDelete: boolean): void {
    const origin = this.restoredOriginOf(folder);
    for (const name of namesIn(folder)) {
      const path = `${folder}/${name}`;
      const stats = statsAt(path);
      if (!stats || this.isCovered(path)) continue;
      const isNew = stats.birthtimeMs + tickOf(stats.birthtimeMs) >= this.began;
      if (origin && !statsAt(`${origin}/${name}`)) renameSync(onDisk(path), onDisk(`${origin}/${name}`));
      else if (mayDelete && isNew && isToolFolder(name)) rmSync(onDisk(path), { recursive: true });
    }
  }

  /** A virtual environment has a row of its own, and none for what it holds. */
  private isCovered(path: string): boolean {
    const row = rowAt(this.store, path);
    if (!row || coverageOf(row.stamp).kind !== 'none') return row !== undefined;
    return this.store.db.get(`SELECT 1 FROM files WHERE ${within('folder')} LIMIT 1`, path) !== undefined;
  }

  /** The folder may have been moved more than once. */
  private restoredOriginOf(folder: string): string | undefined {
    const tried = new Set([folder]);
    for (let origin = this.originOf(folder); origin && !tried.has(origin); origin = this.originOf(origin)) {
      if (statsAt(origin)?.isDirectory()) return origin;
      if (tried.size > this.origins.size) break;
      tried.add(origin);
    }
    return undefined;
  }

  private originOf(folder: string): string | undefined {
    if (folder === '/') return undefined;
    const known = this.origins.get(folder);
    const above = known ? undefined : this.originOf(dirname(folder));
    return above ? `${above}/${basename(folder)}` : known;
  }
}

/** A folder was moved if it has gone, and a file of its own has turned up under the same name in a new one. */
function movedFolders(changes: readonly Change[]): Map<string, string> {
  const gone = new Set(
    changes.filter(({ before, after }) => before?.startsWith('d') && !after).map(({ path }) => path),
  );
  const made = new Set(
    changes.filter(({ before, after }) => after?.startsWith('d') && !before).map(({ path }) => path),
  );
  const origins = new Map<string, string>();
  for (const [source, target] of movesIn(changes)) {
    let [from, to] = [source.path, target.path];
    while (from !== to && basename(from) === basename(to) && gone.has(dirname(from)) && made.has(dirname(to))) {
      [from, to] = [dirname(from), dirname(to)];
      origins.set(to, from);
    }
  }
  return origins;
}
