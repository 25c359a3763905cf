// Reads the parts of a repository that a checkpoint holds: HEAD, refs, stashes, and what is staged.

import { existsSync, lstatSync } from 'node:fs';
import { attempt } from '../../base/errors.js';
import { namesIn } from '../../base/file-names.js';
import { type GitPlace, gitAnswer, gitFields, gitText } from '../../base/git.js';
import { sha256 } from '../../base/hash.js';
import { markedEntries } from '../facts/git/listings.js';
import type { Store } from './store.js';
import { idOfBytes, stampOf, statsAt, tickOf } from './version.js';

export interface Repository {
  readonly root: string;
  readonly gitDir: string;
  /** The folder that all of its work trees share. */
  readonly commonDir: string;
}

export interface GitState {
  /** The commit that is checked out. */
  readonly commit?: string;
  /** A ref's value is an object's id, or `ref: NAME`. */
  readonly head: string;
  readonly refs: ReadonlyMap<string, string>;
  /** Newest first, each as `ID MESSAGE`. */
  readonly stashes: readonly string[];
  /** Where the index differs from the commit: `MODE ID STAGE` a line, `REMOVED` or `INTENDED`; then each of its `MARKS`. */
  readonly staged: ReadonlyMap<string, string>;
}

export const REMOVED = 'removed';
export const INTENDED = 'intent-to-add';
/** What an entry of the index can be marked with, by the name of git's option. */
export const MARKS = ['assume-unchanged', 'skip-worktree'];
const MAX_GIT_MS = 600_000;

export const placeOf = ({ root, gitDir }: Pick<Repository, 'root' | 'gitDir'>, store: Store): GitPlace => ({
  cwd: root,
  root,
  gitDir,
  env: store.options.env,
  timeoutMs: Math.ceil(Math.min(Math.max(store.timeLeft, 1000), MAX_GIT_MS)),
});

/** For git's own data alone. */
export const barePlaceOf = (gitDir: string, store: Store): GitPlace => ({
  ...placeOf({ root: '/', gitDir }, store),
  root: undefined,
});

export const lines = (items: readonly string[], end = '\n'): string => items.map((item) => item + end).join('');

export const emptyTreeIn = (place: GitPlace): string => gitText(place, ['hash-object', '-t', 'tree', '--stdin']).trim();

/** For each name of an object, its id, or undefined if git does not have it. */
export function objectIds(place: GitPlace, names: readonly string[]): (string | undefined)[] {
  if (names.length === 0) return [];
  const input = lines(names.map((name) => name.replaceAll('\n', '')));
  const answers = gitText(place, ['cat-file', '--batch-check=%(objectname)'], { input }).split('\n');
  return names.map((_, at) => /^[0-9a-f]+$/.exec(answers[at] ?? '')?.[0]);
}

/** Git writes a new object as a file of its own. */
export function isWrittenSince({ commonDir }: Repository, id: string, time: number): boolean {
  const born = attempt(() => lstatSync(`${commonDir}/objects/${id.slice(0, 2)}/${id.slice(2)}`).birthtimeMs) ?? 0;
  return born + tickOf(born) >= time;
}

export const idsIn = (value: string | null | undefined): string[] =>
  value?.match(/(?<=^|^\d+ )[0-9a-f]{40,64}\b/gm) ?? [];

/** Changes whenever git's state may have, and costs no process. Empty if it is too early to tell. */
export function gitStampOf({ gitDir, commonDir }: Repository): string {
  const now = Date.now();
  const stamps: string[] = [];
  const add = (path: string, isDeep = false): void => {
    const stats = attempt(() => statsAt(path));
    if (!stats?.isDirectory() || !isDeep) stamps.push(stats ? stampOf(stats, now) && path + stampOf(stats, now) : '-');
    else for (const name of attempt(() => namesIn(path)) ?? []) add(`${path}/${name}`, true);
  };
  for (const name of ['HEAD', 'index', 'reftable/tables.list']) add(`${gitDir}/${name}`);
  for (const name of ['packed-refs', 'logs/refs/stash', 'reftable/tables.list', 'objects/pack'])
    add(`${commonDir}/${name}`);
  add(`${commonDir}/refs`, true);
  return stamps.includes('') ? '' : sha256(stamps.join());
}

