// Tells a folder of build output from a folder of work with the same name.
import { basename, dirname } from 'node:path';
import type { FileFacts } from '../../core/model/files.js';
import { isOutputFolder, isToolFolder, isUsualOutputFolder, MANIFESTS } from '../../core/model/regenerable.js';
import type { Head } from './git/head.js';

/** Tools leave one of these in folders that they own. */
const MARKERS = ['CACHEDIR.TAG', 'pyvenv.cfg', 'CMakeCache.txt'];
/** No build makes these, so a folder that holds one is more than output. */
const DATA = /^\.env$|\.(db|sqlite3?)$/;

/** `head` is of the repository that the folder is in, if any. */
export function isRegenerableFolder(path: string, files: FileFacts, head: () => Head | undefined): boolean {
  const name = basename(path);
  const holds = (folder: string, names: readonly string[]): boolean =>
    names.some((one) => files.kind(`${folder}/${one}`));
  if (isToolFolder(name)) return true;
  if (!(isOutputFolder(name) || name === 'env') || holds(path, ['.git']) || head()?.has(path)) return false;
  if (holds(path, MARKERS)) return true;
  if (name === 'env' || files.list(path).some((child) => DATA.test(child))) return false;
  return head()?.ignores(path) || (isUsualOutputFolder(name) && holds(dirname(path), MANIFESTS));
}
