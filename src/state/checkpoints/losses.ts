// Finds the user's work that a call turned out to destroy, and what it pushed.

import { relative } from 'node:path';
import { unlessGitFails } from '../../base/errors.js';
import { gitText } from '../../base/git.js';
import { foldersAbove } from '../../base/paths.js';
import { counted } from '../../base/text.js';
import { listed } from '../../core/loss/wording.js';
import type { Version as CommittedVersion } from '../../core/model/work.js';
import { commitsOnlyIn, stashedIn } from '../facts/git/commits.js';
import { isStoredAs } from './conversions.js';
import { barePlaceOf, idsIn, isWrittenSince, objectIds, placeOf, type Repository } from './git-state.js';
import { committedAt, gitValues, knownRepositories, repositoryOf } from './repositories.js';
import { rowAt } from './scan.js';
import { type Change, LOSS, type Step } from './steps.js';
import type { Store } from './store.js';
import { fileOf } from './version.js';

/** Git keeps one of these while a merge, a rebase or the like is under way. */
const UNDER_WAY = /\/\.git\/(.*\/)?((MERGE|CHERRY_PICK|REVERT)_HEAD|rebase-(merge|apply))$/;

export interface Losses {
  /** Files that were deleted or emptied, and have no other copy. */
  readonly files: readonly string[];
  /** Each completes "This call …". */
  readonly inGit: readonly string[];
}

/** The files whose content has only gone to another path: where from, and where to. */
export function movesIn(changes: readonly Change[]): Map<Change, Change> {
  const files = changes.filter(({ kind }) => kind === 'file');
  const arrivals = new Map<string, Change[]>();
  for (const change of files) {
    const made = fileOf(change.after);
    if (!made?.size || made.content === fileOf(change.before)?.content) continue;
    const others = arrivals.get(made.content);
    if (others) others.push(change);
    else arrivals.set(made.content, [change]);
  }
  const moves = new Map<Change, Change>();
  for (const change of files) {
    const arrival = change.after === null ? arrivals.get(fileOf(change.before)?.content ?? '')?.shift() : undefined;
    if (arrival) moves.set(change, arrival);
  }
  return moves;
}

/** `changes` are the step's net changes. Those in git that took something away are marked so on the way. */
export function findLosses(store: Store, step: Step, changes: readonly Change[]): Losses {
  const { asked, usesGit } = step.details;
  const repositories = knownRepositories(store);
  const taken = takenFromUser(store, step, changes, repositories);
  const moves = taken.length > 0 ? movesIn(changes) : undefined;
  const shelved = keptInGit(store, step, taken, changes, repositories);
  const lost = taken.filter((change) => !moves?.has(change) && !shelved.has(change));
  const reverted = lost.filter((change) => !isWiped(change)).map(({ path }) => relative(step.project || '/', path));
  const discarded = reverted.length > 0 ? [`discarded uncommitted changes to ${listed(reverted)}`] : [];
  const inGit = repositories.flatMap((repository) => {
    // Work trees share their refs, and only one of them answers for those.
    const speaksForAll =
      repositoryOf(
        step.project,
        repositories.filter(({ commonDir }) => commonDir === repository.commonDir),
      )?.gitDir ?? repository.commonDir;
    const isOwn = ({ path, name }: Change): boolean =>
      name === 'HEAD'
        ? path === repository.gitDir
        : path === repository.commonDir && repository.gitDir === speaksForAll;
    const own = changes.filter((change) => (change.kind === 'ref' || change.kind === 'stash') && isOwn(change));
    return own.length > 0 ? unlessGitFails([], () => lostFromGit(store, repository, own, changes)) : [];
  });
  return {
    files: lost.filter(isWiped).map(({ path }) => path),
    inGit: asked && usesGit ? [] : [...discarded, ...inGit],
  };
}

const isWiped = ({ after }: Change): boolean => after === null || fileOf(after)?.size === 0;

/** The user's only copies that were deleted, emptied or put back as committed, and that nobody saw coming. */
function takenFromUser(
  store: Store,
  { details: { asked, scope, moved = [] } }: Step,
  changes: readonly Change[],
  repositories: readonly Repository[],
): Change[] {
  const agreed = new Set(asked ? scope?.named.map(({ path }) => path) : []);
  const targets = new Map(moved.map(({ from, to }) => [from, to]));
  const isForeseen = (path: string): boolean =>
    [path, ...foldersAbove(path)].some((top) => {
      if (agreed.has(top) || !targets.has(top)) return agreed.has(top);
      const to = targets.get(top);
      // The call may have gone on to edit the file in its new place.
      return to === undefined || Boolean(fileOf(rowAt(store, to + path.slice(top.length))?.version)?.size);
    });
  // An edit is on purpose, and what an aborted merge takes away was git's own work.
  const mayRevert = !scope?.exact && !changes.some(({ path, after }) => after === null && UNDER_WAY.test(path));
  const isReverted = ({ path, after }: Change): boolean => {
    const [made, blob] = [fileOf(after), committedAt(store, path)?.blob];
    return mayRevert && !!made && !!blob && isStoredAs(store, made, blob, repositoryOf(path, repositories));
  };
  return changes.filter((change) => {
    const { kind, path, before, loss } = change;
    if (kind !== 'file' || loss !== LOSS.onlyCopy || !(isWiped(change) || isReverted(change))) return false;
    const content = fileOf(before)?.content ?? '';
    return (
      !isForeseen(path) &&
      store.ledger.authorOf(path, content).by === 'user' &&
      !store.db.get('SELECT 1 FROM files WHERE stored = ?', content)
    );
  });
}

