// Reaches files whose names are not UTF-8, as name-spelling.ts spells them.
import { readdirSync } from 'node:fs';
import { bytesOf, ESCAPED, nameOf, SUSPECT } from './name-spelling.js';

export { bytesOf, pathOf } from './name-spelling.js';

/** What to hand to the file system. */
export const onDisk = (path: string): string | Buffer => (ESCAPED.test(path) ? bytesOf(path) : path);

export function namesIn(folder: string): string[] {
  const names = readdirSync(onDisk(folder));
  return names.some((name) => SUSPECT.test(name)) ? readdirSync(onDisk(folder), 'buffer').map(nameOf) : names;
}
