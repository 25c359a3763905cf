// Tells a folder of build output from a folder of work with the same name.

import { basename, dirname } from 'node:path';
import type { FileFacts } from '../../core/model/files.js';
import {
  isDependencyFolder,
  isHandMade,
  isOutputFolder,
  isToolFolder,
  isUsualOutputFolder,
  MANIFESTS,
  TOOL_MARKERS,
} from '../../core/model/regenerable.js';
import type { Head } from './git/head.js';

/** No build makes these, so a folder that holds one is more than output. */
const DATA = /^\.env$|\.(db|sqlite3?)$/;

/** `head` is of the repository that the folder is in, if any. */
export function isRegenerableFolder(
  path: string,
  files: FileFacts,
  head: () => Pick<Head, 'has' | 'ignores'> | undefined,
): boolean {
  const name = basename(path);
  const holds = (folder: string, names: readonly string[]): boolean =>
    names.some((one) => files.kind(`${folder}/${one}`));
  if (isToolFolder(name)) return true;
  if (!(isOutputFolder(name) || name === 'env') || holds(path, ['.git']) || head()?.has(path)) return false;
  if (holds(path, TOOL_MARKERS)) return true;
  if (name === 'env' || files.list(path).some((child) => DATA.test(child))) return false;
  return head()?.ignores(path) || (isUsualOutputFolder(name) && holds(dirname(path), MANIFESTS));
}

const MAX_DEPTH = 3;
const MAX_NAMES = 3000;

/** The files near the top of a folder of output that no build has made. */
export function handMadeIn(folder: string, files: FileFacts): string[] {
  const found: string[] = [];
  const pending = [{ path: folder, depth: 0 }];
  let names = 0;
  for (const { path, depth } of pending) {
    const name = basename(path);
    if (names > MAX_NAMES || isToolFolder(name) || isDependencyFolder(name) || files.kind(path) !== 'directory')
      continue;
    for (const child of files.list(path)) {
      names++;
      if (isHandMade(child)) found.push(`${path}/${child}`);
      else if (depth < MAX_DEPTH && !child.includes('.')) pending.push({ path: `${path}/${child}`, depth: depth + 1 });
    }
  }
  return found;
}
