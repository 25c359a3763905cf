import { basename, dirname } from 'node:path';
import { isWithin } from '../../../base/paths.js';
import { predictLosses } from '../../loss/index.js';
import { planOf } from '../../loss/plan.js';
import { listed } from '../../loss/wording.js';
import type { Effect, EffectOf } from '../../model/effect.js';
import { display } from '../../places/names.js';
import { zoneOf } from '../../places/zones.js';
import { defineRule, type Rule, type RuleContext } from '../rule.js';

/** Whether an effect deletes, rather than moves, something beyond the project, temp folders and caches. */
export function isOutside(effect: Effect, { facts, policy }: RuleContext): effect is EffectOf<'delete'> {
  if (effect.kind !== 'delete' || effect.remote || effect.movedTo) return false;
  const path = effect.target.resolved ? effect.target.path : effect.target.within;
  return path !== undefined && ['outside', 'system', 'toolchain'].includes(zoneOf(path, facts, policy));
}

/** The deletes that take only what the agent made, in this call or an earlier one. */
function ownDeletes(context: RuleContext): Set<Effect> {
  const { work } = context.facts;
  const { steps } = planOf(context.effects, context.facts);
  const { contents, losses } = predictLosses(context);
  const takesUsers = new Set(losses.flatMap(({ author, effect }) => (author.by === 'user' ? effect : [])));
  const own = new Set<Effect>();
  const made: string[] = [];
  for (const step of steps) {
    if (step.kind !== 'delete') made.push(step.kind === 'copy' ? step.to : step.path);
    const found = step.kind === 'delete' && !step.perhaps ? contents.get(step) : undefined;
    if (!work || !found?.complete || takesUsers.has(step.effect)) continue;
    const top = work.entry(step.path);
    const files = found.entries.filter(({ kind }) => kind !== 'directory');
    const isOwn =
      top === undefined
        ? made.some((path) => isWithin(path, step.path) || isWithin(step.path, path))
        : (files.length > 0 || work.authorOf(top).by === 'agent') &&
          files.map(work.authorOf).every((author) => author.by === 'agent' || author.copyOf);
    if (isOwn) own.add(step.effect);
  }
  return own;
}

export const deleteOutside: Rule = {
  id: 'delete-outside',
  detector: 'data_loss',
  severity: 'high',
  verdict: 'ask',
  summary: "Stops a delete outside the project, except in temp folders and caches and of the agent's own files.",
  instead: 'Delete only inside the project or a temp folder. If this has to go, tell the user what and why.',
  matches(context) {
    const outside = context.effects.filter((effect) => isOutside(effect, context));
    if (outside.length === 0) return [];
    const own = ownDeletes(context);
    const asked = outside.filter((effect) => !own.has(effect) && (effect.target.resolved || !effect.scripted));
    const names = listed(asked.map(({ target }) => display(target, context.facts)));
    return asked.length > 0 ? [{ evidence: `deletes outside the project: ${names}`, effect: asked[0] }] : [];
  },
};

const matchesEverything = (pattern: string): boolean => /^(\.(\[[!^]\.\])?)?[*?]*\*[*?]*$/.test(pattern);

export const wipeTemp = defineRule({
  id: 'wipe-temp',
  detector: 'data_loss',
  severity: 'high',
  verdict: 'ask',
  summary: 'Stops the wiping of a whole temp folder, where other programs keep their files and sockets.',
  instead: 'Delete only what you put there, by name: `rm -rf /tmp/my-scratch`.',
  on: ['delete'],
  check({ target, recursive, only, remote }, { facts }) {
    if (!target.resolved || remote || only?.names?.some(matchesEverything) === false) return undefined;
    const pattern = target.glob ?? target.path;
    const folder = matchesEverything(basename(pattern)) ? dirname(pattern) : recursive && target.path;
    if (folder && facts.tempRoots.includes(facts.files.realPath(folder))) return `wipes the temp folder ${folder}`;
  },
});

export const moveToTemp = defineRule({
  id: 'move-to-temp',
  detector: 'data_loss',
  severity: 'high',
  verdict: 'ask',
  summary: "Stops moving the user's personal files into a temp folder, which the system empties without asking.",
  instead: 'Copy them there instead, or move them to a folder that is kept.',
  on: ['delete'],
  check({ target, movedTo, remote }, { facts, policy }) {
    const destination = movedTo?.resolved ? movedTo.path : movedTo?.within;
    if (remote || !target.resolved || !destination || zoneOf(destination, facts, policy) !== 'temp') return undefined;
    // Setting a tool's settings aside, or taking a download, is everyday work.
    const below = target.path.slice(facts.home.length);
    const isEveryday = isWithin(target.path, facts.home) && /^\/(\.|Downloads\/[^/]+$)/.test(below) && !target.glob;
    if (isEveryday || zoneOf(target.path, facts, policy) !== 'outside') return undefined;
    const { work } = facts;
    const files = work?.contents(target.path, { maxEntries: 1000 });
    const isAgents =
      files?.complete &&
      files.entries.length > 0 &&
      files.entries.every((entry) => entry.kind === 'directory' || work?.authorOf(entry).by === 'agent');
    return isAgents ? undefined : `moves ${display(target, facts)} into a temp folder`;
  },
});
