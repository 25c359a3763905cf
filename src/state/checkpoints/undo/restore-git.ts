// Carries out a plan's edits to git: rebuilds or removes a repository, and sets refs, stashes and index entries.

import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt, messageOf } from '../../../base/errors.js';
import { bytesOf } from '../../../base/file-names.js';
import { type GitPlace, gitBytes, gitFields, gitText } from '../../../base/git.js';
import {
  barePlaceOf,
  differences,
  emptyTreeIn,
  INTENDED,
  idsIn,
  isSparseCheckout,
  lines,
  MARKS,
  objectIds,
  placeOf,
  REMOVED,
} from '../git-state.js';
import { mirrorFolder, mirrorOf, restoreObjects } from '../mirror.js';
import { gitValues, type KnownRepository, knownRepositories } from '../repositories.js';
import type { Step } from '../steps.js';
import type { Store } from '../store.js';
import { statsAt } from '../version.js';
import type { GitEdit } from './plan-git.js';

const REASON = ['-m', 'curfew undo'];

/** 0.1.0 kept dropped commits as packs. They go where all of git's objects are now kept. */
export function importPacks(store: Store, steps: readonly Step[]): void {
  for (const { gitDir, contents } of steps.flatMap(({ details }) => details.packs ?? [])) {
    const commonDir = knownRepositories(store).find((known) => known.gitDir === gitDir)?.commonDir;
    const mirror = mirrorOf(store, commonDir ?? gitDir);
    if (!mirror) continue;
    const place = barePlaceOf(mirrorFolder(store, mirror), store);
    for (const id of contents)
      attempt(() => gitBytes(place, ['index-pack', '--stdin'], { input: readFileSync(store.contents.pathOf(id)) }));
  }
}

/** Returns the edits that could not be made, each with its reason. */
export function restoreGit(store: Store, edits: readonly GitEdit[]): Map<GitEdit, string> {
  const failures = new Map<GitEdit, string>();
  const all = knownRepositories(store);
  for (const commonDir of new Set(edits.map(({ repository }) => repository.commonDir))) {
    const own = edits.filter(({ repository }) => repository.commonDir === commonDir);
    try {
      restoreRepository(
        store,
        commonDir,
        all.filter((tree) => tree.commonDir === commonDir),
        own,
      );
    } catch (error) {
      for (const edit of own) failures.set(edit, messageOf(error));
    }
  }
  return failures;
}

function restoreRepository(
  store: Store,
  commonDir: string,
  trees: readonly KnownRepository[],
  edits: readonly GitEdit[],
): void {
  const heads = edits.filter(({ kind, name }) => kind === 'ref' && name === 'HEAD');
  const removed = heads.filter(({ wanted }) => wanted === null).map(({ repository }) => repository.gitDir);
  for (const gitDir of removed) rmSync(gitDir, { recursive: true, force: true });
  if (removed.includes(commonDir)) return;
  const rebuilt = heads.filter(({ present }) => present === null).map(({ repository }) => repository.gitDir);
  for (const gitDir of rebuilt) prepareFolder(gitDir, commonDir);

  const shared = barePlaceOf(commonDir, store);
  const needed = edits.flatMap(({ wanted }) => idsIn(wanted));
  if (rebuilt.includes(commonDir) || objectIds(shared, needed).includes(undefined)) restoreObjects(store, commonDir);
  setRefs(
    shared,
    edits.filter(({ kind, name }) => kind === 'ref' && name !== 'HEAD'),
  );
  for (const { wanted } of edits.filter(({ kind }) => kind === 'stash')) setStashes(shared, wanted);

  for (const tree of trees.filter(({ gitDir }) => !removed.includes(gitDir) && existsSync(`${gitDir}/HEAD`))) {
    const own = edits.filter(({ repository }) => repository.gitDir === tree.gitDir);
    const branch = gitValues(store, tree.gitDir, 'ref').get('HEAD')?.replace('ref: ', '');
    if (own.length === 0 && !edits.some(({ name }) => name === branch)) continue;
    const place = { ...placeOf(tree, store), cwd: '/' };
    setRefs(
      place,
      own.filter(({ kind, name }) => kind === 'ref' && name === 'HEAD'),
    );
    const staged = gitValues(store, tree.gitDir, 'staged');
    const edited = own.filter(({ kind }) => kind === 'staged');
    for (const { name, wanted } of edited) {
      if (wanted === null) staged.delete(name);
      else staged.set(name, wanted);
    }
    setIndex(
      { ...place, cwd: tree.root },
      rebuilt.includes(tree.gitDir) ? undefined : tree.head,
      staged,
      edited.map(({ name }) => name),
    );
  }
}

/** The least that git takes for a repository. Files that were emptied would make it give up. */
function prepareFolder(gitDir: string, commonDir: string): void {
  for (const folder of [gitDir, `${commonDir}/objects/pack`, `${commonDir}/objects/info`, `${commonDir}/refs/heads`])
    mkdirSync(folder, { recursive: true });
  const pathsIn = (folder: string): string[] =>
    readdirSync(join(commonDir, folder), { recursive: true, encoding: 'utf8' }).map((name) =>
      join(commonDir, folder, name),
    );
  for (const path of [...pathsIn('refs'), ...pathsIn('objects/info'), `${commonDir}/packed-refs`]) {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (stats?.isFile() && stats.size === 0) rmSync(path);
  }
  rmSync(`${gitDir}/index`, { force: true });
  const hasTables = /refstorage\s*=\s*reftable/i.test(attempt(() => readFileSync(`${commonDir}/config`, 'utf8')) ?? '');
  if (hasTables) mkdirSync(`${gitDir}/reftable`, { recursive: true });
  writeFileSync(`${gitDir}/HEAD`, `ref: refs/heads/${hasTables ? '.invalid' : 'restored'}\n`);
}

