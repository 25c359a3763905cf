// Temp folders are shared with the user's other programs, and no checkpoint covers them. A run may delete or overwrite
// only what it, or an earlier run, has made there.
import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../../base/errors.js';
import { foldersAbove } from '../../../base/paths.js';
import { readStateFile, writeStateFile } from '../../../base/state-file.js';

const MAX_KEPT = 2000;
/** Tools keep these between their runs, inside or outside, and clear them out themselves. */
const TOOLS_OWN =
  /\/([^/]*cache[^/]*|jest(_\w+)?|pytest-of-[^/]+|hsperfdata_[^/]+|(claude|codex|tsx)-\d+)\/|\.(lock|pid)$/i;

/** By path, with when each was made: another file may take the name later. */
interface Made {
  readonly paths: Readonly<Record<string, number>>;
}

const statOf = (path: string) => attempt(() => lstatSync(path, { throwIfNoEntry: false }));

export class TempFiles {
  private readonly file: string;
  private readonly made = new Set<string>();
  private earlier: Made['paths'] | undefined;

  constructor(stateDir: string) {
    this.file = join(stateDir, 'run-temp.json');
  }

  noteMade(path: string): void {
    if (!foldersAbove(path).some((folder) => this.made.has(folder))) this.made.add(path);
  }

  /** `root` is the temp folder that holds the path. */
  isOthers(path: string, root: string): boolean {
    const steps = [path, ...foldersAbove(path)];
    if (steps.some((step) => this.made.has(step)) || TOOLS_OWN.test(path.slice(root.length))) return false;
    const stats = statOf(path);
    if (!stats?.isDirectory() && !(stats?.isFile() && stats.size > 0)) return false;
    this.earlier ??= this.read();
    const { earlier } = this;
    return !steps.some((step) => step in earlier && earlier[step] === statOf(step)?.birthtimeMs);
  }

  save(): void {
    const left = [...this.made].flatMap((path) => {
      const stats = statOf(path);
      return stats ? [[path, stats.birthtimeMs] as const] : [];
    });
    if (left.length === 0) return;
    const paths = Object.fromEntries([...Object.entries(this.read()), ...left].slice(-MAX_KEPT));
    attempt(() => writeStateFile(this.file, { paths } satisfies Made, { flush: 'nothing' }));
  }

  private read(): Made['paths'] {
    return attempt(() => readStateFile<Made>(this.file))?.paths ?? {};
  }
}
