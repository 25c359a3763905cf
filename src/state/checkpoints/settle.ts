// Closes a step: gives the user back the changes that were theirs, and works out what the rest amount to.

import { foldersAbove } from '../../base/paths.js';
import { isRunning } from '../../base/processes.js';
import { DAY_MS } from '../../base/units.js';
import { noteAuthors } from './authorship.js';
import { releaseFiles, takeLateEdits } from './held-files.js';
import { wasPushed } from './lasting.js';
import { findLosses, type Losses, movesIn } from './losses.js';
import {
  addUserStep,
  bySubject,
  type Change,
  changesOf,
  LOSS,
  netChanges,
  openSteps,
  SHARED,
  type Step,
  turnOf,
  updateStep,
} from './steps.js';
import type { Store } from './store.js';

/** A call that has had no result for this long is most likely not running. */
const MAX_ACTIVE_MS = 30 * 60_000;
/** Until then its result may still come, as when a question was left open over the weekend. */
const MAX_OPEN_MS = 7 * DAY_MS;
/** A client times the tool alone, and the hook after it starts a little later. */
const HOOK_DELAY_MS = 2000;

export interface Ending {
  /** How long the tool itself ran, if the client says. */
  readonly durationMs?: number;
  /** Where the step's processes were seen to make changes, sorted. Nothing else need be looked at. */
  readonly changed?: readonly string[];
  /** Whether the step's processes touched a path, where that was seen. */
  touched?(change: Change): boolean;
  readonly uncovered?: string;
}

export interface Settled {
  readonly step: Step;
  /** From each subject's state before the step to its state after. */
  readonly changes: readonly Change[];
  readonly losses: Losses;
}

/** Only the look after its own result gives it any more changes. */
export const isDormant = ({ time, details }: Step): boolean =>
  details.pid === undefined && Date.now() - time > MAX_ACTIVE_MS;

export function settle(store: Store, step: Step, ending: Ending): Settled {
  const { db } = store;
  const seen = changesOf(db, step.id);
  disown(store, step, usersAmong(seen, step, ending));
  takeLateEdits(store, step);
  // A subagent's call can outlast a prompt, and `--turn` must not miss it.
  if (seen.length > 0) db.run('UPDATE steps SET turn = ? WHERE id = ?', turnOf(db, step.session), step.id);
  if (step.details.waited) shareWith(store, step, ending);
  const all = seen.length > 0 ? changesOf(db, step.id) : [];
  const changes = netChanges(all);
  const isAgents = step.kind !== 'undo' && changes.length > 0;
  if (isAgents) noteAuthors(store, step, changes);
  const losses = isAgents ? findLosses(store, step, changes) : { files: [], inGit: [] };
  for (const { path } of movesIn(changes).keys())
    db.run('UPDATE changes SET loss = ? WHERE step = ? AND path = ?', LOSS.none, step.id, path);

  // What is on the remote stays there, so its branch here must go on saying so.
  const pushes = isAgents ? all.filter(wasPushed) : [];
  for (const { seq } of pushes) db.run('UPDATE changes SET undone = ? WHERE seq = ?', 'pushed', seq);
  const pushed = pushes.map(({ name }) => `pushed to ${name.replace('refs/remotes/', '')}`);
  const predicted = (step.details.lasting ?? []).filter((what) => pushed.length === 0 || !what.startsWith('pushed'));
  const lasting = [...new Set([...pushed, ...predicted])];
  const uncovered = step.details.uncovered ?? ending.uncovered;
  const lostWork = losses.files.length + losses.inGit.length > 0 || undefined;
  return { step: close(store, step, 'ran', { lasting, uncovered, lostWork }), changes, losses };
}

/** The changes that the user made while the call waited, or alongside a run. */
function usersAmong(changes: readonly Change[], step: Step, { durationMs, touched }: Ending): Change[] {
  const started = durationMs === undefined ? undefined : Date.now() - durationMs;
  const isEarly = ({ time }: Change): boolean => started !== undefined && time < started - HOOK_DELAY_MS;
  const named = new Set(step.details.scope?.named.map(({ path }) => path));
  return bySubject(changes).flatMap((chain) => {
    const [{ kind, path }] = chain;
    if (touched && !touched(chain[0])) return chain;
    if (!step.details.waited || kind !== 'file' || ![path, ...foldersAbove(path)].some((one) => named.has(one)))
      return chain.filter(isEarly);
    // A call that was put to the user changes what it names once, at the end of the wait.
    const own = chain.findIndex(
      ({ after, time }, at) => after === null || at === chain.length - 1 || (started !== undefined && time >= started),
    );
    return chain.filter((change, at) => at < own || isEarly(change));
  });
}

/** Now that it is known when a call that waited began to run, what other sessions changed since may be its work. */
function shareWith({ db }: Store, { mark, project }: Step, { durationMs }: Ending): void {
  db.run(
    'UPDATE changes SET shared = ? WHERE seq > ? AND shared = ? AND time >= ? AND step IN (SELECT id FROM steps WHERE project = ?)',
    SHARED.yes,
    mark,
    SHARED.perhaps,
    durationMs === undefined ? 0 : Date.now() - durationMs - HOOK_DELAY_MS,
    project,
  );
}

function disown(store: Store, step: Step, changes: readonly Change[]): void {
  if (changes.length === 0) return;
  const { id } = addUserStep(store, step.project);
  store.db.run('UPDATE steps SET mark = ? WHERE id = ?', step.mark, id);
  for (const { seq } of changes) store.db.run('UPDATE changes SET step = ?, shared = 0 WHERE seq = ?', id, seq);
}

/** A step that changed nothing, and has nothing to own up to, is not kept. */
function close(store: Store, step: Step, state: 'ran' | 'unfinished', more: Step['details'] = {}): Step {
  releaseFiles(store, step);
  const closed = updateStep(store.db, step, state, { ...more, scope: undefined, linked: undefined, moved: undefined });
  const { lasting = [], uncovered, announced } = closed.details;
  if (lasting.length === 0 && !uncovered && !announced)
    store.db.run('DELETE FROM steps WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM changes WHERE step = ?1)', step.id);
  return closed;
}

/** For a call that never ran. */
export function cancel(store: Store, step: Step): void {
  disown(store, step, changesOf(store.db, step.id));
  close(store, step, 'unfinished', { lasting: [], uncovered: undefined, announced: undefined });
}

/** For a call that ended without a result. One that was waiting for the user has most likely been declined. */
export function abandon(store: Store, step: Step): void {
  if (step.state === 'waiting') cancel(store, step);
  else close(store, step, 'unfinished');
}

/** A run or an undo that was killed gets what the next look finds, and is closed only after that. */
export function closeAbandoned(store: Store, except?: string): void {
  for (const step of openSteps(store.db)) {
    const { pid, isOrphan } = step.details;
    if (step.id === except) continue;
    if (pid === undefined ? Date.now() - step.time > MAX_OPEN_MS : isOrphan) abandon(store, step);
    else if (pid !== undefined && !isRunning(pid)) updateStep(store.db, step, step.state, { isOrphan: true });
  }
}
