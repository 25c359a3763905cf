// A policy's path lists, as the folders that mounts and Landlock rules can name.
import { join } from 'node:path';
import { isBelow, isWithin } from '../../../base/paths.js';
import { coversPath, pathsCovered } from '../../../core/match/paths.js';
import type { FileFacts } from '../../../core/model/files.js';
import type { Lists, PathPattern } from '../../../core/model/restrictions.js';
import { type Places, placeOf } from './view.js';

/** A plain path counts before it exists; a glob stands for what it matches now. */
export const pathsOf = (pattern: PathPattern, files: FileFacts): string[] =>
  pattern.glob ? [...pathsCovered(pattern, files)] : [pattern.base];

/** Whether the pattern leaves out a part of the folder that it starts in. */
export const isPartial = (pattern: PathPattern): boolean => !coversPath(pattern, pattern.base);

export const intersect = (folders: readonly string[], others: readonly string[]): string[] =>
  folders.flatMap((folder) =>
    others.some((other) => isWithin(folder, other)) ? [folder] : others.filter((other) => isBelow(other, folder)),
  );

/** What every allow list names. A trusted list takes the place of `otherwise`; the rest can only narrow it. */
export function allowed(
  { allow, narrow }: Lists<PathPattern>,
  otherwise: readonly string[],
  expand: (pattern: PathPattern) => string[],
  granted: readonly string[] = [],
): readonly string[] {
  return narrow
    .map((list) => list.flatMap(expand))
    .reduce(intersect, [...(allow?.flatMap(expand) ?? otherwise), ...granted]);
}

/**
 * Landlock can only allow, so a folder that holds something denied is replaced by its other entries. A writable folder
 * stays whole: it gains entries, and a program in it could be copied anyway.
 */
export function without(folder: string, denied: readonly string[], places: Places, files: FileFacts): string[] {
  if (denied.some((path) => isWithin(folder, path))) return [];
  if (!denied.some((path) => isBelow(path, folder)) || placeOf(places, folder).access === 'write') return [folder];
  return files
    .list(folder)
    .map((name) => join(folder, name))
    .filter((path) => files.kind(path) !== 'symlink')
    .flatMap((path) => without(path, denied, places, files));
}
