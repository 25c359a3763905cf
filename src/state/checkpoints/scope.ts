// What to look at around a call. In the project that is everything; elsewhere, only prediction can say.

import { dirname, resolve } from 'node:path';
import { isWithin, outermost } from '../../base/paths.js';
import { onlyLooks } from '../../core/effects/read-only.js';
import { isScratch, type LossContext } from '../../core/loss/index.js';
import { planOf } from '../../core/loss/plan.js';
import { isVirtual } from '../../core/loss/step.js';
import type { Call } from '../../core/model/call.js';
import type { Effect, EffectOf } from '../../core/model/effect.js';
import type { Facts } from '../../core/model/facts.js';
import { isScannable, zoneOf } from '../../core/places/zones.js';
import { isCredentialStore } from '../../core/secrets/stores.js';
import { isOrdinaryFolder } from './ordinary-folder.js';
import type { NamedPath, Scope } from './steps.js';

const MAX_NAMED = 20_000;
const MAX_HANDED = 200;
/** The program may well only read the folder, so saving it must stay quick. */
const MAX_HANDED_FOLDER_BYTES = 32 * 2 ** 20;

const isCode = ({ kind }: Call['actions'][number]): boolean => ['shell', 'exec', 'mcp', 'opaque'].includes(kind);

/** Going by the call alone, as after it has run. */
export const mayHaveWritten = ({ actions }: Call): boolean =>
  actions.some((action) => isCode(action) || ['write', 'delete', 'move'].includes(action.kind));

function changesNothing(effect: Effect): boolean {
  if (effect.kind === 'run') return onlyLooks(effect);
  if (effect.kind === 'write') return effect.target.resolved && /^\/dev\/(?!shm\/)/.test(effect.target.path);
  return effect.kind === 'read' || effect.kind === 'connect' || effect.kind === 'reveal';
}

