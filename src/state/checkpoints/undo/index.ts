// An undo is a step like any other: a checkpoint before it, and a look after it. That is why it can be undone.

import { isWithin, outermost } from '../../../base/paths.js';
import { checkpoint } from '../checkpoint.js';
import type { Selection } from '../history.js';
import { knownRepositories } from '../repositories.js';
import { followRename } from '../roots.js';
import { settle } from '../settle.js';
import { addStep, type Change, type NamedPath, openSteps, type Scope, stepsWhere } from '../steps.js';
import type { Store } from '../store.js';
import { Leftovers } from './leftovers.js';
import { type Plan, planUndo } from './plan.js';
import { partOf, type Skipped } from './plan-git.js';
import { FileRestorer } from './restore-files.js';
import { importPacks, restoreGit } from './restore-git.js';

export interface Undone {
  /** The step that reverses it. Absent if nothing was changed. */
  readonly reverse?: string;
  readonly plan: Plan;
  /** What was left alone, and what failed. */
  readonly skipped: readonly Skipped[];
  /** Folders that the selection made, and that stay for the other files in them. */
  readonly keptFolders: readonly string[];
}

/** Catches the history up with the disk, so that a call which is still open shows what it has done. */
export function catchUpWithDisk(store: Store, projects: readonly string[]): void {
  store.transaction(() => projects.map((root) => followRename(store.db, root)));
  const roots = projects.filter((root) => store.db.get('SELECT 1 FROM steps WHERE project = ?', root));
  const open = openSteps(store.db).filter(({ project }) => roots.includes(project) || project === '');
  const named = open.flatMap(({ details }) => details.scope?.named ?? []);
  checkpoint(store, { roots: outermost(roots), named, thorough: 'retry' }, () => {});
}

function scopeOf(store: Store, { steps, changes }: Selection): Scope {
  const inGit = new Set(changes.flatMap(({ kind, path }) => (kind === 'file' ? [] : path)));
  const repositories = knownRepositories(store).filter(({ gitDir }) => inGit.has(gitDir));
  const old = steps.flatMap(({ details }) => details.packs ?? []);
  const known = (path: string): boolean =>
    store.db.get("SELECT 1 FROM roots WHERE path = ? AND identity != ''", path) !== undefined;
  const projects = steps.map(({ project }) => project).filter(known);
  const roots = outermost([...projects, ...[...repositories, ...old].map(({ root }) => root)]);
  const named = new Map<string, NamedPath>();
  for (const { kind, path, before, after } of changes) {
    const always = named.get(path)?.always || [before, after].some((text) => /^[fl]/.test(text ?? ''));
    if (kind === 'file' && (always || !roots.some((root) => isWithin(path, root)))) named.set(path, { path, always });
  }
  return { roots, named: [...named.values()] };
}

export function previewUndo(store: Store, selection: Selection, force: boolean): Plan {
  checkpoint(store, { ...scopeOf(store, selection), thorough: 'retry' }, () => {});
  importPacks(store, selection.steps);
  return planUndo(store, selection, force);
}

export function undo(store: Store, selection: Selection, force: boolean): Undone {
  const { steps, title } = selection;
  const { project = '', session = '' } = steps.findLast(({ kind }) => kind !== 'user') ?? steps[0] ?? {};
  const scope = scopeOf(store, selection);
  const step = checkpoint(store, { ...scope, thorough: 'retry' }, ({ named }) => {
    const details = { scope: { ...scope, named }, pid: process.pid, reverses: steps.map(({ id }) => id) };
    return addStep(store, { kind: 'undo', state: 'running', project, session, summary: `undo of ${title}`, details });
  });
  store.flush();

  const plan = planUndo(store, selection, force);
  const files = new FileRestorer(plan, new Leftovers(store, selection));
  files.put();
  const gitFailures = restoreGit(store, plan.git);
  files.finish();

  const made = [
    ...plan.files.filter((edit) => !files.failures.has(edit)),
    ...plan.git.filter((edit) => !gitFailures.has(edit)),
  ];
  store.contents.addedBytes = 0;
  const { changes } = checkpoint(store, { ...scope, ending: step.id }, () => {
    markUndone(store, step.id, [...plan.settled, ...made.flatMap((edit) => edit.changes)]);
    return settle(store, step, {});
  });
  const failed = [
    ...[...files.failures].map(([{ path }, why]) => ({ path, why, isForcible: false })),
    ...[...gitFailures].map(([edit, why]) => ({
      path: edit.repository.root,
      part: partOf(edit),
      why,
      isForcible: false,
    })),
  ];
  return {
    reverse: changes.length > 0 ? step.id : undefined,
    plan,
    skipped: [...plan.skipped, ...failed],
    keptFolders: outermost(files.keptFolders),
  };
}

/** Taking back an undo makes what it took back stand again, and that may be an undo in its turn. */
function markUndone({ db }: Store, by: string, changes: readonly Change[]): void {
  const undos = new Map(stepsWhere(db, "kind = 'undo'").map(({ id, details }) => [id, new Set(details.reverses)]));
  const mark = ({ seq, step, kind, path, name }: Change, undoneBy: string | null): void => {
    db.run('UPDATE changes SET undone = ? WHERE seq = ?', undoneBy, seq);
    const reversed = undos.get(step);
    if (!reversed) return;
    const query = 'SELECT * FROM changes WHERE path = ? AND kind = ? AND name = ? AND seq < ?';
    for (const earlier of db.all<Change>(query, path, kind, name, seq)) {
      if (undoneBy !== null && earlier.undone === step) mark(earlier, null);
      else if (undoneBy === null && earlier.undone === null && reversed.has(earlier.step)) mark(earlier, step);
    }
  };
  for (const change of changes) mark(change, by);
}
