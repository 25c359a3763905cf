// The history: steps, such as a call or an undo, and the changes that each made.
import { randomBytes } from 'node:crypto';
import type { Database } from '../../base/sqlite.js';
import type { Store } from './store.js';

/** In characters. */
export const MAX_SUMMARY = 200;

/** What a step is expected to touch. It guides attribution, and only outside the project limits what is seen. */
export interface Scope {
  /** The projects that it runs in. */
  readonly roots: readonly string[];
  readonly named: readonly NamedPath[];
  /** It is a file tool, which changes nothing but what it names. */
  readonly exact?: boolean;
}

export interface NamedPath {
  readonly path: string;
  /** It is covered even if it looks like build output. */
  readonly always?: boolean;
  /** It is scratch space, or only handed to a program, so a large one is not worth a long look. */
  readonly brief?: boolean;
  /** The look ends once it has come across this much. */
  readonly maxBytes?: number;
  /** The look before the call did not get through it. */
  readonly unseen?: boolean;
}

export interface StepDetails {
  readonly scope?: Scope;
  readonly tool?: string;
  /** The subagent that made the call. */
  readonly agent?: string;
  /** For a run or an undo: its process, without which it is over. */
  readonly pid?: number;
  /** That process was found to have gone. */
  readonly isOrphan?: boolean;
  readonly usesGit?: boolean;
  /** It was put to the user, so the time until it ran was theirs. */
  readonly waited?: boolean;
  /** The user was asked about what it destroys. */
  readonly asked?: boolean;
  /** It took work of the user's that nobody saw coming. */
  readonly lostWork?: boolean;
  /** Its id has been given out, so it is kept even if it changes nothing. */
  readonly announced?: boolean;
  /** What it is predicted to move or copy. There is no `to` where no look can follow, as into an archive. */
  readonly moved?: readonly { readonly from: string; readonly to?: string }[];
  /** Files that are hard-linked while a question is open, with their size and time then. */
  readonly linked?: readonly (readonly [path: string, stamp: string])[];
  /** What it did that no undo takes back. Each completes "This call …". */
  readonly lasting?: readonly string[];
  /** Why its changes may not all have been seen. */
  readonly uncovered?: string;
  /** For an undo: the steps that it took back. */
  readonly reverses?: readonly string[];
  /** From 0.1.0: the repositories that have its files, and packs of what it took from them. */
  readonly gitDirs?: readonly string[];
  readonly packs?: readonly { readonly root: string; readonly gitDir: string; readonly contents: readonly string[] }[];
}

export interface Step {
  readonly id: string;
  /** `user` holds what changed between calls. */
  readonly kind: 'call' | 'run' | 'undo' | 'user';
  /** An `unfinished` one ended without a result, so it is not known when it stopped. */
  readonly state: 'running' | 'waiting' | 'ran' | 'unfinished';
  readonly time: number;
  /** The last change before it began. */
  readonly mark: number;
  /** Empty where the session had no project. */
  readonly project: string;
  readonly session: string;
  /** Counts the session's prompts. */
  readonly turn: number;
  readonly callId: string | null;
  readonly summary: string;
  readonly details: StepDetails;
}

/** What a change took away. */
export const LOSS = { none: 0, some: 1, onlyCopy: 2 };

/** Whether a change may be another session's. It is `perhaps` while that session's call waits for the user. */
export const SHARED = { no: 0, yes: 1, perhaps: 2 };

export interface Change {
  readonly seq: number;
  readonly step: string;
  readonly kind: 'file' | 'ref' | 'staged' | 'stash';
  /** The file, or git's folder. */
  readonly path: string;
  /** The ref, or the staged file's path in its repository. */
  readonly name: string;
  /** A version's text, a ref's value, index entries, or the stashes, one a line. Null where there is none. */
  readonly before: string | null;
  readonly after: string | null;
  /** It happened no later than this. */
  readonly time: number;
  /** It is build output, or a log. */
  readonly output: number;
  readonly loss: number;
  readonly shared: number;
  /** The undo that took it back. */
  readonly undone: string | null;
}

export type NewStep = Pick<Step, 'kind' | 'state' | 'project' | 'session' | 'summary' | 'details'> & {
  readonly callId?: string;
};

export function addStep({ db, elapsed }: Store, step: NewStep): Step {
  const { kind, state, project, session, callId = null, summary, details } = step;
  const id = randomBytes(4).toString('hex');
  const time = Date.now();
  const mark = db.get<{ seq: number }>("SELECT seq FROM sqlite_sequence WHERE name = 'changes'")?.seq ?? 0;
  const turn = turnOf(db, session);
  const row = [id, kind, state, time, elapsed, mark, project, session, turn, callId, summary, JSON.stringify(details)];
  db.run('INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)', ...row);
  return { ...step, id, time, mark, turn, callId };
}

export const addUserStep = (store: Store, project: string): Step =>
  addStep(store, { kind: 'user', state: 'ran', project, session: '', summary: 'changes between calls', details: {} });

export function updateStep(db: Database, step: Step, state: Step['state'], more: StepDetails = {}): Step {
  const details = { ...step.details, ...more };
  db.run('UPDATE steps SET state = ?, details = ? WHERE id = ?', state, JSON.stringify(details), step.id);
  return { ...step, state, details };
}

/** Oldest first. `condition` is SQL. */
export const stepsWhere = (db: Database, condition: string, ...values: (string | number)[]): Step[] =>
  db
    .all<Omit<Step, 'details'> & { details: string }>(
      `SELECT * FROM steps WHERE ${condition} ORDER BY +rowid`,
      ...values,
    )
    .map((row) => ({ ...row, details: JSON.parse(row.details) }));

export const openSteps = (db: Database): Step[] => stepsWhere(db, "state IN ('running', 'waiting')");

export const changesOf = (db: Database, step: string): Change[] =>
  db.all('SELECT * FROM changes WHERE step = ? ORDER BY seq', step);

export const turnOf = (db: Database, session: string): number =>
  db.get<{ turn: number }>('SELECT turn FROM turns WHERE session = ?', session)?.turn ?? 0;

export function startTurn({ db, elapsed }: Store, session: string): void {
  db.run('REPLACE INTO turns VALUES (?, ?, ?)', session, turnOf(db, session) + 1, elapsed);
}

/** Whether a path is one of git's own: a `.git`, or anything in one. */
export const isGitsOwn = (path: string): boolean => /\/\.git(\/|$)/.test(path);

/** What a change is to: equal for changes to the same file, ref, staged file or list of stashes. */
const subjectOf = ({ kind, path, name }: Pick<Change, 'kind' | 'path' | 'name'>): string => `${kind}\0${path}\0${name}`;

/** Each subject's changes, oldest first. */
export function bySubject<Item extends Change>(changes: readonly Item[]): [Item, ...Item[]][] {
  const chains = new Map<string, [Item, ...Item[]]>();
  for (const change of changes.toSorted((a, b) => a.seq - b.seq)) {
    const chain = chains.get(subjectOf(change));
    if (chain) chain.push(change);
    else chains.set(subjectOf(change), [change]);
  }
  return [...chains.values()];
}

/** From each subject's first state to its last. Those that end as they began are left out. */
export const netChanges = (changes: readonly Change[]): Change[] =>
  bySubject(changes)
    .map((chain) => ({ ...chain[0], after: (chain.at(-1) ?? chain[0]).after }))
    .filter(({ before, after }) => before !== after);
