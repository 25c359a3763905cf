// Git's part of a checkpoint. Git is started only for a repository whose files say that something has changed.

import { lstatSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { attempt, GitError, GitRefusal, messageOf, unlessGitFails } from '../../base/errors.js';
import { pathOf } from '../../base/file-names.js';
import { type GitPlace, gitBytes, gitText } from '../../base/git.js';
import { isWithin } from '../../base/paths.js';
import { diskFiles } from '../facts/files.js';
import { markedEntries, statusOf } from '../facts/git/listings.js';
import { commonDirOf, gitDirOf } from '../facts/git/locate.js';
import { isStoredAs } from './conversions.js';
import {
  commitStampOf,
  differences,
  type GitState,
  gitStampOf,
  placeOf,
  type Repository,
  readGitState,
} from './git-state.js';
import { syncMirror } from './mirror.js';
import type { Recorder } from './recorder.js';
import { within } from './roots.js';
import type { Change } from './steps.js';
import type { Store } from './store.js';
import { type FileVersion, statsAt, tickOf } from './version.js';

export interface KnownRepository extends Repository {
  /** The commit whose files are in the table `committed`. */
  readonly head: string | null;
  readonly stamp: string;
}

export interface Committed {
  readonly blob: string;
  /** Known only for the commit that was first seen. */
  readonly size: number | null;
}

const NO_STATE: GitState = { head: '', refs: new Map(), stashes: [], staged: new Map() };

export const committedAt = ({ db }: Store, path: string): Committed | undefined =>
  db.get('SELECT blob, size FROM committed WHERE folder = ? AND name = ?', dirname(path), basename(path));

export const gitValues = ({ db }: Store, path: string, kind: Change['kind']): Map<string, string> =>
  new Map(
    db
      .all<{ name: string; value: string }>('SELECT name, value FROM git WHERE path = ? AND kind = ?', path, kind)
      .map(({ name, value }) => [name, value]),
  );

export const knownRepositories = ({ db }: Store): KnownRepository[] => db.all('SELECT * FROM repositories');

/** The innermost one that holds the path. */
export const repositoryOf = <Known extends Repository>(
  path: string,
  repositories: readonly Known[],
): Known | undefined =>
  repositories.filter(({ root }) => isWithin(path, root)).sort((a, b) => b.root.length - a.root.length)[0];

export class RepositoryScan {
  /** Why a repository could not be looked at. */
  readonly problems: string[] = [];
  private readonly seen = new Map<string, Repository>();
  /** The blobs of the files that this look found replaced by a later commit. */
  private readonly formerBlobs = new Map<string, string>();
  /** For a repository that is seen for the first time: what git does not vouch for, as of `time`. */
  private readonly statuses = new Map<string, { readonly time: number; readonly doubtful: ReadonlySet<string> }>();

  constructor(
    private readonly store: Store,
    private readonly recorder: Recorder,
  ) {}

  lookAtKnownIn(folder: string): void {
    for (const known of this.store.db.all<KnownRepository>(
      `SELECT * FROM repositories WHERE ${within('root')}`,
      folder,
    ))
      this.look(known, Date.now());
  }

  /** `root` holds a `.git`, which came there no later than `time`. */
  lookAt(root: string, time: number): void {
    const files = diskFiles();
    const gitDir = files.realPath(gitDirOf(root, files));
    if (this.seen.has(gitDir)) return;
    const known = this.store.db.get<KnownRepository>('SELECT * FROM repositories WHERE gitDir = ?', gitDir);
    // A copy of a work tree points to the same folder of git's as the original.
    if (known && known.root !== root && files.kind(`${known.root}/.git`)) return;
    const fresh = { root, gitDir, commonDir: commonDirOf(gitDir, files), head: null, stamp: '' };
    this.look(known?.root === root ? known : fresh, time);
  }

  wasCommitted(path: string, version: FileVersion): boolean {
    const blobs = [this.formerBlobs.get(path), committedAt(this.store, path)?.blob].filter((id) => id !== undefined);
    if (blobs.length === 0 || blobs.includes(version.content)) return blobs.length > 0;
    const repository = repositoryOf(path, [...this.seen.values()]);
    return blobs.some((blob) => isStoredAs(this.store, version, blob, repository));
  }

  tracksAnythingIn(folder: string): boolean {
    return this.store.db.get(`SELECT 1 FROM committed WHERE ${within('folder')} LIMIT 1`, folder) !== undefined;
  }

  /** Whether git has just said that the file is as committed, so that it need not be read. */
  vouchesFor(path: string, changed: number): boolean {
    const status = this.statusOver(path);
    return status !== undefined && !status.doubtful.has(path) && changed + tickOf(changed) < status.time;
  }

  /** Whether git has just said that the file is modified, or untracked and not ignored. */
  listsAsWork(path: string): boolean {
    return this.statusOver(path)?.doubtful.has(path) ?? false;
  }

  ignores(folder: string): boolean {
    const repository = repositoryOf(folder, [...this.seen.values()]);
    const options = { input: `${folder}/\0`, mayBeEmpty: true };
    return (
      !!repository &&
      unlessGitFails('', () => gitText(placeOf(repository, this.store), ['check-ignore', '--stdin', '-z'], options)) !==
        ''
    );
  }

  private statusOver(path: string) {
    if (this.statuses.size === 0) return undefined;
    for (let folder = dirname(path); folder !== '/'; folder = dirname(folder))
      if (this.statuses.has(folder)) return this.statuses.get(folder);
    return undefined;
  }

  private look(known: KnownRepository, time: number): void {
    const { db } = this.store;
    const { root, gitDir, commonDir } = known;
    if (this.seen.has(gitDir)) return;
    this.seen.set(gitDir, known);
    const stamp = gitStampOf(known);
    if (stamp !== '' && stamp + commitStampOf(known, known.head) === known.stamp) return;
    try {
      const state = this.read(known);
      if (state) this.keepObjects(known, state);
      this.compare(known, state, time);
      const head = state?.commit ?? null;
      if (head !== known.head) this.followHead(known, state?.commit);
      db.run(
        'REPLACE INTO repositories VALUES (?, ?, ?, ?, ?)',
        gitDir,
        root,
        commonDir,
        head,
        stamp && stamp + commitStampOf(known, head),
      );
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      this.problems.push(`the repository in ${root} could not be read (${error.message})`);
    }
  }

  /** Undefined if it is gone, or so damaged that git gives up on it. */
  private read(repository: Repository): GitState | undefined {
    const exists = (path: string): boolean => attempt(() => lstatSync(path)) !== undefined;
    if (!exists(`${repository.root}/.git`) || !exists(`${repository.gitDir}/HEAD`)) return undefined;
    try {
      return readGitState(placeOf(repository, this.store));
    } catch (error) {
      if (error instanceof GitRefusal) return undefined;
      throw error;
    }
  }

  private keepObjects({ root, commonDir }: Repository, state: GitState): void {
    try {
      syncMirror(this.store, commonDir, state);
    } catch (error) {
      this.problems.push(`the commits of ${root} could not be saved (${messageOf(error)})`);
    }
  }

  private compare({ root, gitDir, commonDir }: Repository, state: GitState | undefined, time: number): void {
    const { db } = this.store;
    const now = state ?? NO_STATE;
    const checkedOutIn = (ref: string): string | undefined =>
      db.get<{ root: string }>(
        "SELECT root FROM repositories JOIN git ON path = gitDir AND kind = 'ref' AND name = 'HEAD' WHERE commonDir = ? AND value = ?",
        commonDir,
        `ref: ${ref}`,
      )?.root;
    const update = (
      kind: Change['kind'],
      path: string,
      old: ReadonlyMap<string, string>,
      values: ReadonlyMap<string, string>,
    ): void => {
      for (const name of new Set([...old.keys(), ...values.keys()])) {
        const [before, after] = [old.get(name) ?? null, values.get(name) || null];
        if (before === after) continue;
        // A branch belongs to the work tree that has it checked out, whichever one notices that it has moved.
        const place = (name.startsWith('refs/heads/') && checkedOutIn(name)) || root;
        this.recorder.add({ kind, path, name, before, after, time: this.timeOf(kind, path, name) ?? time, place });
        if (after === null) db.run('DELETE FROM git WHERE path = ? AND kind = ? AND name = ?', path, kind, name);
        else db.run('REPLACE INTO git VALUES (?, ?, ?, ?)', path, kind, name, after);
      }
    };
    const only = (values: Map<string, string>, isHead: boolean) =>
      new Map([...values].filter(([name]) => (name === 'HEAD') === isHead));
    // The refs outlive a linked work tree.
    if (state || gitDir === commonDir) {
      update('ref', commonDir, only(gitValues(this.store, commonDir, 'ref'), false), now.refs);
      update('stash', commonDir, gitValues(this.store, commonDir, 'stash'), new Map([['', now.stashes.join('\n')]]));
    }
    update('ref', gitDir, only(gitValues(this.store, gitDir, 'ref'), true), new Map([['HEAD', now.head]]));
    update('staged', gitDir, gitValues(this.store, gitDir, 'staged'), now.staged);
  }

  /** Tells a commit that the user made while a call waited from the call's own. An older file may have been moved here. */
  private timeOf(kind: Change['kind'], gitDir: string, name: string): number | undefined {
    const file = kind === 'ref' ? name : kind === 'stash' ? 'logs/refs/stash' : 'index';
    const written = attempt(() => statsAt(`${gitDir}/${file}`)?.ctimeMs);
    return written !== undefined && written > this.recorder.openSince ? written : undefined;
  }

  /** Brings the table of committed files up to date. */
  private followHead(repository: KnownRepository, commit: string | undefined): void {
    const { db } = this.store;
    const { root, head } = repository;
    const place = placeOf(repository, this.store);
    const changed =
      head && commit ? unlessGitFails(undefined, () => differences(place, 'diff-tree', '-r', head, commit)) : undefined;
    for (const { path: name, oldId, mode, id } of changed ?? []) {
      const path = `${root}/${name}`;
      this.formerBlobs.set(path, oldId);
      db.run('DELETE FROM committed WHERE folder = ? AND name = ?', dirname(path), basename(path));
      if (mode.startsWith('100'))
        db.run('INSERT INTO committed VALUES (?, ?, ?, NULL)', dirname(path), basename(path), id);
    }
    if (changed) return;
    // Whether the commits went too is for the warning about the repository to say.
    const former = `SELECT folder || '/' || name AS path, blob FROM committed WHERE ${within('folder')}`;
    for (const { path, blob } of db.all<{ path: string; blob: string }>(former, root)) this.formerBlobs.set(path, blob);
    db.run(`DELETE FROM committed WHERE ${within('folder')}`, root);
    // Their rows have gone too.
    db.run(`UPDATE repositories SET head = NULL, stamp = '' WHERE ${within('root')}`, root);
    if (commit) this.listCommit(root, place, commit);
  }

  private listCommit(root: string, place: GitPlace, commit: string): void {
    const listing = gitBytes(place, ['ls-tree', '-r', '-z', '-l', commit]);
    for (let at = 0, end = listing.indexOf(0); end >= 0; at = end + 1, end = listing.indexOf(0, at)) {
      const [, blob, size, name] = /^100\d+ blob (\w+) +(\d+)\t(.*)$/s.exec(pathOf(listing.subarray(at, end))) ?? [];
      const path = `${root}/${name}`;
      if (blob)
        this.store.db.run(
          'REPLACE INTO committed VALUES (?, ?, ?, ?)',
          dirname(path),
          basename(path),
          blob,
          Number(size),
        );
    }
    this.askStatus(root, place);
  }

  /** For a project that is not yet wholly seen: without git's word, every committed file would have to be read. */
  vouchForKnown(): void {
    for (const repository of this.seen.values())
      if (!this.statuses.has(repository.root)) this.askStatus(repository.root, placeOf(repository, this.store));
  }

  private askStatus(root: string, place: GitPlace): void {
    const time = Date.now();
    unlessGitFails(undefined, () => {
      // Git does not look at files that it was told to assume unchanged.
      const listed = [...statusOf(place, 'untracked'), ...markedEntries(place)];
      this.statuses.set(root, { time, doubtful: new Set(listed.map(({ name }) => `${root}/${name}`)) });
    });
  }
}
