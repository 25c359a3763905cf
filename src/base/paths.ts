/** Whether `path` is `folder` or lies below it. Both are absolute and normalised. */
export const isWithin = (path: string, folder: string): boolean =>
  (path.length === folder.length || path[folder.length] === '/' || folder === '/') && path.startsWith(folder);

export const isBelow = (path: string, folder: string): boolean => path !== folder && isWithin(path, folder);
