// Lists what a call is about to destroy, and the rest of what undoing it has to put back.
import { dirname } from 'node:path';
import { unlessGitFails } from '../../base/errors.js';
import { isWithin } from '../../base/paths.js';
import { contentsOf, holdsUsersHistory, isScratch, ownerOf, predictLosses } from '../../core/loss/index.js';
import { planOf } from '../../core/loss/plan.js';
import { isVirtual, landing, type Step, type StepOf } from '../../core/loss/step.js';
import type { Effect } from '../../core/model/effect.js';
import type { Facts } from '../../core/model/facts.js';
import type { Policy } from '../../core/model/policy.js';
import type { DiskEntry, WorkFacts } from '../../core/model/work.js';
import { walk } from '../facts/walk.js';

/** What is only moved, or only perhaps touched, is saved if it is no more than this. */
const MAX_BYSTANDERS = 5000;

export interface Doomed {
  readonly entry: DiskEntry;
  readonly effect: Effect;
  /** `users` must be saved, `other` should be, and `scratch` is if it is small. */
  readonly worth: 'users' | 'other' | 'scratch';
  /** It is the only copy of the user's work, though the call may well leave it alone. */
  readonly perhapsUsers?: boolean;
  /** Set if git holds these very bytes, in a repository that stays. */
  readonly inGit?: { readonly gitDir: string; readonly blob: string };
}

export interface Inventory {
  readonly doomed: readonly Doomed[];
  /** Paths that do not exist, and that the call may create. */
  readonly absent: readonly string[];
  /** Folders outside scratch space that hold too much to list. */
  readonly unlisted: readonly string[];
  /** It lists files that the call may well leave alone. */
  readonly generous: boolean;
}

interface Situation {
  readonly effects: readonly Effect[];
  readonly facts: Facts;
  readonly policy: Policy;
}

/** Undefined if the call destroys nothing: it only reads, creates, appends or moves. */
export function inventoryOf(situation: Situation, work: WorkFacts): Inventory | undefined {
  const { steps: all, gitLosses } = planOf(situation.effects, situation.facts);
  const steps = all.filter((step) => !isVirtual(step.path) && !(step.kind === 'copy' && isVirtual(step.to)));
  const listing = new Listing(situation, work, steps);
  for (const step of steps) listing.addDestroyed(step);
  const blind = situation.effects.find(isBlind);
  if (blind) listing.addProject(blind);
  const discards = gitLosses.length > 0 || all.some(({ effect }) => effect.kind === 'discard');
  const deletes = steps.filter((step) => step.kind === 'delete');
  const movesAndDeletes = deletes.some(({ moved }) => moved) && deletes.some(({ moved }) => !moved);
  if (!listing.destroys && !discards && !movesAndDeletes) return undefined;
  for (const step of steps) listing.addDisturbed(step);
  const generous =
    blind !== undefined ||
    steps.some((step) => ('perhaps' in step && step.perhaps) || (step.effect.kind === 'delete' && step.effect.only));
  return { doomed: [...listing.doomed.values()], absent: [...listing.absent], unlisted: listing.unlisted, generous };
}

/** It deletes or edits files, and nothing is known of which. A project's scripts do that in every build. */
function isBlind(effect: Effect): boolean {
  const destroys = effect.kind === 'delete' ? !effect.movedTo : effect.kind === 'write' && effect.how === 'edit';
  const target = 'target' in effect ? effect.target : undefined;
  return destroys && target?.resolved === false && !target.within && !effect.scripted && !effect.remote;
}

class Listing {
  readonly doomed = new Map<string, Doomed>();
  readonly absent = new Set<string>();
  readonly unlisted: string[] = [];
  private readonly deletedGitDirs: string[];
  /** What is moved lives on, unless something else is then written over it. */
  private readonly overwrittenLater = new Set<string>();
  /** The files that the call moves and then deletes. */
  private readonly lost: Set<string>;

  constructor(
    private readonly situation: Situation,
    private readonly work: WorkFacts,
    steps: readonly Step[],
  ) {
    const { contents, losses } = predictLosses(situation);
    const inside = steps.flatMap(
      ({ path, kind }) => (kind === 'delete' && /^.*\/\.git(?=\/objects)/.exec(path)?.[0]) || [],
    );
    this.deletedGitDirs = [...inside, ...[...contents.values()].flatMap(({ gitDirs }) => gitDirs)];
    const sources = new Map<string, string>();
    for (const step of steps.filter(({ kind }) => kind === 'copy' || kind === 'overwrite')) {
      const earlier = sources.get(step.kind === 'copy' ? step.to : step.path);
      if (earlier) this.overwrittenLater.add(earlier);
      if (step.kind === 'copy') sources.set(step.to, step.path);
    }
    this.lost = new Set(losses.map(({ path }) => path));
  }

