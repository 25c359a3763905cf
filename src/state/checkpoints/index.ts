// What the doors call around a tool call, a prompt or a run. Nothing here throws: a checkpoint that fails is a gap.

import { attempt } from '../../base/errors.js';
import { isWithin } from '../../base/paths.js';
import { counted } from '../../base/text.js';
import { listed } from '../../core/loss/wording.js';
import { isHandMade } from '../../core/model/regenerable.js';
import { checkpoint } from './checkpoint.js';
import { coverageOf, isOutput } from './coverage.js';
import { holdFiles } from './held-files.js';
import { isLog } from './recorder.js';
import { committedAt } from './repositories.js';
import { type Root, rootAt, within } from './roots.js';
import { rowAt } from './scan.js';
import { abandon, cancel, type Ending, isDormant, type Settled, settle } from './settle.js';
import { addStep, type NewStep, openSteps, type Scope, type Step, startTurn, updateStep } from './steps.js';
import { failureOf, hasStore, type Store, type StoreOptions, useSoundStore, useStore } from './store.js';
import { tidyDaily } from './tidy.js';

export interface CallKey {
  readonly session: string;
  /** The same before and after the call: the client's id for it, or else something made from its tool. */
  readonly callId: string;
}

export interface Upcoming extends Omit<NewStep, 'state' | 'callId'> {
  readonly callId: string;
  readonly scope: Scope;
  /** The files that it is predicted to destroy. */
  readonly atStake?: readonly string[];
  /** Those of them to hold on to, because the user is being asked. */
  readonly held?: readonly string[];
  /** The folders that its programs run in. */
  readonly folders?: readonly string[];
}

export interface Opened {
  /** Absent if there is no checkpoint. */
  readonly id?: string;
  /** The files at stake that could not be saved. */
  readonly unsaved: readonly string[];
  /** Why the call is not covered, or not wholly. */
  readonly problem?: string;
  /** For a run: what in the project is too large to be covered. */
  readonly uncovered?: readonly string[];
  /** For the user, about the store itself. */
  readonly notice?: string;
}

const openStep = ({ db }: Store, { session, callId }: CallKey): Step | undefined =>
  openSteps(db).findLast((step) => step.session === session && step.callId === callId);

/** Takes a checkpoint, after which whatever changes is the step's. */
export function beginStep(options: StoreOptions, upcoming: Upcoming): Opened {
  const { atStake = [], held = [], folders = [], details } = upcoming;
  let notice: string | undefined;
  try {
    return useSoundStore(
      options,
      (told) => {
        notice = told;
      },
      (store) => {
        // Where calls have no ids of their own, one that was refused has left this behind.
        const earlier = openStep(store, upcoming);
        if (earlier) store.transaction(() => abandon(store, earlier));
        const scope = withKnownFolders(store, upcoming.scope, folders);
        const opened = checkpoint(store, scope, ({ named, problem }): Opened => {
          const state = details.waited ? 'waiting' : 'running';
          const more = { scope: { ...scope, named }, uncovered: problem };
          const step = addStep(store, { ...upcoming, state, details: { ...details, ...more } });
          if (held.length > 0) updateStep(store.db, step, state, { linked: holdFiles(store, step, held) });
          const unsaved = atStake.filter((path) => rowAt(store, path)?.unsaved !== 0);
          const uncovered =
            step.kind === 'run' ? scope.roots.flatMap((root) => coverageNotices(store, root)) : undefined;
          return { id: step.id, unsaved, problem, notice, uncovered };
        });
        if (atStake.length > 0 || store.contents.addedBytes > 0) store.flush();
        if (details.waited) followWhileWaiting(options, scope);
        attempt(() => tidyDaily(store));
        return opened;
      },
    );
  } catch (error) {
    return { unsaved: atStake, problem: failureOf(error, options), notice };
  }
}

/** A folder outside the project that an earlier call made or named stays covered while the agent works in it. */
function withKnownFolders({ db }: Store, scope: Scope, folders: readonly string[]): Scope {
  const outside = folders.filter((folder) => !scope.roots.some((root) => isWithin(folder, root)));
  if (outside.length === 0) return scope;
  const known = db.all<Root>("SELECT * FROM roots WHERE identity = ''");
  const visited = known.filter(({ path }) => outside.some((folder) => isWithin(folder, path)));
  return { ...scope, named: [...scope.named, ...visited.map(({ path }) => ({ path, brief: true }))] };
}

/** No hook runs between the user's answer and the call, so what they save until then is saved as it happens. */
function followWhileWaiting(options: StoreOptions, scope: Scope): void {
  const look = (): boolean =>
    useStore({ ...options, deadline: performance.now() + 1000 }, (store) => {
      const isWaiting = openSteps(store.db).some((step) => step.state === 'waiting' && !isDormant(step));
      if (isWaiting) checkpoint(store, scope, () => {});
      return isWaiting;
    });
  for (const root of scope.roots) options.watcher?.follow(root, () => attempt(look) ?? false);
}