/** The files that git still has: they are staged, or the call stashed or committed them, or they came from a commit. */
function keptInGit(
  store: Store,
  step: Step,
  taken: readonly Change[],
  changes: readonly Change[],
  repositories: readonly Repository[],
): Set<Change> {
  const kept = new Set<Change>();
  for (const repository of new Set(taken.flatMap(({ path }) => repositoryOf(path, repositories) ?? []))) {
    const contents = taken.map(({ before }) => fileOf(before)?.content ?? '');
    const idsOf = (names: readonly string[]) => unlessGitFails([], () => objectIds(placeOf(repository, store), names));
    const staged = new Set([...gitValues(store, repository.gitDir, 'staged').values()].flatMap(idsIn));
    const unstaged = new Set(changes.flatMap(({ kind, before }) => (kind === 'staged' ? idsIn(before) : [])));
    const inGit = idsOf(contents);
    for (const [at, change] of taken.entries()) {
      const id = inGit[at];
      if (id && (staged.has(id) || (!isWiped(change) && !unstaged.has(id)))) kept.add(change);
    }

    const tips = changes
      .filter(({ kind, path }) => (kind === 'ref' || kind === 'stash') && path === repository.commonDir)
      .flatMap(({ kind, before, after }) => {
        const added = idsIn(after).filter((id) => !before?.includes(id));
        // A stash's third parent has the untracked files.
        return kind === 'stash' ? added.flatMap((id) => [id, `${id}^3`]) : added;
      });
    for (const tip of tips.slice(0, 10)) {
      const ids = idsOf(taken.map(({ path }) => `${tip}:${relative(repository.root, path)}`));
      for (const [at, change] of taken.entries()) {
        const [id, old] = [ids[at], fileOf(change.before)];
        // A file that was edited on its way in is there as a new object.
        if (id && old && (isWrittenSince(repository, id, step.time) || isStoredAs(store, old, id, repository)))
          kept.add(change);
      }
    }
  }
  return kept;
}

function lostFromGit(store: Store, repository: Repository, own: readonly Change[], all: readonly Change[]): string[] {
  const place = { ...placeOf(repository, store), root: repository.root };
  const mark = ({ step, kind, path, name }: Change): void =>
    void store.db.run(
      'UPDATE changes SET loss = ? WHERE step = ? AND kind = ? AND path = ? AND name = ?',
      LOSS.some,
      step,
      kind,
      path,
      name,
    );
  const tips = (prefix: string): string[] =>
    own.flatMap(({ name, before }) => (name.startsWith(prefix) ? idsIn(before) : []));
  const current = (kind: Change['kind']): string[] =>
    [...gitValues(store, repository.commonDir, kind).values()].flatMap(idsIn);
  const pushed = new Set(tips('refs/remotes/'));
  const isUsers = (id: string): boolean =>
    !pushed.has(id) && store.ledger.authorOf(repository.commonDir, id).by === 'user';

  const head = own.find(({ name }) => name === 'HEAD');
  if (head && head.after === null) {
    mark(head);
    const unpushed = tips('refs/heads/').filter(isUsers);
    // A submodule's commits outlive its work tree.
    const left = unlessGitFails([], () => objectIds(barePlaceOf(repository.commonDir, store), unpushed));
    return unpushed.some((_, at) => !left[at])
      ? [`destroyed the repository in ${repository.root}, with unpushed commits`]
      : [];
  }

  // A commit that only a stash leads to is as good as lost.
  const staying = [...new Set(current('ref'))];
  const edited = new Set(all.flatMap(({ kind, path, after }) => (kind === 'file' && after !== null ? path : [])));
  const touched = new Set(all.map(({ path }) => path));
  const isLost = ({ path, blob }: CommittedVersion): boolean =>
    fileOf(rowAt(store, path)?.version)?.content !== blob && store.ledger.authorOf(path, blob).by === 'user';

  return own.flatMap((change) => {
    const { kind, name, before, after } = change;
    const dropped = idsIn(before).filter((id) => !after?.includes(id));
    if (dropped.length === 0 || name.startsWith('refs/remotes/')) return [];
    const label = name.replace(/^refs\/\w+\//, '');
    // They were pruned, or the repository was made anew, so git cannot say what they held.
    if (objectIds(place, dropped).includes(undefined)) {
      mark(change);
      const what = kind === 'stash' ? 'stashes' : `unpushed commits on ${label}`;
      return dropped.some(isUsers) ? `destroyed ${what}` : [];
    }
    if (kind === 'stash') {
      const lost = dropped.filter((commit) => {
        const parents = gitText(place, ['rev-parse', `${commit}^@`])
          .trim()
          .split('\n');
        const versions = stashedIn(place, { commit, parents, message: '' }, staying);
        // A stash that was popped has been merged into the files.
        return versions.some((version) => !edited.has(version.path) && isLost(version));
      });
      mark(change);
      return lost.length > 0 ? `dropped ${lost.length === 1 ? 'a stash' : `${lost.length} stashes`}` : [];
    }
    const { times, versions } = commitsOnlyIn(place, dropped, staying);
    if (times.length === 0) return [];
    mark(change);
    // An amended or rebased commit lives on in another form.
    const rewritten = new Set(commitsOnlyIn(place, idsIn(after), dropped).versions.map(({ path }) => path));
    // So does a squashed one, whose files are left as they are.
    const isCheckedOut = !head && gitValues(store, repository.gitDir, 'ref').get('HEAD') === `ref: ${name}`;
    const livesOn = ({ path }: CommittedVersion): boolean =>
      rewritten.has(path) || (isCheckedOut && !touched.has(path));
    const latest = new Map(versions.toReversed().map((version) => [version.path, version]));
    const lost = [...latest.values()].filter((version) => !livesOn(version) && isLost(version));
    return lost.length > 0 ? `dropped unpushed commits on ${label}, with work in ${counted(lost.length, 'file')}` : [];
  });
}
