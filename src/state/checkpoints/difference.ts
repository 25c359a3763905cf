// Compares a snapshot with the disk as it is now. It changes nothing.
import { readlinkSync } from 'node:fs';
import { unlessGitFails } from '../../base/errors.js';
import { foldersAbove } from '../../core/loss/step.js';
import type { DiskEntry, WorkFacts } from '../../core/model/work.js';
import { blobOf, entryAt } from '../facts/walk.js';
import { indexNow, refsNow } from './git-state.js';
import type { Manifest, SavedFile, SavedRepository } from './manifest.js';
import { hashOfFile } from './staging.js';

export interface FileChange {
  readonly saved: SavedFile;
  /** What is there now. */
  readonly present?: DiskEntry;
}

export interface Difference {
  /** Folders come before what they hold. */
  readonly files: readonly FileChange[];
  /** Only the refs, index entries and stashes that differ. */
  readonly repositories: readonly SavedRepository[];
  /** What cannot be put back, each with its reason. */
  readonly blocked: readonly string[];
}

export const isEmpty = ({ files, repositories, blocked }: Difference): boolean =>
  files.length + repositories.length + blocked.length === 0;

export function differenceOf(manifest: Manifest, work: WorkFacts): Difference {
  const saved = new Map(manifest.files.map((file) => [file.path, file]));
  const files: FileChange[] = [];
  const blocked: string[] = [];
  for (const file of manifest.files.toSorted((a, b) => (a.path < b.path ? -1 : 1))) {
    const obstacle = obstacleAbove(file.path);
    // Undoing a session: a path that was a file at first cannot hold what came later.
    if (foldersAbove(file.path).some((folder) => /^(file|symlink)$/.test(saved.get(folder)?.kind ?? ''))) continue;
    if (obstacle && file.kind === 'absent') continue;
    if (obstacle && saved.get(obstacle.path)?.kind !== 'directory') {
      blocked.push(`${file.path}: ${obstacle.path} is now a ${obstacle.kind}. Move it away, then undo again.`);
      continue;
    }
    const present = obstacle ? undefined : entryAt(file.path);
    if (!isAsSaved(file, present)) files.push({ saved: file, present });
  }
  const repositories = manifest.repositories.flatMap((repository) => {
    const differing = unlessGitFails(null, () => repositoryDifference(repository, work));
    if (differing === null) blocked.push(`${repository.root}: git cannot read this repository any more.`);
    return differing ?? [];
  });
  return { files, repositories, blocked };
}

/** A symlink or file where the path needs a folder. Snapshots hold real paths, so it has been put there since. */
export function obstacleAbove(path: string): DiskEntry | undefined {
  for (const folder of foldersAbove(path).reverse()) {
    const entry = entryAt(folder);
    if (entry?.kind !== 'directory') return entry;
  }
  return undefined;
}

function isAsSaved(saved: SavedFile, present: DiskEntry | undefined): boolean {
  if (saved.kind === 'absent' || present?.kind !== saved.kind) return saved.kind === 'absent' && !present;
  if (saved.kind === 'symlink') return readlinkSync(saved.path) === saved.to;
  if (saved.kind === 'directory' || saved.mode !== present.mode) return saved.mode === present.mode;
  if (saved.size !== present.size) return false;
  return 'object' in saved.content
    ? hashOfFile(saved.path) === saved.content.object
    : blobOf(present) === saved.content.blob;
}

function repositoryDifference(saved: SavedRepository, work: WorkFacts): SavedRepository | undefined | null {
  const repository = work.repository(saved.root, { gitDir: saved.gitDir, workTree: saved.root });
  if (!repository || !work.entry(saved.gitDir)) return null;
  const differing = (wanted: SavedRepository['refs'], now: SavedRepository['refs']) =>
    Object.fromEntries(Object.entries(wanted).filter(([name, value]) => now[name] !== value));
  const refs = differing(saved.refs, refsNow(repository, Object.keys(saved.refs)));
  const index = differing(saved.index, indexNow(repository, Object.keys(saved.index)));
  const stashes = saved.stashes.filter(({ commit }) => !repository.stashes().some((stash) => stash.commit === commit));
  const differs = Object.keys(refs).length + Object.keys(index).length + stashes.length > 0;
  return differs ? { ...saved, refs, index, stashes } : undefined;
}
