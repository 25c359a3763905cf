// What to look at around a call. In the project that is everything; elsewhere, only prediction can say.
import { dirname, resolve } from 'node:path';
import { isWithin } from '../../base/paths.js';
import { onlyLooks } from '../../core/effects/read-only.js';
import { isScratch, type LossContext } from '../../core/loss/index.js';
import { planOf } from '../../core/loss/plan.js';
import { isVirtual } from '../../core/loss/step.js';
import type { Call } from '../../core/model/call.js';
import type { Effect } from '../../core/model/effect.js';
import type { Facts } from '../../core/model/facts.js';
import { isVital, zoneOf } from '../../core/places/zones.js';
import { isCredentialStore } from '../../core/secrets/stores.js';
import type { NamedPath, Scope } from './steps.js';

const MAX_NAMED = 20_000;
const MAX_HANDED = 200;

const isCode = ({ kind }: Call['actions'][number]): boolean => ['shell', 'exec', 'mcp', 'opaque'].includes(kind);

/** Going by the call alone, as after it has run. */
export const mayHaveWritten = ({ actions }: Call): boolean =>
  actions.some((action) => isCode(action) || ['write', 'delete', 'move'].includes(action.kind));

/** A home folder, `/` or a temp root is never looked through. */
export const isScannable = (path: string, facts: Facts): boolean =>
  !isWithin(facts.home, path) && !isVital(path, facts) && !facts.tempRoots.includes(path);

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
  for (const path of handedPaths(call, effects, facts)) name(path, false, true);

  const places = [
    call.cwd,
    ...named.keys(),
    ...effects.flatMap((effect) => (effect.kind === 'run' && effect.cwd) || []),
  ];
  const isVisited = (root: string, at: number): boolean => at === 0 || places.some((place) => isWithin(place, root));
  const roots = [...facts.projectRoots.filter(isVisited), ...context.policy.scope.filter((root) => isVisited(root, 1))];
  const repositories = effects.flatMap((effect) => otherRepository(effect, facts) ?? []);
  return {
    roots: outermost([...roots, ...repositories].filter((root) => isScannable(root, facts))),
    named: [...named.values()],
    exact: isFileWrite(call) || undefined,
  };
}

const isFileWrite = ({ actions }: Call): boolean => !actions.some(isCode);

const isMoved = (path: string, effects: readonly Effect[]): boolean =>
  effects.some(
    (effect) => effect.kind === 'delete' && effect.movedTo && effect.target.resolved && effect.target.path === path,
  );

export const outermost = (folders: readonly string[]): string[] =>
  [...new Set(folders)].filter((folder, _, all) => !all.some((other) => other !== folder && isWithin(folder, other)));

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

/** The user's files outside the project that a program is handed, and the paths there that it may be told to make. */
function handedPaths(call: Call, effects: readonly Effect[], facts: Facts): string[] {
  const isOpaque = call.actions.some(({ kind }) => kind === 'mcp' || kind === 'opaque');
  const runs = effects.filter((effect) => effect.kind === 'run').filter((run) => !run.remote && !onlyLooks(run));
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
    if (kind === undefined ? facts.files.kind(dirname(path)) !== 'directory' : kind !== 'file') return false;
    return ['outside', 'temp'].includes(zoneOf(path, facts)) && !isCredentialStore({ resolved: true, path }, facts);
  };
  return [...new Set([...spelled, ...read])].slice(0, MAX_HANDED).map(facts.files.realPath).filter(isWorthSaving);
}

/** The word itself, the value in `key=value`, and the paths that inline code quotes. */
const pathsInWord = (word: string): string[] => [
  word.replace(/^[\w-]+=/, ''),
  ...(word.match(/(?<=['"])(\/|~\/|\.\.\/)[^'"\n]+(?=['"])/g) ?? []),
];

/** What a call would do that no undo takes back. Each completes "This call …". */
export function lastingEffects(effects: readonly Effect[]): string[] {
  const phrases = effects.flatMap((effect) => {
    if (effect.kind === 'destroy' || effect.kind === 'share' || effect.kind === 'persist') return effect.what;
    if (effect.kind === 'change') return effect.how === 'test' ? [] : effect.what;
    if (effect.kind === 'run')
      return effect.program === 'git' && effect.args.includes('push') && !effect.args.includes('stash')
        ? 'pushed with git'
        : [];
    const changes = effect.kind === 'write' || effect.kind === 'delete' || effect.kind === 'discard';
    return changes && effect.remote ? `changes files on ${effect.remote}` : [];
  });
  return [...new Set(phrases)].slice(0, 10);
}
