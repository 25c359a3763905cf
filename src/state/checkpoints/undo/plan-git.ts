// Works out what an undo would do to refs, stashes and the index. Whatever has moved on since is left alone.
import { existsSync } from 'node:fs';
import { isWithin } from '../../../base/paths.js';
import { idsIn } from '../git-state.js';
import { type SelectedChange, unbrokenRuns } from '../history.js';
import { committedAt, gitValues, type KnownRepository, knownRepositories, repositoryOf } from '../repositories.js';
import { bySubject, type Change, LOSS } from '../steps.js';
import type { Store } from '../store.js';
import { UNKNOWN } from '../version.js';

export interface GitEdit extends Pick<Change, 'kind' | 'name'> {
  readonly repository: KnownRepository;
  readonly present: string | null;
  readonly wanted: string | null;
  readonly changes: readonly Change[];
}

/** What is left alone. */
export interface Skipped {
  /** The file, or the repository's root. */
  readonly path: string;
  /** What in that repository. */
  readonly part?: string;
  readonly why: string;
  readonly isForcible: boolean;
}

export const shortRef = (name: string): string =>
  name.replace(/^(ref: )?refs\/(heads\/|remotes\/)?/, '').replace(/^([0-9a-f]{8})[0-9a-f]{32,}$/, '$1');

export const partOf = ({ kind, name }: Pick<Change, 'kind' | 'name'>): string =>
  kind === 'stash'
    ? 'the stashes'
    : kind === 'staged'
      ? `${name} in git's index`
      : `${name.startsWith('refs/heads/') ? 'branch ' : ''}${shortRef(name)}`;

export class GitPlan {
  edits: GitEdit[] = [];
  readonly skipped: Skipped[] = [];
  readonly settled: Change[] = [];
  private readonly repositories: readonly KnownRepository[];
  /** For each work tree that has been switched to another branch since: when, and why that matters. */
  private readonly switches = new Map<KnownRepository, { readonly seq: number; readonly why: string }>();
  /** The repositories that the selection made, and that have been worked in since. */
  private readonly staying = new Set<KnownRepository>();

  constructor(
    private readonly store: Store,
    changes: readonly SelectedChange[],
    force: boolean,
  ) {
    this.repositories = knownRepositories(store);
    if (!force) this.findSwitches(changes);
    for (const chain of bySubject(changes.filter(({ kind }) => kind !== 'file'))) this.add(chain, force);
    for (const repository of new Set(this.edits.map((edit) => edit.repository))) this.keepConsistent(repository, force);
  }

  /** Why a file must be left alone for git's sake, if it must. */
  objectionTo({ path, seq, loss }: Change): string | undefined {
    const repository = this.switches.size + this.staying.size > 0 ? repositoryOf(path, this.repositories) : undefined;
    if (!repository) return undefined;
    if (isWithin(path, `${repository.root}/.git`))
      return this.staying.has(repository) ? 'its repository has been used since' : undefined;
    const switched = this.switches.get(repository);
    const isTracked = loss === LOSS.some || committedAt(this.store, path) !== undefined;
    return switched && seq < switched.seq && isTracked ? switched.why : undefined;
  }

  private valueOf({ gitDir, commonDir }: KnownRepository, kind: Change['kind'], name: string): string | null {
    const path = kind === 'staged' || name === 'HEAD' ? gitDir : commonDir;
    return (
      this.store.db.get<{ value: string }>(
        'SELECT value FROM git WHERE path = ? AND kind = ? AND name = ?',
        path,
        kind,
        name,
      )?.value ?? null
    );
  }

  private findSwitches(changes: readonly Change[]): void {
    const own = new Set(changes.map(({ seq }) => seq));
    const later = this.store.db.all<Change>(
      "SELECT * FROM changes WHERE seq > ? AND kind = 'ref' AND name = 'HEAD' ORDER BY seq",
      changes[0]?.seq ?? 0,
    );
    for (const chain of bySubject(later)) {
      const [{ path }] = chain;
      const repository = this.repositories.find(({ gitDir }) => gitDir === path);
      const foreign = chain.filter(({ seq }) => !own.has(seq));
      const [then, now] = [foreign[0]?.before, foreign.at(-1)?.after];
      if (!repository || !then?.startsWith('ref: ') || !now || now === UNKNOWN || then === now) continue;
      const why = `it was changed on ${shortRef(then)}, and ${shortRef(now)} has been checked out since`;
      this.switches.set(repository, { seq: foreign.at(-1)?.seq ?? 0, why });
    }
  }