/** Undefined if the call only reads. */
export function scopeOf(call: Call, context: LossContext): Scope | undefined {
  const { effects, facts } = context;
  const isOpaque = call.actions.some(({ kind }) => kind === 'mcp' || kind === 'opaque');
  if (!isOpaque && effects.every(changesNothing)) return undefined;

  const named = new Map<string, NamedPath>();
  const name = (path: string, always: boolean, isBrief = false): void => {
    if (isVirtual(path) || named.size >= MAX_NAMED || !isScannable(path, facts)) return;
    if (zoneOf(path, facts) === 'device' || /^\/(proc|sys)\//.test(path) || isWithin(path, facts.stateDir)) return;
    const isInProject = facts.projectRoots.some((root) => isWithin(path, root));
    const top = isInProject ? path : firstMissing(path, facts);
    named.set(top, { path: top, always: always || named.get(top)?.always, brief: isBrief || isScratch(path, context) });
  };
  const isFolder = (path: string): boolean => facts.files.kind(path) === 'directory';

  for (const step of planOf(effects, facts).steps) {
    // The user's work stays covered wherever it is moved to.
    if (step.kind === 'copy')
      name(step.to, !isFolder(step.path) || (isMoved(step.path, effects) && !facts.work?.regenerable(step.path)));
    else
      name(step.path, facts.files.kind(step.path) ? !isFolder(step.path) : step.kind !== 'delete' && isFileWrite(call));
  }
  for (const effect of effects.filter(({ remote }) => !remote)) {
    const makesRepository = effect.kind === 'keep' && effect.kept.what === 'repository';
    if ((effect.kind === 'permit' || makesRepository) && 'target' in effect && effect.target.resolved)
      name(effect.target.path, false, true);
  }
  const workplaces = foldersWorkedIn(call, effects, facts);
  const neighbours = workplaces
    .flatMap((folder) => facts.work?.repository(folder)?.root ?? [])
    .filter((root) => zoneOf(root, facts) === 'outside' && isOrdinaryFolder(root, facts));
  const isInNeighbour = (path: string): boolean => neighbours.some((root) => isWithin(path, root));
  // Where a file is known to land in a folder, as with `cp a ~/Desktop`, the rest of it is not at stake.
  const destinations = new Set([...named.keys()].map((path) => dirname(path)));
  for (const path of [...handedPaths(call, effects, facts).filter((one) => !destinations.has(one)), ...workplaces]) {
    if (named.has(path) || isInNeighbour(path)) continue;
    if (!isFolder(path)) name(path, false, true);
    else if (isOrdinaryFolder(path, facts)) named.set(path, { path, brief: true, maxBytes: MAX_HANDED_FOLDER_BYTES });
  }

  const places = [
    call.cwd,
    ...named.keys(),
    ...effects.flatMap((effect) => (effect.kind === 'run' && effect.cwd) || []),
  ];
  const isVisited = (root: string, at: number): boolean => at === 0 || places.some((place) => isWithin(place, root));
  const roots = [...facts.projectRoots.filter(isVisited), ...context.policy.scope.filter((root) => isVisited(root, 1))];
  const repositories = effects.flatMap((effect) => otherRepository(effect, facts) ?? []);
  return {
    roots: outermost([...roots, ...repositories, ...neighbours].filter((root) => isScannable(root, facts))),
    named: [...named.values()],
    exact: isFileWrite(call) || undefined,
  };
}

const isFileWrite = ({ actions }: Call): boolean => !actions.some(isCode);

const isMoved = (path: string, effects: readonly Effect[]): boolean =>
  effects.some(
    (effect) => effect.kind === 'delete' && effect.movedTo && effect.target.resolved && effect.target.path === path,
  );

/** The folders that a call makes on the way are its work too. */
function firstMissing(path: string, { files }: Facts): string {
  let top = path;
  while (!files.kind(dirname(top))) top = dirname(top);
  return top;
}

/** A repository outside the project in which the call stages, commits or discards. */
function otherRepository(effect: Effect, { work }: Facts): string | undefined {
  if ((effect.kind !== 'discard' && effect.kind !== 'keep') || effect.remote || !effect.target.resolved)
    return undefined;
  if (effect.kind === 'keep' && effect.kept.what === 'repository') return undefined;
  return work?.repository(effect.target.path, effect.layout)?.root;
}

/** The folders outside the project in which a program that may write runs. */
function foldersWorkedIn(call: Call, effects: readonly Effect[], facts: Facts): string[] {
  const folders = new Set(writingRuns(effects).map(({ cwd = call.cwd }) => cwd));
  const isOutside = (path: string): boolean => !facts.projectRoots.some((root) => isWithin(path, root));
  return [...folders]
    .filter(isOutside)
    .map(facts.files.realPath)
    .filter((path) => isOutside(path) && facts.files.kind(path) === 'directory');
}

export const writingRuns = (effects: readonly Effect[]): EffectOf<'run'>[] =>
  effects.filter((effect) => effect.kind === 'run').filter((run) => !run.remote && !onlyLooks(run));

/** The user's files and folders outside the project that a program is handed, and the paths there that it may be told to make. */
function handedPaths(call: Call, effects: readonly Effect[], facts: Facts): string[] {
  const isOpaque = call.actions.some(({ kind }) => kind === 'mcp' || kind === 'opaque');
  const runs = writingRuns(effects);
  if (!isOpaque && runs.length === 0) return [];
  const inputs = isOpaque
    ? Object.values(call.input)
        .flat()
        .filter((value) => typeof value === 'string')
    : [];
  const words = [
    ...inputs.map((word) => ({ word, cwd: call.cwd })),
    ...runs.flatMap(({ args, cwd = call.cwd }) => args.flatMap(pathsInWord).map((word) => ({ word, cwd }))),
  ];
  const read = effects.flatMap((effect) =>
    effect.kind === 'read' && !effect.remote && effect.target.resolved ? effect.target.path : [],
  );
  const spelled = words
    .filter(({ word }) => word.length < 1000 && !/^-|[\n\0]/.test(word))
    .map(({ word, cwd }) => resolve(cwd, word.replace(/^~(?=\/)/, facts.home)))
    .filter((path) => !facts.projectRoots.some((root) => isWithin(path, root)));
  const isWorthSaving = (path: string): boolean => {
    const kind = facts.files.kind(path);
    if (kind === undefined ? facts.files.kind(dirname(path)) !== 'directory' : kind !== 'file' && kind !== 'directory')
      return false;
    return ['outside', 'temp'].includes(zoneOf(path, facts)) && !isCredentialStore({ resolved: true, path }, facts);
  };
  return [...new Set([...spelled, ...read])].slice(0, MAX_HANDED).map(facts.files.realPath).filter(isWorthSaving);
}

/** The word itself, the value in `key=value`, and the paths that inline code quotes. */
const pathsInWord = (word: string): string[] => [
  word.replace(/^[\w-]+=/, ''),
  ...(word.match(/(?<=['"])(\/|~\/|\.\.\/)[^'"\n]+(?=['"])/g) ?? []),
];
