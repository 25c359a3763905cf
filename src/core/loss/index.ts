// What a call would delete or discard that has no other copy, and whose work that is.

import { basename, dirname } from 'node:path';
import { unlessGitFails } from '../../base/errors.js';
import { isWithin } from '../../base/paths.js';
import { rememberedFor } from '../../base/remembered.js';
import type { Effect } from '../model/effect.js';
import type { Facts } from '../model/facts.js';
import type { Policy } from '../model/policy.js';
import { isHandMade, isToolFile, isToolFolder } from '../model/regenerable.js';
import type { Author, Contents, DiskEntry, Version, WorkFacts } from '../model/work.js';
import { zoneOf } from '../places/zones.js';
import { lastDeletes } from './last-delete.js';
import { planOf } from './plan.js';
import { isVirtual, type StepOf } from './step.js';

/** Nothing in a scratch folder is asked about, so a large one is not worth looking through. */
const MAX_SCRATCH_ENTRIES = 1000;

export interface Loss {
  readonly effect: Effect;
  readonly path: string;
  readonly author: Author;
  /** Where inside git it was, unless it is a file on disk: "stash@{0}". */
  readonly inGit?: string;
  /** Not asked about: see `Step`. */
  readonly routine?: boolean;
  readonly perhaps?: boolean;
}

export interface PredictedLosses {
  readonly losses: readonly Loss[];
  /** What lies below each path that the call deletes or moves. Empty if it only moves. */
  readonly contents: ReadonlyMap<StepOf<'delete'>, Contents>;
}

export interface LossContext {
  readonly effects: readonly Effect[];
  readonly facts: Facts;
  readonly policy: Policy;
}

/** Temp folders, caches and the agent's notes. */
export const isScratch = (path: string, { facts, policy }: Omit<LossContext, 'effects'>): boolean =>
  ['temp', 'cache', 'agent'].includes(zoneOf(path, facts, policy));

const isInsideGit = (path: string): boolean => /\/\.git(\/|$)/.test(path);

const weighed = rememberedFor((_effects: readonly Effect[], context: LossContext) => weigh(context));

export const predictLosses = (context: LossContext): PredictedLosses => weighed(context.effects, context);

/** Whose work would be lost with a file on disk; undefined if nobody's. */
export function ownerOf(entry: DiskEntry, work: WorkFacts, context: Omit<LossContext, 'effects'>): Author | undefined {
  const { kind, size, path } = entry;
  if (kind === 'directory' || size === 0 || isInsideGit(path) || isToolFile(basename(path))) return undefined;
  if (kind === 'symlink' && isToolFolder(basename(path))) return undefined;
  const isInScratch = isScratch(path, context);
  if (!isInScratch && !work.regenerable(dirname(path))) return work.committed(entry) ? undefined : work.authorOf(entry);
  // Neither a cache nor a build gives back what was moved there, or what no build makes.
  const author = work.authorOf(entry);
  const isKept = !isInScratch && isHandMade(basename(path)) && !path.split('/').some(isToolFolder);
  return author.by === 'user' && (author.moved || isKept) ? author : undefined;
}

function contentsOf(step: StepOf<'delete'>, work: WorkFacts, scratch: boolean): Contents {
  const { path, recursive, named } = step;
  if (recursive) return work.contents(path, { named, maxEntries: scratch ? MAX_SCRATCH_ENTRIES : undefined });
  const entry = work.entry(path);
  return { entries: entry && entry.kind !== 'directory' ? [entry] : [], gitDirs: [], complete: true };
}

/** With more deletes than this, asking git about the whole work tree is quicker than looking at each file. */
const MANY_DELETES = 50;

function isAllCommitted({ path, effect }: StepOf<'delete'>, work: WorkFacts): boolean {
  const root = effect.kind === 'delete' && effect.only ? work.repository(path)?.root : undefined;
  if (root === undefined || root === path || isInsideGit(path)) return false;
  // Asked at its root, so that every folder gets the answer of one look.
  return unlessGitFails(false, () => work.repository(root)?.isClean(path) ?? false);
}