  private add(changes: [SelectedChange, ...SelectedChange[]], force: boolean): void {
    const [{ kind, path, name, before, seq }] = changes;
    const repository =
      this.repositories.find(({ gitDir }) => gitDir === path) ??
      this.repositories.find(({ commonDir }) => commonDir === path);
    if (!repository) {
      this.skipped.push({
        path,
        part: partOf({ kind, name }),
        why: 'git cannot read this repository any more',
        isForcible: false,
      });
      return;
    }
    const present = this.valueOf(repository, kind, name);
    const wanted = force && (kind !== 'stash' || changes[0].after !== UNKNOWN) ? before : reversed(changes, present);
    const edit = { repository, kind, name, present, wanted: wanted ?? null, changes };
    const switched = kind === 'staged' ? this.switches.get(repository) : undefined;
    // A remote's branch that has been fetched again is as it should be.
    if (wanted === present || (wanted === undefined && name.startsWith('refs/remotes/'))) this.settled.push(...changes);
    else if (wanted === undefined) {
      const was = kind === 'ref' && before ? `; it was at ${shortRef(before)}` : '';
      this.skip(
        edit,
        `${changes.some(({ isDoubtful }) => isDoubtful) ? "the change may be yours, or another session's" : 'it has been changed since'}${was}`,
      );
    } else if (switched && seq < switched.seq) this.skip(edit, switched.why);
    else this.edits.push(edit);
  }

  private skip(edit: GitEdit, why: string, isForcible = true): void {
    this.skipped.push({ path: edit.repository.root, part: partOf(edit), why, isForcible });
  }

  /** HEAD, its branch and the index only make sense together. */
  private keepConsistent(repository: KnownRepository, force: boolean): void {
    const own = (edit: GitEdit): boolean => edit.repository === repository;
    const withdraw = (isAffected: (edit: GitEdit) => boolean, why: string, isForcible = true): void => {
      for (const edit of this.edits.filter(isAffected)) this.skip(edit, why, isForcible);
      this.edits = this.edits.filter((edit) => !isAffected(edit));
    };
    const branch = this.valueOf(repository, 'ref', 'HEAD')?.replace('ref: ', '') ?? '';
    const wasSkipped = (name: string): boolean =>
      this.skipped.some(({ path, part }) => path === repository.root && part === partOf({ kind: 'ref', name }));
    const head = (): GitEdit | undefined => this.edits.find((edit) => own(edit) && edit.name === 'HEAD');

    const refs = [...gitValues(this.store, repository.commonDir, 'ref').keys()].filter((name) =>
      /^refs\/(heads|tags)\//.test(name),
    );
    const isGoing = (name: string): boolean =>
      this.edits.some((edit) => own(edit) && edit.name === name && edit.wanted === null);
    const stashes = this.edits.find((edit) => own(edit) && edit.kind === 'stash');
    const keepsStashes = (stashes ? stashes.wanted : this.valueOf(repository, 'stash', '')) !== null;
    const isUsed = keepsStashes || !refs.every(isGoing);
    if (head()?.wanted === null && repository.gitDir === repository.commonDir && !force && isUsed) {
      this.staying.add(repository);
      withdraw(own, 'its repository has been used since');
    }
    // A branch that moved without its index would leave the agent's work staged, and no later undo would know.
    const lock = `${repository.gitDir}/index.lock`;
    if (head()?.wanted !== null && existsSync(lock))
      withdraw(own, `git is running, or has left ${lock} behind; try again once that file is gone`, false);
    if (wasSkipped('HEAD') || wasSkipped(branch))
      withdraw(
        (edit) => own(edit) && (edit.kind === 'staged' || edit.name === 'HEAD'),
        `${shortRef(branch)} has moved on since`,
      );
    // Taking back all of a repository's commits leaves its branch unborn, as it was.
    if (!head())
      withdraw(
        (edit) => own(edit) && edit.name === branch && edit.wanted === null && !refs.every(isGoing),
        'it is checked out',
      );
  }
}

/** The value without the changes. Undefined if what has happened since is in the way. */
function reversed(changes: readonly SelectedChange[], present: string | null): string | null | undefined {
  let value = present;
  for (const { kind, before, after, isDoubtful } of unbrokenRuns(changes).reverse()) {
    if (value === before) continue;
    if (isDoubtful && after !== null) return undefined;
    if (kind === 'stash' && value !== after) value = mergedStashes(value, before, after);
    else if (value === after || after === UNKNOWN) value = before;
    else return undefined;
  }
  return value;
}

/** Those that were made since stay on top. */
function mergedStashes(present: string | null, before: string | null, after: string | null): string | null {
  const entriesOf = (list: string | null): string[] => (list && list !== UNKNOWN ? list.split('\n') : []);
  const lacks = (list: string | null) => (entry: string) => !idsIn(list).includes(idsIn(entry)[0] ?? '');
  const added = entriesOf(after).filter(lacks(before));
  const dropped = entriesOf(before).filter(lacks(after)).filter(lacks(present));
  return [...entriesOf(present).filter((entry) => !added.includes(entry)), ...dropped].join('\n') || null;
}
