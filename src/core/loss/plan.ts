// Turns a call's effects into steps on paths. Git is asked only if the call deletes or discards something.

import { GitError } from '../../base/errors.js';
import { isWithin } from '../../base/paths.js';
import { rememberedFor } from '../../base/remembered.js';
import type { Effect, EffectOf } from '../model/effect.js';
import type { Facts } from '../model/facts.js';
import { isVital, zoneOf } from '../places/zones.js';
import { patternMatcher } from '../shell/patterns.js';
import { staysMissing } from './missing.js';
import { GitReplay } from './replay.js';
import type { Plan, Step } from './step.js';

/** Made once for a list of effects: several rules and then the snapshot all need it. */
export const planOf = rememberedFor(makePlan);

function makePlan(effects: readonly Effect[], facts: Facts): Plan {
  const plan: Plan = { steps: [], gitLosses: [], gitChanges: [], unanswered: new Map() };
  const replays = new Map<string, GitReplay>();
  const newRepositories: string[] = [];
  const lastLoss = effects.findLastIndex(({ kind }) => kind === 'delete' || kind === 'discard');

  const replay = (effect: EffectOf<'keep' | 'discard'>, folder: string): void => {
    const repository = facts.work?.repository(folder, effect.layout);
    if (effect.kind === 'keep' && effect.kept.what === 'repository') newRepositories.push(folder);
    // Until the call has made its new repository, the one found on disk is the one around it.
    if (!repository || newRepositories.some((root) => isWithin(folder, root) && !isWithin(repository.root, root)))
      return;
    const state = replays.get(repository.gitDir) ?? new GitReplay(plan);
    replays.set(repository.gitDir, state);
    try {
      if (effect.kind === 'keep') state.keep(effect.kept, { effect, repository });
      else state.discard(effect.discarded, { effect, repository });
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      if (effect.kind === 'discard') plan.unanswered.set(effect, error.message);
    }
  };

  effects.forEach((effect, at) => {
    if (effect.remote) return;
    if (effect.kind === 'write') plan.steps.push(...writeSteps(effect, facts));
    else if (effect.kind === 'delete') plan.steps.push(...deleteSteps(effect, facts));
    else if ((effect.kind === 'keep' || effect.kind === 'discard') && effect.target.resolved && at <= lastLoss) {
      const isNew = effect.kind === 'keep' && effect.kept.what === 'repository';
      if (isNew || !staysMissing(effect.target.path, effects, at, facts)) replay(effect, effect.target.path);
    }
  });
  return plan;
}

/** Folders such as `/` and the temp roots are stopped by name, and are far too large to look through. */
const isSearchable = (path: string, facts: Facts): boolean =>
  !isVital(path, facts) && !facts.tempRoots.includes(path) && zoneOf(path, facts) !== 'device';

function writeSteps(effect: EffectOf<'write'>, facts: Facts): Step[] {
  const { target, how, copyOf } = effect;
  const replaces = how === 'replace' || how === 'edit';
  const path = target.resolved ? target.path : target.within;
  if (path === undefined || !isSearchable(path, facts)) return [];
  if (!target.resolved) return how === 'edit' ? [{ kind: 'overwrite', path, effect, perhaps: true }] : [];
  if (copyOf?.resolved) return [{ kind: 'copy', path: copyOf.path, to: path, replaces, effect }];
  return [{ kind: replaces ? 'overwrite' : 'add', path, effect }];
}

function deleteSteps(effect: EffectOf<'delete'>, facts: Facts): Step[] {
  const { target, recursive, movedTo, packed, only } = effect;
  const path = target.resolved ? target.path : target.within;
  if (path === undefined || !isSearchable(path, facts)) return [];
  // Letter case is ignored, as `find -iname` and macOS do.
  const matchers = only?.names?.map((glob) => patternMatcher(glob.toLowerCase()));
  const named = matchers && ((name: string) => matchers.some((matches) => matches(name.toLowerCase())));
  if (!target.resolved) return movedTo ? [] : [{ kind: 'delete', path, recursive: true, named, effect, perhaps: true }];
  if (movedTo && !movedTo.resolved) return [];
  const moved = movedTo !== undefined && zoneOf(movedTo.path, facts) !== 'device';
  const deletion: Step = { kind: 'delete', path, recursive: recursive || moved, named, moved, effect };
  if (!moved || !packed) return [deletion];
  return [{ kind: 'copy', path, to: movedTo.path, replaces: false, packed, effect }, deletion];
}
