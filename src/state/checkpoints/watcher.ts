// Knows which paths of a project have changed, so that a checkpoint need not look at the others. It only saves time:
// whenever it may have missed something it says so, and the whole project is scanned.
import { closeSync, type FSWatcher, mkdirSync, openSync, readFileSync, statfsSync, unlinkSync, watch } from 'node:fs';
import { basename, join } from 'node:path';
import { threadId } from 'node:worker_threads';
import { attempt, codeOf } from '../../base/errors.js';
import { onDisk, pathOf } from '../../base/file-names.js';

const MAX_PROJECTS = 8;
/** The user's editor needs watches too, so Curfew takes at most this part of those that the system allows. */
const SHARE_OF_WATCHES = 0.5;
const MARKER_WAIT_MS = 500;
/** Long enough for an editor to finish saving. */
const QUIET_MS = 20;

/** Linux hears of every change on these: ext4, XFS, Btrfs, tmpfs, overlayfs, ZFS, F2FS and bcachefs. */
const LOCAL_FILE_SYSTEMS = [0xef53, 0x58465342, 0x9123683e, 0x01021994, 0x794c7630, 0x2fc12fc1, 0xf2f52010, 0xca451a4e];

const inotifyLimit = (name: string): number =>
  Number(attempt(() => readFileSync(`/proc/sys/fs/inotify/${name}`, 'utf8'))) || 0;

/** What a project's watches share with the others'. */
interface Queue {
  /** Events since the last `catchUp`. */
  events: number;
  watchesLeft: number;
}

export class ProjectWatch {
  /** Every folder is watched, and no event has been lost since the last scan. */
  isReliable = false;
  /** The last look ran out of time, and what it left counts as changed. */
  isPartWay = false;
  /** How long the last scan of the whole project took. */
  scanMs = 0;
  /** Called soon after a change, for as long as it returns true. */
  onChange: (() => boolean) | undefined;
  private isPossible = true;
  private changed = new Set<string>();
  private readonly folders = new Map<string, FSWatcher>();
  private readonly devices = new Set<number>();
  private timer: NodeJS.Timeout | undefined;
  private delayMs = QUIET_MS;

  constructor(
    private readonly root: string,
    readonly identity: string,
    private readonly queue: Queue,
  ) {}

  /** Parents come before their children. Undefined if the project must be scanned. */
  takeChanged(): string[] | undefined {
    const changed = this.isReliable ? [...this.changed].sort() : undefined;
    this.changed = new Set();
    this.isReliable = false;
    return changed;
  }

  /** Call it once all that `takeChanged` asked for is safely stored, apart from `left`. */
  confirm(left: readonly string[]): void {
    for (const path of left) this.changed.add(path);
    this.isPartWay = this.isPossible && left.length > 0;
    this.isReliable = this.isPossible;
  }

  /** Call it before listing the folder. */
  add(folder: string, device: number): void {
    if (!this.isPossible) return;
    try {
      if (!this.devices.has(device) && !LOCAL_FILE_SYSTEMS.includes(statfsSync(onDisk(folder)).type))
        throw new Error('not local');
      if (this.queue.watchesLeft <= 0) throw new Error('too many folders');
      this.devices.add(device);
      const watcher = watch(onDisk(folder), { persistent: false, encoding: 'buffer' }, (_, name) =>
        this.note(folder, name),
      );
      watcher.on('error', () => this.close());
      this.remove(folder);
      this.folders.set(folder, watcher);
      this.queue.watchesLeft--;
    } catch (error) {
      if (!['ENOENT', 'EACCES', 'ENOTDIR'].includes(codeOf(error) ?? '')) this.close();
    }
  }

  remove(folder: string): void {
    const watcher = this.folders.get(folder);
    if (!watcher) return;
    watcher.close();
    this.folders.delete(folder);
    this.queue.watchesLeft++;
  }

  /** The kernel queues an event for each watch that ends, which Node does not pass on. */
  forget(folder: string): void {
    this.remove(folder);
    this.queue.events++;
  }

  close(): void {
    for (const folder of this.folders.keys()) this.forget(folder);
    clearTimeout(this.timer);
    this.isPossible = false;
    this.isReliable = false;
  }

  private note(folder: string, name: Buffer | null): void {
    this.queue.events++;
    // An event about the watched folder itself bears its name, and the root has no watched parent to tell of it.
    if (!name || (folder === this.root && pathOf(name) === basename(folder))) this.isReliable = false;
    else if (this.isReliable) this.changed.add(`${folder}/${pathOf(name)}`);
    if (this.onChange) this.timer ??= setTimeout(() => this.report(), this.delayMs).unref();
  }

  private report(): void {
    const start = performance.now();
    if (!this.onChange?.()) this.onChange = undefined;
    // A busy project must not keep the thread from its hooks.
    this.delayMs = Math.max(QUIET_MS, 10 * (performance.now() - start));
    this.timer = undefined;
  }
}

export class Watcher {
  private readonly projects = new Map<string, ProjectWatch>();
  private readonly queue: Queue = { events: 0, watchesLeft: inotifyLimit('max_user_watches') * SHARE_OF_WATCHES };
  private readonly queueLength = inotifyLimit('max_queued_events');
  private readonly markers: string;
  private markerWatch: FSWatcher | undefined;
  private onMarker: ((name: string | null) => void) | undefined;
  private rounds = 0;

  constructor(stateDir: string) {
    this.markers = join(stateDir, 'daemon', 'markers');
  }

  /** Undefined where events do not arrive in order, as on macOS. */
  project(root: string, identity: string): ProjectWatch | undefined {
    if (this.queueLength === 0) return undefined;
    const known = this.projects.get(root);
    const project = known?.identity === identity ? known : new ProjectWatch(root, identity, this.queue);
    if (project !== known) known?.close();
    this.projects.delete(root);
    this.projects.set(root, project);
    for (const [oldest, watch] of [...this.projects].slice(0, -MAX_PROJECTS)) {
      watch.close();
      this.projects.delete(oldest);
    }
    return project;
  }

  /** Resolves once every change so far has been heard of. All watches share one queue, so a marker comes in last. */
  async catchUp(): Promise<void> {
    if (this.projects.size === 0) return;
    const hasArrived = await this.sendMarker().catch(() => false);
    // Node does not say when the queue overflows, but that takes more events than this.
    if (!hasArrived || this.queue.events > this.queueLength / 2) this.distrust();
    if (!hasArrived) this.markerWatch = void this.markerWatch?.close();
    this.queue.events = 0;
  }

  /** Calls `look` soon after each change in the project, for as long as it returns true. */
  follow(root: string, look: () => boolean): void {
    const project = this.projects.get(root);
    if (project) project.onChange = look;
  }

  /** The next checkpoint of each project scans it. */
  private distrust(): void {
    for (const project of this.projects.values()) project.isReliable = false;
  }

  private async sendMarker(): Promise<boolean> {
    if (!this.markerWatch) {
      mkdirSync(this.markers, { recursive: true, mode: 0o700 });
      this.markerWatch = watch(this.markers, { persistent: false }, (_, name) => this.onMarker?.(name)).on(
        'error',
        () => {},
      );
    }
    const marker = `${process.pid}-${threadId}-${this.rounds++}`;
    closeSync(openSync(join(this.markers, marker), 'w'));
    unlinkSync(join(this.markers, marker));
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, MARKER_WAIT_MS, false);
      this.onMarker = (name) => {
        if (name !== marker) return;
        clearTimeout(timer);
        resolve(true);
      };
    });
  }
}
