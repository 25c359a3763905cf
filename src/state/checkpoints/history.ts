// Chooses the part of the history that `curfew undo` or `curfew diff` is about.
import { dayAndTime } from '../../base/dates.js';
import { UserError } from '../../base/errors.js';
import { isWithin } from '../../base/paths.js';
import { counted } from '../../base/text.js';
import { type Change, changesOf, SHARED, type Step, stepsWhere, turnOf } from './steps.js';
import type { Store } from './store.js';

export interface ListedStep extends Step {
  readonly files: number;
  readonly isUndone: boolean;
  /** It took something away that has not been put back. */
  readonly destroys: boolean;
}

export interface SelectedChange extends Change {
  /** It may be the user's, or another session's. */
  readonly isDoubtful: boolean;
}

export interface Selection {
  /** Completes "Undo …". */
  readonly title: string;
  /** Oldest first. */
  readonly steps: readonly Step[];
  readonly changes: readonly SelectedChange[];
}

export const isAgents = ({ kind }: Step): boolean => kind === 'call' || kind === 'run';

export class History {
  /** Oldest first. What changes while a call waits for the user is not that call's, so those are left out. */
  readonly all: readonly ListedStep[];
  /** Those of this project. */
  readonly here: readonly ListedStep[];
  readonly projects: readonly string[];

  /** `roots` are the project's as the disk shows them. If `.git` or the folder has gone, `folder` finds it in the history. */
  constructor(
    private readonly store: Store,
    roots: readonly string[],
    folder: string,
  ) {
    const totals = store.db.all<{ step: string; files: number; left: number; destroys: number }>(
      `SELECT step, count(DISTINCT CASE WHEN kind = 'file' AND instr(path, '/.git/') = 0
          AND (before GLOB '[fl]*' OR after GLOB '[fl]*') THEN path END) AS files,
        max(undone IS NULL) AS left, max(undone IS NULL AND loss > 0) AS destroys FROM changes GROUP BY step`,
    );
    const byStep = new Map(totals.map((total) => [total.step, total]));
    this.all = stepsWhere(store.db, "state != 'waiting'").flatMap((step) => {
      const total = byStep.get(step.id);
      if (!total && step.state === 'running') return [];
      return { ...step, files: total?.files ?? 0, isUndone: total?.left === 0, destroys: total?.destroys === 1 };
    });
    const known = [...new Set(stepsWhere(store.db, "project != ''").map(({ project }) => project))];
    const [around] = known.filter((project) => isWithin(folder, project)).sort((a, b) => b.length - a.length);
    this.projects = around === undefined || roots.some((root) => known.includes(root)) ? roots : [around];
    this.here = this.all.filter(({ project }) =>
      project === '' ? this.projects.length === 0 : this.projects.includes(project),
    );
  }

  /** Also finds a call that is still waiting: it may have been allowed, and its agent killed since. */
  stepById(prefix: string): Step {
    const steps = [...this.all, ...stepsWhere(this.store.db, "state = 'waiting'")];
    const [found, another] = steps.filter(({ id }) => id.startsWith(prefix.toLowerCase()));
    if (another) throw new UserError(`More than one checkpoint starts with "${prefix}". Give more of the id.`);
    if (found) return found;
    throw new UserError(
      /[^0-9a-f]/i.test(prefix)
        ? `There is no checkpoint "${prefix}". If that is a path, put -- before it.`
        : `There is no checkpoint "${prefix}": its call changed nothing, or it has expired. \`curfew undo --list --all\` shows those there are.`,
    );
  }

  /** Without a prefix, the latest one that changed anything in this project. */
  sessionById(prefix?: string): string {
    const calls = prefix === undefined ? this.here.filter(isAgents).slice(-1) : this.all.filter(isAgents);
    const sessions = new Set(calls.map(({ session }) => session).filter((session) => session.startsWith(prefix ?? '')));
    const [found, another] = prefix !== undefined && sessions.has(prefix) ? [prefix] : sessions;
    if (another !== undefined)
      throw new UserError(`More than one session starts with "${prefix}". Give more of the id.`);
    if (found !== undefined) return found;
    throw new UserError(
      `No session ${prefix === undefined ? 'in this project' : `"${prefix}"`} has changed anything. \`curfew undo --list --all\` shows every project.`,
      prefix === undefined ? 1 : 2,
    );
  }

