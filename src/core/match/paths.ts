import { join } from 'node:path';
import { isWithin } from '../../base/paths.js';
import type { FileFacts } from '../model/files.js';
import type { Lists, PathPattern } from '../model/restrictions.js';
import { matchesPattern } from '../shell/patterns.js';
import { denial, omission, type Refusal } from './lists.js';

/** Other people's code and git's objects: searched only when a pattern names them. */
const BULK = new Set(['node_modules', '.git']);

const folded = (text: string, { ignoreCase }: PathPattern): string => (ignoreCase ? text.toLowerCase() : text);

/** Brackets are also taken literally, as in the route folder `[id]`. */
const fitsName = (part: string, name: string, pattern: PathPattern): boolean =>
  part === name || matchesPattern(folded(part, pattern), folded(name, pattern));

/** How far into the glob the names so far can have led: the indexes of the parts that could come next. */
type Progress = ReadonlySet<number>;

function settle(indexes: readonly number[], glob: readonly string[]): Progress {
  const progress = new Set(indexes);
  for (const index of progress) if (glob[index] === '**') progress.add(index + 1);
  return progress;
}

function advance(progress: Progress, name: string, pattern: PathPattern): Progress {
  const { glob = [] } = pattern;
  const next = [...progress].flatMap((index) => {
    const part = glob[index];
    if (part === undefined || part === '**') return [index];
    return fitsName(part, name, pattern) ? [index + 1] : [];
  });
  return settle(next, glob);
}

const isComplete = (progress: Progress, { glob = [] }: PathPattern): boolean => progress.has(glob.length);

const isInBase = (path: string, pattern: PathPattern): boolean =>
  isWithin(folded(path, pattern), folded(pattern.base, pattern));

function progressAt(path: string, pattern: PathPattern): Progress {
  if (!isInBase(path, pattern)) return new Set();
  const names = pattern.glob ? path.slice(pattern.base.length).split('/').filter(Boolean) : [];
  return names.reduce((progress, name) => advance(progress, name, pattern), settle([0], pattern.glob ?? []));
}

/** An absolute glob as a pattern. */
export const globPattern = (text: string): PathPattern => ({
  text,
  origin: '',
  base: '/',
  glob: text.split('/').filter(Boolean),
});

/** Whether the pattern names the absolute `path`, or a folder above it. */
export const coversPath = (pattern: PathPattern, path: string): boolean =>
  isInBase(path, pattern) && isComplete(progressAt(path, pattern), pattern);

/** The topmost existing paths in `folder` that the pattern covers. It looks only where the pattern can lead. */
export function* pathsCovered(pattern: PathPattern, files: FileFacts, folder = pattern.base): Generator<string> {
  function* visit(path: string, progress: Progress): Generator<string> {
    if (isComplete(progress, pattern)) {
      if (files.kind(path)) yield path;
    } else if (progress.size > 0 && files.kind(path) === 'directory') {
      for (const name of files.list(path)) {
        if (BULK.has(name) && !pattern.glob?.includes(name)) continue;
        yield* visit(join(path, name), advance(progress, name, pattern));
      }
    }
  }
  const start = isWithin(folded(pattern.base, pattern), folded(folder, pattern)) ? pattern.base : folder;
  yield* visit(start, progressAt(start, pattern));
}

/** Why the lists refuse a path whose symlinks have been followed, if they do. The runtime set is the caller's. */
export function pathRefusal(lists: Lists<PathPattern>, path: string): Refusal | undefined {
  const covers = (pattern: PathPattern): boolean => coversPath(pattern, path);
  return denial(lists, covers) ?? omission(lists, covers);
}