function weigh(context: LossContext): PredictedLosses {
  const { effects, facts } = context;
  const contents = new Map<StepOf<'delete'>, Contents>();
  const losses: Loss[] = [];
  const work = effects.some(({ kind }) => kind === 'delete' || kind === 'discard') ? facts.work : undefined;
  if (!work) return { losses, contents };

  const { steps, gitLosses } = planOf(effects, facts);
  const deletes = steps.filter((step) => step.kind === 'delete');
  const lastDeleteOf = lastDeletes(steps, facts.files);
  const weighed = new Set<string>();
  const isNew = (path: string): boolean => {
    if (weighed.has(path)) return false;
    weighed.add(path);
    return true;
  };
  const survives = (path: string): DiskEntry | undefined => (lastDeleteOf(path) ? undefined : work.entry(path));

  /** A backup of a file that stays, a file that was unpacked, or one that another work tree has too. */
  const isCopy = (entry: DiskEntry, author: Author): boolean => {
    if (author.by === 'agent') return author.edits === 0 && entry.modified < entry.born - 1000;
    if (author.copyOf && survives(author.copyOf)) return true;
    const [own] = facts.projectRoots.filter((root) => isWithin(entry.path, root)).sort((a, b) => b.length - a.length);
    return facts.projectRoots.some((root) => {
      const twin = own && root !== own ? survives(root + entry.path.slice(own.length)) : undefined;
      return twin?.kind === 'file' && twin.size === entry.size && work.blobOf(twin) === work.blobOf(entry);
    });
  };

  const weighFile = (entry: DiskEntry): void => {
    const step = entry.kind !== 'directory' && isNew(entry.path) ? lastDeleteOf(entry.path) : undefined;
    const author = step && ownerOf(entry, work, context);
    if (!step || !author || isCopy(entry, author)) return;
    losses.push({ effect: step.effect, path: entry.path, author, routine: step.routine, perhaps: step.perhaps });
  };
  const weighVersions = (effect: Effect, inGit: string, versions: readonly Version[]): void => {
    for (const version of versions) {
      const onDisk = survives(version.path);
      if (isToolFile(basename(version.path)) || (onDisk && work.blobOf(onDisk, version.blob) === version.blob))
        continue;
      losses.push({ effect, path: version.path, author: work.authorOf(version), inGit });
    }
  };

  for (const step of deletes.some(({ moved }) => !moved) ? deletes : []) {
    if (isVirtual(step.path) || (deletes.length > MANY_DELETES && isAllCommitted(step, work))) continue;
    const found = contentsOf(step, work, isScratch(step.path, context));
    contents.set(step, found);
    found.entries.forEach(weighFile);
    for (const gitDir of found.gitDirs.filter((path) => isNew(path) && !isScratch(path, context))) {
      const end = lastDeleteOf(gitDir);
      if (!end) continue;
      const { effect, perhaps } = end;
      if (holdsUsersHistory(gitDir, work)) losses.push({ effect, perhaps, path: gitDir, author: { by: 'user' } });
    }
  }
  for (const loss of gitLosses.filter(({ repository }) => !isScratch(repository.root, context))) {
    weighVersions(loss.effect, loss.label, loss.versions);
  }
  return { losses, contents };
}

/** Whether a repository has stashes or unpushed commits that are not the agent's. If git cannot say, it may. */
export function holdsUsersHistory(gitDir: string, work: WorkFacts): boolean {
  const repository = work.repository(dirname(gitDir));
  if (!repository) return false;
  return unlessGitFails(true, () => {
    const branches = [...repository.refs()].flatMap(([name, id]) => (name.startsWith('refs/heads/') ? id : []));
    const isAgents = (blob: string): boolean => work.authorOf({ path: gitDir, blob, mode: '' }).by === 'agent';
    // The agent made the repository, and nobody else has committed to it.
    if (branches.length > 0 && branches.every(isAgents) && repository.stashes().length === 0) return false;
    const tips = [...branches, repository.commitOf('HEAD') ?? [], ...repository.stashes().map(({ commit }) => commit)];
    const staying = repository.stayingIds({ refs: 'remote', without: [], also: [] });
    const { versions } = repository.commitsOnlyIn(tips.flat(), staying);
    return versions.some((version) => work.authorOf(version).by === 'user');
  });
}
