import { isKnown } from './holes.js';
import { hasWildcard, patternMatcher, unescapePattern } from './patterns.js';
import type { Host } from './world.js';

/** Reading a folder takes as long as several commands do, and symlinks can make folders without end. */
const LISTING_STEPS = 8;

/** The paths that a pattern matches, spelled as the shell would pass them on. */
export function expandGlob(pattern: string, cwd: string, { files, budget }: Host): string[] {
  if (!isKnown(pattern) || !(pattern.startsWith('/') || isKnown(cwd))) return [];
  const onDisk = (path: string): string => files.realPath(path.startsWith('/') ? path : `${cwd}/${path}`);
  const segments = pattern.split('/');
  let paths = [''];
  for (const [at, segment] of segments.entries()) {
    const ending = at < segments.length - 1 ? '/' : '';
    if (!hasWildcard(segment)) {
      paths = paths.map((folder) => folder + unescapePattern(segment) + ending);
      continue;
    }
    const matches = patternMatcher(segment);
    const visible = (name: string): boolean => !name.startsWith('.') || segment.startsWith('.');
    paths = paths.flatMap((folder) => {
      const names = files.list(onDisk(folder));
      budget.spend(LISTING_STEPS + (names.length + folder.length) / 16);
      return names.filter((name) => visible(name) && matches(name)).map((name) => folder + name + ending);
    });
  }
  const last = segments.at(-1) ?? '';
  if (hasWildcard(last)) return paths;
  return paths.filter((path) => (last === '' ? files.kind(onDisk(path)) === 'directory' : files.kind(onDisk(path))));
}
