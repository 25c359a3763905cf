// What an agent's steps left behind: files, hosts, pushes, and calls that can be undone.
import { posix } from 'node:path';
import { isWithin } from '../../base/paths.js';
import type { EffectSummary } from '../../core/model/event.js';
import { isToolFolder, isUsualOutputFolder } from '../../core/model/regenerable.js';
import type { AgentReport, ChangedFile } from './report-model.js';
import { type Step, wentAhead } from './steps.js';

const TEMP = /^(\/private)?\/(tmp|var\/(tmp|folders))\//;

export function tracesOf(
  steps: readonly Step[],
  undone: ReadonlySet<string>,
  project = '',
): Pick<AgentReport, 'files' | 'hosts' | 'pushes' | 'undoable'> {
  // A failed command may have done half its work; a failed Edit has done nothing.
  const done = steps.filter(
    (step) => wentAhead(step) && (step.status !== 'failed' || step.effects.some(({ kind }) => kind === 'run')),
  );
  const contacts = done.flatMap(({ effects }) => effects).filter(({ kind }) => kind === 'connect' || kind === 'upload');
  return {
    files: filesOf(done, project),
    hosts: [...new Set(contacts.map(({ target }) => target))],
    pushes: [...new Set(done.filter(pushed).map(({ subject }) => subject))],
    undoable: done.flatMap(({ call, changes, tool, subject }) => {
      const takesAway = changes && (changes.changed || changes.deleted || changes.findings);
      const undoId = call?.undoId ?? (takesAway ? changes.undoId : undefined);
      return undoId ? { undoId, tool, subject, undone: undone.has(undoId) } : [];
    }),
  };
}

const pushed = ({ status, effects }: Step): boolean =>
  status !== 'failed' && effects.some(({ kind, target, how }) => kind === 'run' && target === 'git' && how === 'push');

function changesIn({ kind, target, how, remote, paths = [] }: EffectSummary): ChangedFile[] {
  const path = remote ? `${remote}:${target}` : target;
  if (kind === 'write' && !target.startsWith('/dev/')) return [{ path, change: 'written' }];
  if (kind === 'delete') return [{ path, change: 'deleted' }];
  const change = how === 'rm' ? 'deleted' : 'discarded';
  return paths.map((spec) => ({ path: posix.isAbsolute(spec) ? spec : posix.join(path, spec), change }));
}

function observedIn({ changes }: Step): ChangedFile[] {
  const { created = [], changed = [], moved = [], deleted = [] } = changes ?? {};
  return [
    ...[...created, ...changed, ...moved.map(({ to }) => to)].map((path) => ({ path, change: 'written' }) as const),
    ...[...deleted, ...moved.map(({ from }) => from)].map((path) => ({ path, change: 'deleted' }) as const),
  ];
}

/** Had the file held anything, the call would have come with a snapshot. */
const makesAnew = ({ call }: Step, { kind, how }: EffectSummary): boolean =>
  kind === 'write' && (call ? how === 'replace' && !call.undoId && call.outcome === 'passed' : how === 'create');

/** A folder called `build` may hold source. Output is neither written with a file tool nor saved for undo. */
const handlesSource = ({ call, effects }: Step): boolean =>
  call !== undefined && (call.undoId !== undefined || effects.every(({ kind }) => kind !== 'run'));

function filesOf(steps: readonly Step[], project: string): ChangedFile[] {
  const files = new Map<string, ChangedFile>();
  const made = new Set<string>();
  const source = new Set<string>();
  const flagged = new Set<string>();
  for (const step of steps) {
    for (const { effect } of step.findings) if (effect) flagged.add(effect.target);
    for (const effect of step.effects) {
      for (const file of changesIn(effect)) {
        if (!files.has(file.path) && makesAnew(step, effect)) made.add(file.path);
        if (handlesSource(step)) source.add(file.path);
        files.set(file.path, file);
      }
    }
    for (const file of observedIn(step)) {
      if (!files.has(file.path) && step.changes?.created?.includes(file.path)) made.add(file.path);
      source.add(file.path);
      if (files.get(file.path)?.change !== 'discarded') files.set(file.path, file);
    }
  }
  const parents = new Set([...files.keys()].map((path) => posix.dirname(path)));
  const isByProduct = ({ path, change }: ChangedFile): boolean => {
    if (change === 'deleted' ? made.has(path) : change === 'written' && parents.has(path)) return true;
    // `curfew run` names only the folder where files change in bulk: `.git`, caches, the agent's state.
    if (path.endsWith('/')) return true;
    if (!isWithin(path, project)) return TEMP.test(path);
    return (
      !source.has(path) &&
      path
        .slice(project.length)
        .split('/')
        .some((name) => isToolFolder(name) || isUsualOutputFolder(name))
    );
  };
  return [...files.values()].map((file) =>
    !flagged.has(file.path) && isByProduct(file) ? { ...file, byProduct: true } : file,
  );
}
