// Takes a checkpoint: looks at projects and named paths, and records whatever differs from the last look.
import { lstatSync } from 'node:fs';
import { attempt } from '../../base/errors.js';
import { isWithin } from '../../base/paths.js';
import { Recorder } from './recorder.js';
import { followRename, identityOf, type Root, rootAt, saveRoot } from './roots.js';
import { Scan, TooMuch } from './scan.js';
import { closeAbandoned, isDormant } from './settle.js';
import { type NamedPath, openSteps, type Scope } from './steps.js';
import type { Store } from './store.js';
import type { ProjectWatch } from './watcher.js';

/** A project that could not be looked through this often in a row gets another try only when a session starts. */
const MAX_FAILURES = 3;
/** With a watcher, each look goes on where the last one stopped, so it is worth more of them. */
const MAX_RESUMED = 8;
const QUICK_SCAN_MS = 100;
const MAX_NAMED_ENTRIES = 50_000;
const MAX_BRIEF_ENTRIES = 1000;

export interface CheckpointRequest extends Scope {
  /** `scan` checks on the watcher where that is quick. `retry` always does, and also tries a project that has been too large. */
  readonly thorough?: 'scan' | 'retry';
  /** The step that has just ended, which gets a change sooner than another of its session. */
  readonly ending?: string;
  /** Stands in for a watcher's list. */
  readonly changed?: readonly string[];
}

export interface Checkpoint {
  /** The named paths, with those marked that could not be looked through. */
  readonly named: readonly NamedPath[];
  /** Why it is not whole. */
  readonly problem?: string;
  /** Each watch that has missed nothing, with what remains to be looked at in its project. */
  readonly watches: ReadonlyMap<ProjectWatch, readonly string[]>;
}

/** `then` runs in the same transaction, so that no other look comes between the two. */
export function checkpoint<Result>(
  store: Store,
  request: CheckpointRequest,
  then: (taken: Checkpoint) => Result,
): Result {
  let watches: Checkpoint['watches'] = new Map();
  const result = store.transaction(() => {
    const taken = look(store, request);
    watches = taken.watches;
    return then(taken);
  });
  for (const [watch, left] of watches) watch.confirm(left);
  return result;
}

function finishes(scan: Scan, work: () => void): boolean {
  const { length } = scan.left;
  try {
    work();
    return scan.left.length === length;
  } catch (error) {
    if (error instanceof TooMuch) return false;
    throw error;
  }
}

function look(store: Store, request: CheckpointRequest): Checkpoint {
  const { db, elapsed } = store;
  const { exact, thorough, ending } = request;
  closeAbandoned(store, ending);
  const open = openSteps(db)
    .filter((step) => step.id === ending || !isDormant(step))
    .sort((a, b) => Number(a.id === ending) - Number(b.id === ending));
  const recorder = new Recorder(store, request.roots, open);
  const scan = new Scan(store, recorder);
  const projects = request.roots.map((path) => projectAt(store, path));
  for (const { root } of projects) if (root.complete) recorder.complete.add(root.path);

  const scanned = projects.map(({ root, watch }) => {
    scan.watch = watch;
    scan.repositories.lookAtKnownIn(root.path);
    scan.findRepository(root.path);
    const resumes = watch?.isPartWay && root.failures > 0;
    if (exact || (root.failures >= (resumes ? MAX_RESUMED : MAX_FAILURES) && thorough !== 'retry')) return undefined;
    if (root.failures > 0) scan.repositories.vouchForKnown();
    const changed = watch?.takeChanged() ?? changedBelow(root.path, request);
    const isQuick = (watch?.scanMs ?? 0) < QUICK_SCAN_MS;
    if (changed && (resumes || (root.complete && thorough !== 'retry' && !(thorough && isQuick))))
      return finishes(scan, () => scan.some(changed));
    const start = performance.now();
    const isWhole = finishes(scan, () => scan.whole(root.path));
    if (watch) watch.scanMs = performance.now() - start;
    return isWhole;
  });

  const reached = request.named.map((named) => {
    const project = projects.find(({ root }) => isWithin(named.path, root.path));
    const wasScanned = project && scanned[projects.indexOf(project)];
    if (wasScanned && !named.always) return true;
    scan.watch = project?.watch;
    scan.entriesLeft = named.brief ? MAX_BRIEF_ENTRIES : MAX_NAMED_ENTRIES;
    scan.bytesLeft = named.maxBytes ?? Number.POSITIVE_INFINITY;
    if (!project) {
      scan.repositories.lookAtKnownIn(named.path);
      saveRoot(db, {
        identity: '',
        complete: 0,
        failures: 0,
        ...rootAt(db, named.path),
        path: named.path,
        used: elapsed,
      });
    }
    return finishes(scan, () => scan.named(named, project?.root.path));
  });

  for (const { root, watch } of exact || ending ? [] : projects) {
    scan.watch = watch;
    scan.staged(root.path);
  }

  const isSaved = finishes(scan, () => scan.save());
  const problems = [...scan.repositories.problems];
  projects.forEach(({ root }, at) => {
    const isWhole = scanned[at] && isSaved;
    const failures = scanned[at] === undefined ? root.failures : isWhole ? 0 : root.failures + 1;
    saveRoot(db, { ...root, complete: exact ? root.complete : Number(isWhole === true), failures, used: elapsed });
    if (!exact && !isWhole) problems.push(`${root.path} has too many files to look through in time`);
  });
  if (exact && !isSaved) problems.push('saving took too long');
  return {
    named: request.named.map((named, at) => (reached[at] && isSaved ? named : { ...named, unseen: true })),
    problem: problems[0],
    watches: new Map(
      projects.flatMap(({ root, watch }, at) => {
        const left = scan.left.filter((path) => isWithin(path, root.path));
        return watch && scanned[at] !== undefined && !left.includes(root.path) ? [[watch, left] as const] : [];
      }),
    ),
  };
}

/** Undefined if all of the project must be looked at. */
function changedBelow(root: string, { changed }: CheckpointRequest): string[] | undefined {
  return changed?.some((path) => isWithin(root, path)) ? undefined : changed?.filter((path) => isWithin(path, root));
}

function projectAt(store: Store, path: string): { root: Root; watch?: ProjectWatch } {
  followRename(store.db, path);
  const stats = attempt(() => lstatSync(path));
  const known = rootAt(store.db, path) ?? { path, identity: 'gone', complete: 0, failures: 0, used: 0 };
  if (!stats?.isDirectory()) return { root: known };
  const identity = identityOf(stats);
  return { root: { ...known, identity }, watch: store.options.watcher?.project(path, identity) };
}
