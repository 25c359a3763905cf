// For showing a snapshot, as in a diff.
import { readFileSync } from 'node:fs';
import type { Environment } from '../../base/environment.js';
import type { SavedFile } from './manifest.js';
import { blobsFor } from './restore.js';
import { Store } from './store.js';

/** Undefined if the snapshot has expired. */
export const savedFiles = (stateDir: string, id: string): readonly SavedFile[] | undefined =>
  Store.exists(stateDir) ? Store.use(stateDir, (store) => store.manifestOf(id)?.files) : undefined;

/** A file's bytes as they were before the call; undefined if it was not a regular file or git has lost it. */
export function savedContent(stateDir: string, file: SavedFile, env: Environment): Buffer | undefined {
  if (file.kind !== 'file') return undefined;
  const { content } = file;
  if ('blob' in content) return blobsFor([file], env).get(content.blob);
  return Store.use(stateDir, (store) => readFileSync(store.pathOf(content.object)));
}