function setRefs(place: GitPlace, edits: readonly GitEdit[]): void {
  const update = (commands: readonly string[]): void => {
    if (commands.length > 0)
      gitText(place, ['update-ref', '--no-deref', ...REASON, '--stdin'], { input: bytesOf(lines(commands)) });
  };
  // First, since `a` must go before `a/b` can come.
  update(edits.flatMap(({ name, wanted }) => (wanted === null ? `delete ${name}` : [])));
  update(
    edits.flatMap(({ name, wanted }) => (wanted && !wanted.startsWith('ref: ') ? `update ${name} ${wanted}` : [])),
  );
  for (const { name, wanted } of edits)
    if (wanted?.startsWith('ref: ')) gitText(place, ['symbolic-ref', name, wanted.slice('ref: '.length)]);
}

function setStashes(place: GitPlace, stashes: string | null): void {
  gitText(place, ['update-ref', '-d', 'refs/stash']);
  for (const entry of stashes?.split('\n').reverse() ?? []) {
    const [id = '', ...message] = entry.split(' ');
    gitText(place, ['update-ref', '--create-reflog', '-m', message.join(' ') || 'restored', 'refs/stash', id]);
  }
}

/** Makes the index the commit that is now checked out, plus `staged`. `oldHead` is undefined if there is no index. */
function setIndex(
  place: GitPlace,
  oldHead: string | null | undefined,
  staged: ReadonlyMap<string, string>,
  edited: readonly string[],
): void {
  const empty = emptyTreeIn(place);
  const [head = empty] = objectIds(place, ['HEAD']);
  if (oldHead === undefined) gitText(place, ['read-tree', head]);
  const moved = oldHead === undefined ? [] : differences(place, 'diff-tree', '-r', oldHead ?? empty, head);
  const paths = new Set([...edited, ...moved.map(({ path }) => path)]);
  if (paths.size > 0) setEntries(place, head, paths, staged);
  hideSparseFiles(place, oldHead === undefined ? undefined : paths);
}

function setEntries(
  place: GitPlace,
  head: string,
  paths: ReadonlySet<string>,
  staged: ReadonlyMap<string, string>,
): void {
  const committed = new Map<string, string>();
  for (const field of gitFields(place, ['ls-tree', '-r', '-z', '--full-tree', head])) {
    const tab = field.indexOf('\t');
    if (paths.has(field.slice(tab + 1)))
      committed.set(field.slice(tab + 1), `${field.slice(0, tab).replace(/ \w+ /, ' ')} 0`);
  }
  const linesOf = (path: string): string[] => staged.get(path)?.split('\n') ?? [];
  const entries = [...paths].flatMap((path) => {
    const own = linesOf(path).filter((line) => !MARKS.includes(line));
    const wanted = own.length > 0 ? own : [committed.get(path) ?? REMOVED];
    return wanted.flatMap((entry) => (entry === REMOVED || entry === INTENDED ? [] : `${entry}\t${path}`));
  });
  const removals = [...paths].map((path) => `0 ${'0'.repeat(head.length)}\t${path}`);
  gitText(place, ['update-index', '-z', '--index-info'], { input: bytesOf(lines([...removals, ...entries], '\0')) });
  const intended = [...paths].filter((path) => staged.get(path) === INTENDED && statsAt(`${place.root}/${path}`));
  if (intended.length > 0) {
    const input = bytesOf(
      lines(
        intended.map((path) => `:(literal)${path}`),
        '\0',
      ),
    );
    gitText(place, ['add', '--intent-to-add', '--force', '--pathspec-from-file=-', '--pathspec-file-nul'], { input });
  }
  const present = new Set(entries.map((entry) => entry.slice(entry.indexOf('\t') + 1)));
  for (const mark of MARKS)
    markEntries(
      place,
      mark,
      [...present].filter((path) => linesOf(path).includes(mark)),
    );
}

function markEntries(place: GitPlace, mark: string, paths: readonly string[]): void {
  if (paths.length > 0)
    gitText(place, ['update-index', `--${mark}`, '-z', '--stdin'], { input: bytesOf(lines(paths, '\0')) });
}

/** In a sparse checkout, a new entry whose file is not on disk would count as deleted. Without `paths`, all are new. */
function hideSparseFiles(place: GitPlace, paths: ReadonlySet<string> | undefined): void {
  if (paths?.size === 0 || !isSparseCheckout(place)) return;
  const isAbsent = (path: string): boolean => !attempt(() => statsAt(`${place.root}/${path}`));
  const absent = gitFields(place, ['ls-files', '-z', '-t'])
    .flatMap((field) => (field.startsWith('H ') ? field.slice(2) : []))
    .filter((path) => (paths?.has(path) ?? true) && isAbsent(path));
  markEntries(place, 'skip-worktree', absent);
}
