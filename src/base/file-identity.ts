// Tells whether a path still holds what it held before.
import { statSync } from 'node:fs';

/** Changes when the file is replaced or removed. */
export const inodeAt = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.ino;

/** Changes when the file is written, replaced or removed. */
export function stampOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : '';
}
