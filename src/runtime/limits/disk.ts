// How much a process tree has added to the disk. It follows the files that the tree writes, wherever they are, so no
// folder is scanned and nothing that other programs write is counted.
import { lstatSync, readdirSync, readlinkSync, type Stats, statSync } from 'node:fs';
import { isBelow } from '../../base/paths.js';

const BLOCK_BYTES = 512;
const OPEN_FOR_WRITING = 0o200;
/** Files at rest are looked at in turn, to notice that they were deleted. */
const RECHECKED_PER_MEASURE = 200;

export interface Written {
  readonly path: string;
  readonly pid: number;
  /** Answers for the file if the writer has ended by the time it is measured. */
  readonly parent?: number;
  /** It did not exist before. */
  readonly created?: boolean;
  readonly movedFrom?: string;
}

/** Bytes by process. */
export interface Gains {
  readonly own: Map<number, number>;
  /** Of its children that have ended. */
  readonly inherited: Map<number, number>;
}

interface TrackedFile {
  /** A name that leads to it: its own, or a descriptor in /proc if it has none. */
  path: string;
  writer: number;
  growth: number;
  readonly baseline: number;
}

const identity = ({ dev, ino, birthtimeMs }: Stats): string => `${dev}:${ino}:${birthtimeMs}`;

export class DiskGrowth {
  private readonly started = Date.now();
  private readonly files = new Map<string, TrackedFile>();
  /** Each is looked at in two measures: it may not exist yet at the first, or be written to after it. */
  private fresh: Written[] = [];
  private recent: Written[] = [];
  private gains = new Map<number, number>();
  bytes = 0;

  /** For files that are opened and closed between two measures, which only a tracer can tell of. */
  note(written: Written): void {
    this.fresh.push(written);
  }

  /** Returns what each process added since the last measure. */
  measure(pids: readonly number[]): Gains {
    this.gains = new Map();
    const current = [...this.fresh, ...pids.flatMap(filesOpenForWriting)];
    const written = [...this.recent, ...current];
    for (const one of written) this.track(one);
    this.recent = current;
    this.fresh = [];
    this.recheck(RECHECKED_PER_MEASURE);

    const parents = new Map(written.flatMap(({ pid, parent }) => (parent ? [[pid, parent]] : [])));
    const inherited = new Map<number, number>();
    for (const [pid, bytes] of this.gains) {
      const parent = parents.get(pid);
      if (parent && !pids.includes(pid)) inherited.set(parent, (inherited.get(parent) ?? 0) + bytes);
    }
    return { own: this.gains, inherited };
  }

  /** Brings `bytes` up to date with files that were deleted or cut short. */
  recheck(count = this.files.size): void {
    let remaining = Math.min(count, this.files.size);
    for (const [key, file] of this.files) {
      if (remaining-- === 0) break;
      const stats = statOf(file.path);
      const exists = stats !== undefined && identity(stats) === key;
      this.resize(file, exists ? stats.blocks * BLOCK_BYTES : 0);
      this.files.delete(key);
      if (exists) this.files.set(key, file);
    }
  }

  private track({ path, pid, created, movedFrom }: Written): void {
    const stats = statOf(path);
    if (stats?.isDirectory() && movedFrom !== undefined) {
      for (const file of this.files.values())
        if (isBelow(file.path, movedFrom)) file.path = path + file.path.slice(movedFrom.length);
    }
    if (!stats?.isFile()) return;
    const size = stats.blocks * BLOCK_BYTES;
    const baseline = created || stats.birthtimeMs >= this.started ? 0 : size;
    const file = this.files.get(identity(stats)) ?? { path, writer: pid, growth: 0, baseline };
    this.files.set(identity(stats), Object.assign(file, { path, writer: pid }));
    this.resize(file, size);
  }

  private resize(file: TrackedFile, size: number): void {
    const change = Math.max(0, size - file.baseline) - file.growth;
    file.growth += change;
    this.bytes += change;
    if (change > 0) this.gains.set(file.writer, (this.gains.get(file.writer) ?? 0) + change);
  }
}

function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

function filesOpenForWriting(pid: number): Written[] {
  const ifStillOpen = (link: string): Written[] => {
    try {
      const stats = statSync(link);
      if (!stats.isFile() || !(lstatSync(link).mode & OPEN_FOR_WRITING)) return [];
      const name = readlinkSync(link);
      // Shared memory is not disk.
      if (name.startsWith('/memfd:')) return [];
      return [{ pid, path: statOf(name)?.ino === stats.ino ? name : link }];
    } catch {
      return [];
    }
  };
  try {
    return readdirSync(`/proc/${pid}/fd`).flatMap((fd) => ifStillOpen(`/proc/${pid}/fd/${fd}`));
  } catch {
    return [];
  }
}
