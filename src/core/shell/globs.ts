// From a pattern to the paths on disk that it matches.
import { hole, isKnown } from './holes.js';
import { isOn } from './options.js';
import { hasWildcard, patternMatcher, unescapePattern } from './patterns.js';
import type { World } from './world.js';

/** Reading a folder takes as long as several commands do, and symlinks can make folders without end. */
const LISTING_STEPS = 8;
/** Past this many names, a recursive glob is treated as `find` is: as some of what lies below its folder. */
const MAX_RECURSIVE_NAMES = 5000;

/** The paths that a pattern matches, spelled as the shell would pass them on. `dots` is zsh's `(D)`. */
export function expandGlob(pattern: string, world: World, dots = false): string[] {
  if (!isKnown(pattern) || !(pattern.startsWith('/') || isKnown(world.cwd))) return [];
  return new Glob(world, dots).expand(pattern);
}

class Glob {
  private readonly zsh: boolean;
  private readonly dots: boolean;
  private ignoresCase: boolean;
  private namesLeft = MAX_RECURSIVE_NAMES;

  constructor(
    private readonly world: World,
    dots: boolean,
  ) {
    this.zsh = isOn('zsh', world);
    // Setting GLOBIGNORE has Bash match hidden names too.
    this.dots = dots || isOn('dotglob', world) || (!this.zsh && Boolean(world.lookUp('GLOBIGNORE')?.[0]));
    this.ignoresCase = isOn('nocaseglob', world);
  }

  expand(pattern: string): string[] {
    const segments = this.segmentsOf(pattern);
    let paths = [''];
    for (const [at, segment] of segments.entries()) {
      const isLast = at === segments.length - 1;
      const ending = isLast ? '' : '/';
      if (this.isRecursive(segment, isLast)) {
        const below = paths.flatMap((folder) => this.foldersFrom(folder, segment === '***'));
        if (this.namesLeft < 0) return paths.map((folder) => folder + this.anyOf(segments.slice(at)));
        paths = isLast ? [...paths, ...below.flatMap((folder) => this.matching(folder, '*', ''))] : below;
      } else if (hasWildcard(segment)) paths = paths.flatMap((folder) => this.matching(folder, segment, ending));
      else paths = paths.map((folder) => folder + unescapePattern(segment) + ending);
    }
    const { files } = this.world.shell.host;
    const exists = (path: string): boolean => {
      if (path === '' || path.endsWith('/')) return path !== '' && files.kind(this.real(path)) === 'directory';
      return hasWildcard(segments.at(-1) ?? '') || files.kind(this.real(path)) !== undefined;
    };
    return [...new Set(paths)].filter(exists).sort();
  }

  private segmentsOf(pattern: string): string[] {
    if (this.zsh && pattern.includes(IGNORE_CASE)) this.ignoresCase = true;
    const isShort = this.zsh && isOn('globstarshort', this.world);
    return pattern
      .replaceAll(IGNORE_CASE, '')
      .split('/')
      .flatMap((segment) => (isShort && /^\*\*([^*]|$)/.test(segment) ? ['**', segment.slice(1)] : segment));
  }

  private isRecursive(segment: string, isLast: boolean): boolean {
    return this.zsh ? !isLast && /^\*{2,3}$/.test(segment) : segment === '**' && isOn('globstar', this.world);
  }

  /** A stand-in for what these segments match, of which the first is recursive. */
  private anyOf(segments: readonly string[]): string {
    const name = segments.at(-1) ?? '';
    const isEverything = segments.every((segment) => /^\**$/.test(segment));
    const label = isEverything ? '*' : /^\**$/.test(name) || this.ignoresCase ? '' : name;
    return hole(label, 'match');
  }

  /** The folder and those below it. Bash names a link to a folder without entering it. */
  private foldersFrom(top: string, followsLinks: boolean): string[] {
    const { files } = this.world.shell.host;
    const folders = [top];
    const links: string[] = [];
    for (const folder of folders) {
      const real = this.real(folder).replace(/\/$/, '');
      const names = this.namesIn(folder, '*');
      this.namesLeft -= names.length;
      if (this.namesLeft < 0) break;
      for (const name of names) {
        const kind = files.kind(`${real}/${name}`);
        const leadsToFolder = kind === 'symlink' && files.kind(this.real(folder + name)) === 'directory';
        if (kind === 'directory' || (leadsToFolder && followsLinks)) folders.push(`${folder}${name}/`);
        else if (leadsToFolder && !this.zsh) links.push(`${folder}${name}/`);
      }
    }
    return [...folders, ...links];
  }

  private matching(folder: string, segment: string, ending: string): string[] {
    const fold = (text: string): string => (this.ignoresCase ? text.toLowerCase() : text);
    const matches = patternMatcher(fold(segment));
    return this.namesIn(folder, segment).flatMap((name) => (matches(fold(name)) ? folder + name + ending : []));
  }

  private namesIn(folder: string, segment: string): readonly string[] {
    const { files, budget } = this.world.shell.host;
    const names = files.list(this.real(folder));
    budget.spend(LISTING_STEPS + (names.length + folder.length) / 16);
    return this.dots || segment.startsWith('.') ? names : names.filter((name) => !name.startsWith('.'));
  }

  private real(path: string): string {
    return this.world.shell.host.files.realPath(path.startsWith('/') ? path : `${this.world.cwd}/${path}`);
  }
}

/** Stands in a pattern for zsh's `(#i)`. No name holds it. */
export const IGNORE_CASE = '\0';
