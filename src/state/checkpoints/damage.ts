// An index that SQLite cannot read is set aside together with the contents that it named, so that saving can go on.
import { renameSync, statSync } from 'node:fs';
import { asideName } from '../../base/atomic-write.js';
import { DamagedStore, folderIn, Store } from './store.js';

/** Like `Store.use`. `onSetAside` hears what to tell the user. */
export function useSoundStore<Result>(
  stateDir: string,
  work: (store: Store) => Result,
  onSetAside: (notice: string) => void,
): Result {
  const folder = folderIn(stateDir);
  const identity = () => statSync(folder, { throwIfNoEntry: false })?.ino;
  const opened = identity();
  try {
    return Store.use(stateDir, work);
  } catch (error) {
    if (!(error instanceof DamagedStore)) throw error;
    // A parallel call may have replaced it already.
    if (identity() === opened) {
      const aside = asideName(folder);
      renameSync(folder, aside);
      onSetAside(
        `Curfew's index of snapshots was damaged, so earlier calls cannot be undone. Their files are in ${aside}.`,
      );
    }
    return Store.use(stateDir, work);
  }
}