export type Ended = Settled | { readonly problem: string };

/** Looks again once a step has run or failed. Undefined if it had no checkpoint. */
export function endStep(options: StoreOptions, key: CallKey, ending: Ending = {}): Ended | undefined {
  try {
    if (!hasStore(options.stateDir)) return undefined;
    return useStore(options, (store) => {
      const open = openStep(store, key);
      const scope = open?.details.scope;
      return (
        scope &&
        checkpoint(store, { ...scope, ending: open.id, changed: ending.changed }, ({ problem }) => {
          // Another process may have settled it meanwhile.
          const step = openStep(store, key);
          return step && settle(store, step, { ...ending, uncovered: problem });
        })
      );
    });
  } catch (error) {
    return { problem: failureOf(error, options) };
  }
}

function withOpenSteps(
  options: StoreOptions,
  isWanted: (step: Step) => boolean,
  act: (store: Store, steps: Step[]) => void,
): void {
  attempt(() => {
    if (!hasStore(options.stateDir)) return;
    useStore(options, (store) => {
      const steps = openSteps(store.db).filter(isWanted);
      if (steps.length > 0) act(store, steps);
    });
  });
}

const isCall = (key: CallKey) => (step: Step) => step.session === key.session && step.callId === key.callId;

/** The call was declined, so nothing that has changed since is its work. */
export function cancelStep(options: StoreOptions, key: CallKey): void {
  withOpenSteps(options, isCall(key), (store, steps) =>
    store.transaction(() => steps.map((step) => cancel(store, step))),
  );
}

/** The calls ended without a result. They may have run in part. */
export function abandonSteps(options: StoreOptions, isOver: (step: Step) => boolean): void {
  withOpenSteps(
    options,
    (step) => step.kind === 'call' && isOver(step),
    (store, steps) => {
      for (const step of steps)
        checkpoint(store, step.details.scope ?? { roots: [], named: [] }, () => abandon(store, step));
    },
  );
}

/** The client is asking the user about the session's latest call of this tool. */
export function markWaiting(options: StoreOptions, session: string, tool: string): void {
  withOpenSteps(
    options,
    (step) => step.session === session && step.details.tool === tool,
    (store, steps) => {
      for (const step of steps.slice(-1)) {
        store.transaction(() => updateStep(store.db, step, 'waiting', { waited: true }));
        if (step.details.scope) followWhileWaiting(options, step.details.scope);
      }
    },
  );
}

/** For a session's start and each prompt. Returns what is not covered. */
export function checkpointProject(
  options: StoreOptions,
  root: string | undefined,
  session: string,
  moment: 'start' | 'prompt',
): string[] {
  const notices: string[] = [];
  try {
    useSoundStore(
      options,
      (notice) => notices.push(notice),
      (store) => {
        const request = {
          roots: root ? [root] : [],
          named: [],
          thorough: moment === 'start' ? 'retry' : 'scan',
        } as const;
        checkpoint(store, request, ({ problem }) => {
          if (moment === 'prompt') startTurn(store, session);
          if (problem && !(root && rootAt(store.db, root)?.failures))
            notices.push(`Undo may not cover this project: ${problem}.`);
        });
        if (store.contents.addedBytes > 0) store.flush();
        if (root && moment === 'start') notices.push(...coverageNotices(store, root));
        attempt(() => tidyDaily(store));
      },
    );
  } catch (error) {
    notices.push(
      `Undo does not cover this project: no checkpoint could be taken, because ${failureOf(error, options)}. Run \`curfew doctor\`.`,
    );
  }
  return notices;
}

/** Says what in a project is too large to be covered, unless it is build output or a log. */
export function coverageNotices(store: Store, root: string): string[] {
  if (rootAt(store.db, root)?.failures)
    return [`Undo covers only the files that a call names: ${root} has too many to look through in time.`];
  const rows = store.db.all<{ folder: string; name: string }>(
    `SELECT folder, name FROM files INDEXED BY unsaved_files WHERE unsaved AND ${within('folder')}`,
    root,
  );
  const matters = ({ folder, name }: { folder: string; name: string }): boolean => {
    const inOutput = isOutput(coverageOf(rowAt(store, folder)?.stamp ?? 'work'));
    return !isLog(`/${name}`) && (!inOutput || isHandMade(name)) && !committedAt(store, `${folder}/${name}`);
  };
  const paths = rows.filter(matters).map(({ folder, name }) => `${folder}/${name}`.slice(root.length + 1));
  if (paths.length === 0) return [];
  const { maxCallMb, maxTotalMb } = store.options.caps;
  return [
    `Undo does not cover ${counted(paths.length, 'file')} that could not be read or did not fit (${listed(paths)}). The caps are undo.max_call_mb (${maxCallMb}) and undo.max_total_mb (${maxTotalMb}).`,
  ];
}