/** Changes if loose objects are destroyed. It goes by size alone, since linking an object changes its times. */
export const commitStampOf = ({ commonDir }: Repository, commit: string | null): string =>
  ` ${commit && attempt(() => lstatSync(`${commonDir}/objects/${commit.slice(0, 2)}/${commit.slice(2)}`, { throwIfNoEntry: false }))?.size}`;

export function readGitState(place: GitPlace): GitState {
  const listing = gitText(place, [
    'for-each-ref',
    '--format=%(refname)%00%(objectname)%00%(symref)%00%(HEAD)%00%(objecttype)',
  ]);
  const rows = listing
    .split('\n')
    .filter(Boolean)
    .map((row) => row.split('\0'));
  const refs = new Map(rows.map(([name = '', id = '', target]) => [name, target ? `ref: ${target}` : id]));
  const ask = (...args: string[]): string | undefined => gitAnswer(place, args);
  const current = rows.find(([, , , mark]) => mark === '*');
  const branch = current?.[0] ?? ask('symbolic-ref', '-q', 'HEAD');
  const commit = branch ? current?.[1] : ask('rev-parse', '--verify', 'HEAD^{commit}');
  const stashes = refs.delete('refs/stash') ? ask('log', '-g', '--format=%H %gs', 'refs/stash', '--')?.split('\n') : [];
  return {
    commit,
    head: branch ? `ref: ${branch}` : (commit ?? ''),
    refs,
    stashes: stashes ?? [],
    staged: stagedIn(place, commit),
  };
}

export interface Difference {
  readonly path: string;
  readonly oldId: string;
  /** `000000` where there is no file. */
  readonly mode: string;
  readonly id: string;
  readonly status: string;
}

export function differences(place: GitPlace, command: 'diff-index' | 'diff-tree', ...args: string[]): Difference[] {
  const fields = gitFields(place, [
    command,
    '--raw',
    '-z',
    '--no-renames',
    '--no-abbrev',
    '--ignore-submodules=none',
    ...args,
    '--',
  ]);
  return Array.from({ length: fields.length / 2 }, (_, at) => {
    const [, mode = '', oldId = '', id = '', status = ''] = fields[2 * at]?.split(' ') ?? [];
    return { path: fields[2 * at + 1] ?? '', oldId, mode, id, status };
  });
}

function stagedIn(place: GitPlace, commit: string | undefined): Map<string, string> {
  const tree = commit ?? emptyTreeIn(place);
  const listed = differences(place, 'diff-index', '--cached', tree);
  // After `git add -N`, a file looks as if it were staged empty.
  const empty = listed.filter(({ status, id }) => status === 'A' && id === idOfBytes(Buffer.alloc(0), id));
  const changed =
    empty.length > 0 ? differences(place, 'diff-index', '--cached', '--ita-invisible-in-index', tree) : listed;
  const staged = new Map<string, string>();
  for (const { path, mode, id, status } of changed)
    if (status !== 'U') staged.set(path, status === 'D' ? REMOVED : `${mode} ${id} 0`);
  for (const field of changed.length > staged.size ? gitFields(place, ['ls-files', '-z', '--unmerged']) : []) {
    const tab = field.indexOf('\t');
    const path = field.slice(tab + 1);
    staged.set(path, [staged.get(path) ?? [], field.slice(0, tab)].flat().join('\n'));
  }
  for (const { path } of empty) if (!staged.has(path)) staged.set(path, INTENDED);
  // In a sparse checkout, git itself marks most entries.
  for (const { code, name: path } of isSparseCheckout(place) ? [] : markedEntries(place)) {
    if (!'hsS'.includes(code)) continue;
    const marks = [code === 'S' ? [] : 'assume-unchanged', code === 'h' ? [] : 'skip-worktree'];
    staged.set(path, [staged.get(path) ?? [], ...marks].flat().join('\n'));
  }
  return staged;
}

export const isSparseCheckout = (place: GitPlace): boolean =>
  existsSync(`${place.gitDir}/info/sparse-checkout`) &&
  gitAnswer(place, ['config', '--bool', 'core.sparseCheckout']) === 'true';
