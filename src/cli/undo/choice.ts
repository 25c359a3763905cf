// From the flags that `undo` and `diff` share to a part of the history.
import { dirname, resolve } from 'node:path';
import { UserError } from '../../base/errors.js';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../base/units.js';
import type { Facts } from '../../core/model/facts.js';
import type { Policy } from '../../core/model/policy.js';
import { History, narrowed, type Selection } from '../../state/checkpoints/history.js';
import { knownRepositories } from '../../state/checkpoints/repositories.js';
import { hasStore, type Store, useStore } from '../../state/checkpoints/store.js';
import { catchUpWithDisk } from '../../state/checkpoints/undo/index.js';
import { machineFacts } from '../../state/facts/index.js';
import { policyInForce } from '../config-option.js';

export interface Choice {
  readonly ids: readonly string[];
  readonly paths: readonly string[];
  readonly session?: string | true;
  readonly turn?: boolean;
  readonly to?: string;
  readonly force?: boolean;
}

export interface Project {
  readonly store: Store;
  readonly facts: Facts;
  readonly policy: Policy;
  /** The history as it stands, which can be read on a full or read-only disk too. */
  history(): History;
}

const UNIT_MS: Readonly<Record<string, number>> = { s: 1000, m: MINUTE_MS, h: HOUR_MS, d: DAY_MS };

/** Undefined, without making a store, if there is none. */
export function inProject<Result>(work: (project: Project) => Result, onlyReads = false): Result | undefined {
  const { env } = process;
  const facts = machineFacts({ startDir: process.cwd(), env });
  if (!hasStore(facts.stateDir)) return undefined;
  const policy = policyInForce();
  // If the folder has been deleted, only the shell still knows where it was.
  const isDeleted = env.PWD?.startsWith('/') && !facts.files.kind(env.PWD);
  const folder = isDeleted ? facts.files.realPath(env.PWD ?? '') : process.cwd();
  // Saving the present must not push out what is about to be restored. The next call brings the store under its cap.
  const caps = {
    ...policy.undo,
    maxTotalMb: policy.undo.maxTotalMb + Math.min(policy.undo.maxCallMb, policy.undo.maxTotalMb),
  };
  return useStore({ stateDir: facts.stateDir, env, caps, onlyReads }, (store) =>
    work({ store, facts, policy, history: () => new History(store, isDeleted ? [] : facts.projectRoots, folder) }),
  );
}

/** The history, with what any call that is still open has done so far. */
export function currentHistory({ store, history }: Project): History {
  catchUpWithDisk(store, history().projects);
  return history();
}

export function checkChoice({ ids, session, turn, to }: Choice): void {
  if (ids.length > 1) throw new UserError(`Give one id, and put -- before any paths, as in: ${ids[0]} -- ${ids[1]}`);
  if (ids.length > 0 && (session || turn || to !== undefined))
    throw new UserError('Give either an id, or one of --session, --turn and --to. Paths go after --.');
}

/** Undefined if nothing was chosen. */
export function chosen(choice: Choice, history: History): Selection | undefined {
  const {
    ids: [id],
    turn,
    to,
    force,
  } = choice;
  const session = (): string => history.sessionById(choice.session === true ? undefined : choice.session);
  if (id !== undefined) return history.step(history.stepById(id));
  if (to !== undefined)
    return history.since(timeOf(to) ?? history.stepById(to), { session: choice.session && session(), everyone: force });
  if (turn) return history.turn(session());
  return choice.session ? history.session(session()) : undefined;
}

export function withinPaths(selection: Selection, { paths }: Choice, { store, facts }: Project): Selection {
  const roots = new Map(knownRepositories(store).map(({ gitDir, root }) => [gitDir, root]));
  // The path itself may be a link that the agent made.
  const real = (path: string): string =>
    resolve(facts.files.realPath(dirname(path)), path.slice(dirname(path).length).replace(/^\//, ''));
  return narrowed(
    selection,
    paths.map((path) => real(resolve(path))),
    (gitDir) => roots.get(gitDir),
  );
}

/** Undefined if the text is an id. A time of day is the latest such time that has passed. */
export function timeOf(text: string, now = new Date()): Date | undefined {
  const [, count, unit = ''] = /^(\d{1,3}) ?(s|m|h|d)(?:ec|in|our|ay|econd|inute)?s?(?: ago)?$/i.exec(text) ?? [];
  if (count) return new Date(now.getTime() - Number(count) * (UNIT_MS[unit.toLowerCase()] ?? 0));
  if (/^[0-9a-f]+$/i.test(text)) return undefined;
  const [, hours, minutes, seconds = '0'] = /^([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?$/.exec(text) ?? [];
  if (hours) {
    const time = new Date(now);
    time.setHours(Number(hours), Number(minutes), Number(seconds), 0);
    if (time > now) time.setDate(time.getDate() - 1);
    return time;
  }
  // A date alone would be read as UTC.
  const time = new Date(
    /^\d{4}-\d\d-\d\d$/.test(text) ? `${text}T00:00` : /^\d{4}-\d\d-\d\d[T ]/.test(text) ? text : Number.NaN,
  );
  if (Number.isNaN(time.getTime()))
    throw new UserError(`"${text}" is neither an id nor a time. Write a time as 22:30, 45m, 2h or "2030-01-31 22:30".`);
  return time;
}
