// Only what exists can be mounted, so a granted path that does not is made before the run starts.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { reasonOf } from '../../base/errors.js';
import type { RunSettings } from '../../core/model/policy.js';

/** `out.txt`, but not `.tool`, `conf.d` or `app-1.2`. */
export const looksLikeFile = (path: string): boolean => /.\.(?!d$|git$)[a-z][a-z\d]{0,5}$/i.test(basename(path));

export function makePath(path: string, isFile: boolean): void {
  mkdirSync(isFile ? dirname(path) : path, { recursive: true });
  if (isFile) writeFileSync(path, '', { flag: 'a' });
}

/** Returns what to tell the user. */
export function makeGrantedPaths({ writable, readable }: RunSettings): string[] {
  return [...writable, ...readable].flatMap((path) => {
    if (existsSync(path)) return [];
    const isFile = looksLikeFile(path);
    // An empty file would be taken for the real one.
    if (isFile && !writable.includes(path))
      return `${path} does not exist, so this run cannot see it. Grant its folder instead.`;
    try {
      makePath(path, isFile);
      return `Made the ${isFile ? 'empty file' : 'folder'} ${path}, which is granted and did not exist.`;
    } catch (error) {
      return `${path} is granted, but does not exist and cannot be made, because ${reasonOf(error)}.`;
    }
  });
}
