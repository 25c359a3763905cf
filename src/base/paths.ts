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

export const outermost = (folders: readonly string[]): string[] =>
  [...new Set(folders)].filter((folder, _, all) => !all.some((other) => other !== folder && isWithin(folder, other)));

export function foldersAboveAny(paths: readonly string[]): Set<string> {
  const folders = new Set<string>();
  for (const path of paths)
    for (let folder = dirname(path); folder.length > 1 && !folders.has(folder); folder = dirname(folder))
      folders.add(folder);
  return folders;
}

/** `~`, alone or before a slash. */
export const expandHome = (path: string, home: string): string => (/^~(\/|$)/.test(path) ? home + path.slice(1) : path);