  /** Newest first: the calls that took something away. */
  destructive(): Step[] {
    return this.here.filter((step) => isAgents(step) && step.destroys).reverse();
  }

  step(step: Step): Selection {
    return this.select(`${step.id}: ${step.summary}`, [step], ({ undone }) => undone !== 'pushed');
  }

  session(session: string): Selection {
    const steps = this.all.filter((step) => isAgents(step) && step.session === session);
    const whole = this.select(`session ${session}`, steps);
    const left = new Set(whole.changes.map(({ step }) => step)).size;
    return left > 0 ? { ...whole, title: `${counted(left, 'call')} of ${whole.title}` } : whole;
  }

  /** Since the session's last prompt. */
  turn(session: string): Selection {
    const turn = turnOf(this.store.db, session);
    const steps = this.all.filter((step) => isAgents(step) && step.session === session && step.turn === turn);
    return this.select(`the last turn of session ${session}`, steps);
  }

  /** What the agents did from a step or a time on. With `everyone`, also what the user did, and any undo. */
  since(moment: Step | Date, { session, everyone }: { session?: string; everyone?: boolean }): Selection {
    const first = moment instanceof Date ? this.here.find(({ time }) => time >= moment.getTime()) : moment;
    const mark = first?.mark ?? Number.POSITIVE_INFINITY;
    const inProject =
      first && !this.here.some(({ id }) => id === first.id)
        ? this.all.filter(({ project }) => project === first.project)
        : this.here;
    const steps = inProject.filter((step) =>
      session === undefined ? everyone || isAgents(step) : isAgents(step) && step.session === session,
    );
    const title = `everything since ${moment instanceof Date ? dayAndTime(moment) : `${moment.id}: ${moment.summary}`}`;
    // What the user changed before that time may have been noticed only after it.
    const earliest = moment instanceof Date ? moment.getTime() : 0;
    const users = new Set(steps.filter(({ kind }) => kind === 'user').map(({ id }) => id));
    const isWanted = ({ seq, step, time, undone }: Change): boolean =>
      seq > mark &&
      !(users.has(step) && time < earliest) &&
      (undone === null || (everyone === true && undone !== 'pushed'));
    const selection = this.select(title, steps, isWanted);
    const changed = new Set(selection.changes.map(({ step }) => step));
    return { ...selection, steps: steps.filter((step) => changed.has(step.id) || step.time >= (first?.time ?? mark)) };
  }

  private select(title: string, steps: readonly Step[], isWanted = ({ undone }: Change) => undone === null): Selection {
    const changes = steps.flatMap((step) =>
      changesOf(this.store.db, step.id)
        .filter(isWanted)
        .map((change) => ({
          ...change,
          isDoubtful: change.shared === SHARED.yes || (isAgents(step) && step.state !== 'ran'),
        })),
    );
    return { title, steps, changes: changes.sort((a, b) => a.seq - b.seq) };
  }
}

/** Only the files at or below `paths`, if any are given. What is staged of them counts unless a commit has moved. */
export function narrowed(
  selection: Selection,
  paths: readonly string[],
  repositoryRootOf: (gitDir: string) => string | undefined,
): Selection {
  if (paths.length === 0) return selection;
  const movesRefs = selection.changes.some(({ kind }) => kind === 'ref');
  const changes = selection.changes.filter(({ kind, path, name }) => {
    const file = kind === 'file' ? path : kind === 'staged' && !movesRefs && `${repositoryRootOf(path)}/${name}`;
    return file && paths.some((wanted) => isWithin(file, wanted));
  });
  const changed = new Set(changes.map(({ step }) => step));
  // What was asked for is these files, so a push is not what was left undone.
  const steps = selection.steps
    .filter(({ id }) => changed.has(id))
    .map((step) => ({ ...step, details: { ...step.details, lasting: [] } }));
  return { ...selection, steps, changes };
}

/** One subject's changes, with those joined that nothing came between. */
export function unbrokenRuns(chain: readonly SelectedChange[]): SelectedChange[] {
  const runs: SelectedChange[] = [];
  for (const change of chain) {
    const last = runs.at(-1);
    const continues = last?.after === change.before && last.isDoubtful === change.isDoubtful;
    if (continues) runs[runs.length - 1] = { ...last, after: change.after };
    else runs.push(change);
  }
  return runs.filter(({ before, after }) => before !== after);
}
