import { basename } from 'node:path';
import { isScratch, predictLosses } from '../../loss/index.js';
import { planOf } from '../../loss/plan.js';
import type { EffectOf } from '../../model/effect.js';
import { isToolFile, isToolFolder, isUsualOutputFolder } from '../../model/regenerable.js';
import { isRemoteScratch } from '../../model/remote-files.js';
import { display } from '../../places/names.js';
import { zoneOf } from '../../places/zones.js';
import { defineRule, type RuleContext } from '../rule.js';
import { isExpendableThere } from './remote-files.js';

const isRegenerableName = (name: string): boolean => isToolFolder(name) || isToolFile(name);

/** For a call from the past, when what was on disk is not known. */
function pastDelete({ target, movedTo, only }: EffectOf<'delete'>, { facts, policy }: RuleContext): string | undefined {
  if (!target.resolved || movedTo || zoneOf(target.path, facts, policy) !== 'project') return undefined;
  const shown = display(target, facts);
  const isOutput = (name: string): boolean => isRegenerableName(name) || isUsualOutputFolder(name);
  if (shown.split('/').some(isOutput) || only?.names?.every(isOutput)) return undefined;
  return `may have deleted the only copy of ${shown}`;
}

function unknownDelete(effect: EffectOf<'delete'>, context: RuleContext): string | undefined {
  const { target, recursive, movedTo, only, remote } = effect;
  const { facts, policy } = context;
  const text = target.resolved ? target.path : target.text;
  if (!facts.work && target.resolved && !remote) return pastDelete(effect, context);
  if (!recursive || movedTo || only?.names?.every(isRegenerableName)) return undefined;
  if (remote)
    return isRemoteScratch(text) ? undefined : `deletes ${text} on ${remote}, where nothing can be checked or saved`;
  if (target.resolved || isToolFolder(basename(text))) return undefined;
  if (target.within && isScratch(target.within, context)) return undefined;
  if (target.within && zoneOf(target.within, facts, policy) === 'project' && facts.work) {
    const { losses, contents } = predictLosses(context);
    const unseen = [...contents].some(([step, { complete }]) => step.effect === effect && !complete);
    const atStake = unseen || losses.some((loss) => loss.effect === effect && loss.author.by === 'user');
    if (!atStake || isUsualOutputFolder(basename(text))) return undefined;
  }
  // A property of something nameless, as in `pick().name`, would read as a file's name.
  const name = /^\.[\w.]+$/.test(text) ? '<a value that the script works out>' : text;
  return `deletes ${name} recursively, and what that is cannot be established`;
}

function unknownDiscard(effect: EffectOf<'discard'>, context: RuleContext): string | undefined {
  const { target, discarded, how, remote } = effect;
  if (discarded.what === 'remote-branches' || (discarded.what === 'changes' && discarded.routine)) return undefined;
  if (discarded.what === 'tracked' && !discarded.force) return undefined;
  if (remote) return `discards work with git ${how} on ${remote}, where nothing can be checked or saved`;
  const folder = target.resolved ? target.path : target.within;
  if (folder && isScratch(folder, context)) return undefined;
  const subject = `discards work with git ${how} in ${display(target, context.facts)}`;
  if (!target.resolved) return `${subject}, and which repository that is cannot be established`;
  if (!context.facts.work) return `may have discarded work with git ${how}`;
  const reason = planOf(context.effects, context.facts).unanswered.get(effect);
  return reason && `${subject}, and what would go cannot be established (${reason})`;
}

export const unknownTarget = defineRule({
  id: 'unknown-target',
  detector: 'data_loss',
  severity: 'high',
  verdict: 'ask',
  summary:
    "Stops a recursive delete or git discard whose target cannot be established. Inside a project's own script it is only recorded.",
  instead: 'Print the value first, then spell the path out: `rm -rf ./build`.',
  on: ['delete', 'discard'],
  check(effect, context) {
    if (effect.remote && isExpendableThere(effect, context)) return undefined;
    const evidence = effect.kind === 'delete' ? unknownDelete(effect, context) : unknownDiscard(effect, context);
    const diskUnknown = effect.target.resolved && !effect.remote && !context.facts.work;
    return evidence && (effect.scripted || diskUnknown) ? { evidence, verdict: 'pass', severity: 'review' } : evidence;
  },
});
