import { dirname } from 'node:path';
/** Whether `path` is `folder` or lies below it. Both are absolute and normalised. */
export const isWithin = (path: string, folder: string): boolean =>
  (path.length === folder.length || path[folder.length] === '/' || folder === '/') && path.startsWith(folder);

export const isBelow = (path: string, folder: string): boolean => path !== folder && isWithin(path, folder);

/** From the parent up, without `/`. */
export function foldersAbove(path: string): string[] {
  const folders: string[] = [];
  for (let folder = dirname(path); folder.length > 1; folder = dirname(folder)) folders.push(folder);
  return folders;
}