  get destroys(): boolean {
    return this.doomed.size + this.unlisted.length + this.overwrittenLater.size > 0;
  }

  addDestroyed(step: Step): void {
    const { work } = this;
    if (step.kind === 'delete' && !step.moved) this.addDeleted(step, true);
    else if (step.kind === 'overwrite' && step.perhaps) this.addBystanders(step.path, step.effect);
    else if (step.kind === 'overwrite' || (step.kind === 'copy' && step.replaces)) {
      for (const path of this.written(step)) {
        const entry = work.entry(path);
        if (entry && entry.kind !== 'directory') this.add(entry, step.effect, true);
      }
    }
  }

  addDisturbed(step: Step): void {
    if (step.kind === 'delete' && step.moved) this.addDeleted(step, this.overwrittenLater.has(step.path));
    if (step.kind === 'delete' && step.effect.kind === 'delete') return;
    for (const path of step.kind === 'delete' ? [step.path] : this.written(step)) {
      const entry = this.work.entry(path);
      if (!entry) this.addAbsent(path);
      else if (entry.kind === 'file') this.add(entry, step.effect, false);
      if (step.kind === 'delete') this.addEmptiedFolders(step);
    }
  }

  addProject(effect: Effect): void {
    const [root] = this.situation.facts.projectRoots;
    if (root) this.addBystanders(root, effect);
  }

  /** In a folder too large to list, git still finds the files that matter most. */
  private addBystanders(folder: string, effect: Effect): void {
    const { work } = this;
    const { entries, complete } = work.contents(folder, { maxEntries: MAX_BYSTANDERS });
    const changes = complete
      ? []
      : unlessGitFails([], () => work.repository(folder)?.changes(['.'], 'untracked') ?? []);
    const changed = changes.slice(0, MAX_BYSTANDERS).flatMap(({ path }) => work.entry(path) ?? []);
    for (const entry of [...changed, ...entries]) if (entry.kind === 'file') this.add(entry, effect, false);
  }

  private written(step: Step): string[] {
    if (step.kind !== 'copy') return [step.path];
    const { entries } = this.work.contents(step.path, { maxEntries: MAX_BYSTANDERS });
    return [step.to, ...entries.map(({ path }) => landing(step, path))];
  }

  private addDeleted(step: StepOf<'delete'>, destroyed: boolean): void {
    const scratch = isScratch(step.path, this.situation);
    const found = predictLosses(this.situation).contents.get(step) ?? contentsOf(step, this.work, scratch);
    const certain = destroyed && !step.perhaps;
    if (!found.complete && certain && !scratch) this.unlisted.push(step.path);
    for (const entry of found.entries) this.add(entry, step.effect, certain || this.lost.has(entry.path));
    for (const gitDir of scratch || !certain ? [] : found.gitDirs) {
      const worth = holdsUsersHistory(gitDir, this.work) ? 'users' : 'other';
      const { entries, complete } = walk(gitDir, () => false, { entersGit: true });
      if (!complete && worth === 'users') this.unlisted.push(gitDir);
      for (const entry of entries) this.doomed.set(entry.path, { entry, effect: step.effect, worth });
    }
  }

  private add(entry: DiskEntry, effect: Effect, destroyed: boolean): void {
    const earlier = this.doomed.get(entry.path);
    if (earlier && (earlier.worth === 'users' || !destroyed)) return;
    const scratch = isScratch(entry.path, this.situation);
    const perhapsUsers = ownerOf(entry, this.work, this.situation)?.by === 'user';
    const users = destroyed && perhapsUsers;
    const held = entry.kind === 'file' && !scratch ? this.work.committed(entry) : undefined;
    const stays = held && !this.deletedGitDirs.some((gitDir) => isWithin(held.gitDir, gitDir));
    const inGit = stays && held.blob ? { gitDir: held.gitDir, blob: held.blob } : undefined;
    this.doomed.set(entry.path, {
      entry,
      effect,
      inGit,
      perhapsUsers,
      worth: users ? 'users' : scratch ? 'scratch' : 'other',
    });
  }

  private addAbsent(path: string): void {
    const { files } = this.situation.facts;
    for (let missing = path; !this.absent.has(missing) && !files.kind(missing); missing = dirname(missing)) {
      this.absent.add(missing);
    }
  }

  /** Git removes a folder along with its last file. */
  private addEmptiedFolders({ path, effect }: Step): void {
    const root = this.work.repository(dirname(path))?.root ?? dirname(path);
    for (
      let folder = dirname(path);
      folder.length > root.length && !this.doomed.has(folder);
      folder = dirname(folder)
    ) {
      const entry = this.work.entry(folder);
      if (entry) this.add(entry, effect, false);
    }
  }
}
