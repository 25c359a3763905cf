// While a question is open, the user may go on working on the very files that it is about, and no hook runs between
// their answer and the call. A hard link to each file keeps what they wrote into it, even once the call has removed it.
import { linkSync, lstatSync, mkdirSync, rmSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../base/errors.js';
import { onDisk } from '../../base/file-names.js';
import { WORTH } from './contents.js';
import type { Step, StepDetails } from './steps.js';
import type { Store } from './store.js';
import { textOf } from './version.js';

const MAX_HELD = 200;

const folderOf = (store: Store, step: Step): string => join(store.folder, 'held', step.id);
const sizeAndTimeOf = ({ size, mtimeMs }: Stats): string => `${size} ${mtimeMs}`;

export function holdFiles(store: Store, step: Step, paths: readonly string[]): StepDetails['linked'] {
  if (paths.length === 0) return undefined;
  mkdirSync(folderOf(store, step), { recursive: true, mode: 0o700 });
  return paths.slice(0, MAX_HELD).map((path, at) => {
    const link = join(folderOf(store, step), `${at}`);
    attempt(() => linkSync(onDisk(path), link));
    return [path, attempt(() => sizeAndTimeOf(lstatSync(link))) ?? ''];
  });
}

/** Makes each file that was edited before the call removed it the version that undo puts back. */
export function takeLateEdits(store: Store, step: Step): void {
  for (const [at, [path, stamp]] of (step.details.linked ?? []).entries()) {
    const link = join(folderOf(store, step), `${at}`);
    const stats = lstatSync(link, { throwIfNoEntry: false });
    if (!stats?.isFile() || stats.nlink > 1 || sizeAndTimeOf(stats) === stamp) continue;
    const { id, size, isStored } = store.contents.capture(link, stats.size);
    if (!isStored) continue;
    store.contents.keep(id, WORTH.original);
    store.db.run(
      'UPDATE changes SET before = ? WHERE seq = (SELECT min(seq) FROM changes WHERE step = ? AND path = ?)',
      textOf({ kind: 'file', mode: stats.mode & 0o7777, size, content: id }),
      step.id,
      path,
    );
  }
}

export function releaseFiles(store: Store, step: Step): void {
  if (step.details.linked) rmSync(folderOf(store, step), { recursive: true, force: true });
}
