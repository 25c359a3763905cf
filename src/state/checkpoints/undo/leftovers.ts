// A folder that an undo removes may still hold what no checkpoint covers, such as `node_modules` or `__pycache__`.

import { renameSync, rmSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { attempt } from '../../../base/errors.js';
import { namesIn, onDisk } from '../../../base/file-names.js';
import { isToolFolder } from '../../../core/model/regenerable.js';
import { coverageOf } from '../coverage.js';
import type { Selection } from '../history.js';
import { movesIn } from '../losses.js';
import { within } from '../roots.js';
import { type Row, rowAt } from '../scan.js';
import type { Change } from '../steps.js';
import type { Store } from '../store.js';
import { statsAt, tickOf, type Version } from '../version.js';
import type { GitEdit, Skipped } from './plan-git.js';

interface Planned {
  /** Folders come before what they hold. */
  readonly files: readonly { readonly path: string; readonly present?: Row; readonly wanted?: Version }[];
  readonly git: readonly GitEdit[];
  readonly skipped: readonly Skipped[];
}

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
    const origin = this.restoredOriginOf(folder, (path) => statsAt(path)?.isDirectory() === true);
    for (const name of namesIn(folder)) {
      const path = `${folder}/${name}`;
      const fate = this.fateOf(path, origin, mayDelete);
      if (fate === 'returns') renameSync(onDisk(path), onDisk(`${origin}/${name}`));
      else if (fate === 'goes') rmSync(onDisk(path), { recursive: true });
    }
  }

  /** The folders that the plan would remove, but for what will still be in them. */
  foldersThatStay({ files, git, skipped }: Planned): Set<string> {
    const wanted = new Map(files.map((edit) => [edit.path, edit.wanted]));
    const willBeFolder = (path: string): boolean =>
      wanted.has(path) ? wanted.get(path)?.kind === 'directory' : attempt(() => statsAt(path)?.isDirectory()) === true;
    const gone = new Set(
      git.filter((edit) => edit.name === 'HEAD' && edit.wanted === null).map(({ repository }) => repository.gitDir),
    );
    const holdsMore = (folder: string): boolean => {
      const origin = this.restoredOriginOf(folder, willBeFolder);
      return namesIn(folder)
        .map((name) => `${folder}/${name}`)
        .some((path) => !gone.has(path) && this.fateOf(path, origin, skipped.length === 0) === 'stays');
    };
    const staying = new Set<string>();
    for (const { path, present } of files.filter((edit) => !edit.wanted).reverse()) {
      if (present?.version.startsWith('d') && !gone.has(path) && attempt(() => holdsMore(path))) staying.add(path);
      else gone.add(path);
    }
    return staying;
  }

  private fateOf(path: string, origin: string | undefined, mayDelete: boolean): 'returns' | 'goes' | 'stays' {
    const stats = statsAt(path);
    if (!stats || this.isCovered(path)) return 'stays';
    if (origin && !statsAt(`${origin}/${basename(path)}`)) return 'returns';
    const isNew = stats.birthtimeMs + tickOf(stats.birthtimeMs) >= this.began;
    return mayDelete && isNew && isToolFolder(basename(path)) ? 'goes' : 'stays';
  }

  /** A virtual environment has a row of its own, and none for what it holds. */
  private isCovered(path: string): boolean {
    const row = rowAt(this.store, path);
    if (!row || coverageOf(row.stamp).kind !== 'none') return row !== undefined;
    return this.store.db.get(`SELECT 1 FROM files WHERE ${within('folder')} LIMIT 1`, path) !== undefined;
  }

  /** The folder may have been moved more than once. */
  private restoredOriginOf(folder: string, isFolder: (path: string) => boolean): string | undefined {
    const tried = new Set([folder]);
    for (let origin = this.originOf(folder); origin && !tried.has(origin); origin = this.originOf(origin)) {
      if (isFolder(origin)) return origin;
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
