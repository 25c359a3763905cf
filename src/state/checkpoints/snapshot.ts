// Saves what a call is about to destroy, the user's work first, as far as the caps allow.
import { readlinkSync } from 'node:fs';
import { codeOf, messageOf } from '../../base/errors.js';
import type { Plan } from '../../core/loss/step.js';
import type { Facts } from '../../core/model/facts.js';
import type { UndoCaps } from '../../core/model/policy.js';
import type { DiskEntry, Repository } from '../../core/model/work.js';
import type { Doomed, Inventory } from './doomed.js';
import { gitPlace, indexNow, packOf, refsNow } from './git-state.js';
import type { Content, SavedFile, SavedRepository } from './manifest.js';
import { footprint, type Staging } from './staging.js';
import { MB, NoRoom, type Snapshot, type Store } from './store.js';

/** The hook must answer before the agent's timeout. */
const TIME_LIMIT_MS = 10_000;
const MAX_SCRATCH_BYTES = 16 * MB;

export interface Request extends Pick<Snapshot, 'project' | 'session' | 'summary'> {
  readonly inventory: Inventory;
  readonly plan: Plan;
  /** The labels of the losses inside git that are the user's. */
  readonly usersInGit: ReadonlySet<string>;
  readonly facts: Facts;
  readonly caps: UndoCaps;
}

export interface SnapshotResult {
  readonly id?: string;
  readonly partial: boolean;
  /** The user's work that is not in the snapshot: paths, and labels of what is inside git. */
  readonly unsaved: readonly string[];
  readonly reason?: string;
}

const REASONS: Readonly<Record<string, string>> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk is full',
  EROFS: 'the disk is read-only',
};

export const reasonOf = (error: unknown): string => REASONS[codeOf(error) ?? ''] ?? messageOf(error);

export function savedEntry(entry: DiskEntry, content: () => Content, users?: boolean): SavedFile {
  const { path, kind, mode, size } = entry;
  if (kind === 'file') return { path, kind, mode, size, content: content(), users };
  return kind === 'directory' ? { path, kind, mode } : { path, kind, to: readlinkSync(path) };
}

export function takeSnapshot(store: Store, request: Request): SnapshotResult {
  const staging = store.stage();
  try {
    return new Saving(request, staging).into(store);
  } finally {
    staging.remove();
  }
}

class Saving {
  private readonly deadline = performance.now() + TIME_LIMIT_MS;
  private readonly files: SavedFile[] = [];
  private readonly repositories = new Map<string, SavedRepository>();
  private readonly unsaved: string[] = [];
  private reason: string | undefined;
  private partial = false;
  private room: number;

  constructor(
    private readonly request: Request,
    private readonly staging: Staging,
  ) {
    this.room = Math.min(request.caps.maxCallMb, request.caps.maxTotalMb) * MB;
  }

  into(store: Store): SnapshotResult {
    const { inventory, usersInGit, caps } = this.request;
    const worth = (wanted: Doomed['worth']): Doomed[] => inventory.doomed.filter((one) => one.worth === wanted);
    for (const path of inventory.unlisted) this.failed(path, new Error('its files could not all be listed'));
    this.saveFiles(worth('users'));
    this.saveGit();
    this.saveFiles(worth('other'));
    this.room = Math.min(this.room, MAX_SCRATCH_BYTES);
    this.saveFiles(worth('scratch'));

    const essential = new Set(worth('users').map(({ entry }) => entry.path));
    const users = usersInGit.size > 0 || this.files.some(({ path }) => essential.has(path));
    const repositories = [...this.repositories.values()];
    const add = (saved: readonly SavedFile[], partial: boolean): SnapshotResult => {
      const outcome = { partial, unsaved: this.unsaved, reason: this.reason };
      const holdsNothing = partial
        ? !saved.some(({ kind }) => kind === 'file')
        : saved.length + inventory.absent.length === 0;
      if (holdsNothing && repositories.length === 0) return outcome;
      // Undoing a move whose source is not saved must not remove the file at its destination.
      const absent = partial ? [] : inventory.absent.map((path): SavedFile => ({ path, kind: 'absent' }));
      const manifest = { files: [...saved, ...absent], repositories, partial };
      return { ...outcome, id: store.add({ ...this.request, manifest, users }, this.staging, caps) };
    };
    try {
      return add(this.files, this.partial);
    } catch (error) {
      if (!(error instanceof NoRoom) || !users) throw error;
      return add(
        this.files.filter((file) => file.kind !== 'file' || essential.has(file.path) || 'blob' in file.content),
        true,
      );
    }
  }

  private saveFiles(doomed: readonly Doomed[]): void {
    for (const { entry, inGit, worth, perhapsUsers } of doomed) {
      const users = worth === 'users' || undefined;
      const copy = (): Content => {
        this.spend(entry.size);
        return { object: this.staging.addFile(entry) };
      };
      try {
        this.files.push(savedEntry(entry, () => inGit ?? copy(), users ?? perhapsUsers));
      } catch (error) {
        this.failed(users && entry.path, error);
      }
    }
  }

  private saveGit(): void {
    const { plan, usersInGit, facts } = this.request;
    for (const { repository, label, tips, staying, stash } of plan.gitLosses) {
      try {
        const pack = packOf(gitPlace(repository, facts.env, TIME_LIMIT_MS), tips, staying, Math.max(1, this.room));
        this.spend(pack.length);
        this.savedOf(repository).packs.push(this.staging.addBytes(pack));
        if (stash) this.savedOf(repository).stashes.push({ commit: stash.commit, message: stash.message });
      } catch (error) {
        this.failed(usersInGit.has(label) ? label : undefined, error);
      }
    }
    for (const { repository, refs = [], index = [] } of plan.gitChanges) {
      try {
        if (refs.length > 0) Object.assign(this.savedOf(repository).refs, refsNow(repository, refs));
        if (index.length > 0) Object.assign(this.savedOf(repository).index, indexNow(repository, index));
      } catch (error) {
        this.failed(undefined, error);
      }
    }
  }

  private savedOf({ root, gitDir }: Repository): SavedRepository {
    const saved = this.repositories.get(gitDir) ?? { root, gitDir, refs: {}, index: {}, stashes: [], packs: [] };
    this.repositories.set(gitDir, saved);
    return saved;
  }

  private spend(bytes: number): void {
    const { maxCallMb, maxTotalMb } = this.request.caps;
    if (performance.now() > this.deadline) throw new Error('saving takes too long');
    if (footprint(bytes) > this.room)
      throw new Error(`one call may save at most ${Math.min(maxCallMb, maxTotalMb)} MB`);
    this.room -= footprint(bytes);
  }

  /** `users` names what could not be saved, if it is the user's. */
  private failed(users: string | undefined, error: unknown): void {
    this.partial = true;
    if (users === undefined) return;
    this.unsaved.push(users);
    this.reason ??= reasonOf(error);
  }
}
