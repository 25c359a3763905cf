// Puts a snapshot back. What it overwrites is saved first, and each file arrives by a rename, so a kill loses nothing.
import {
  chmodSync,
  constants,
  copyFileSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import type { Environment } from '../../base/environment.js';
import { attempt, messageOf, UserError } from '../../base/errors.js';
import type { UndoCaps } from '../../core/model/policy.js';
import type { DiskEntry, WorkFacts } from '../../core/model/work.js';
import type { Ledger } from '../authorship/ledger.js';
import { blobOf, entryAt, walk } from '../facts/walk.js';
import { type Difference, type FileChange, obstacleAbove } from './difference.js';
import { blobsIn, gitPlace, indexNow, packOf, putBack, refsNow, unpack } from './git-state.js';
import type { SavedFile, SavedRepository } from './manifest.js';
import { reasonOf, savedEntry } from './snapshot.js';
import { hashOfFile, type Staging } from './staging.js';
import { MB, type NewSnapshot, type Store } from './store.js';

const GIT_TIME_MS = 600_000;
/** Always the same, so that the next undo clears away what a killed one left. */
const ARRIVING = '.curfew-undo';

export interface Workbench {
  readonly store: Store;
  readonly ledger: Ledger;
  readonly work: WorkFacts;
  readonly env: Environment;
  readonly caps: UndoCaps;
}

/** Saves what the undo will overwrite, and returns that snapshot's id. */
export function saveBefore(
  difference: Difference,
  about: Omit<NewSnapshot, 'manifest' | 'users'>,
  bench: Workbench,
): string {
  const { store, work, caps } = bench;
  const staging = store.stage();
  let users = false;
  const saved = (entry: DiskEntry): SavedFile => {
    const held = entry.kind === 'file' ? work.committed(entry) : undefined;
    const isUsers = entry.kind === 'file' && !held && work.authorOf(entry).by === 'user';
    users ||= isUsers;
    const content = () => (held?.blob ? { gitDir: held.gitDir, blob: held.blob } : { object: staging.addFile(entry) });
    return savedEntry(entry, content, isUsers);
  };
  try {
    const files = difference.files.flatMap((change): SavedFile[] =>
      change.present ? overwritten(change, change.present).map(saved) : [{ path: change.saved.path, kind: 'absent' }],
    );
    const repositories = difference.repositories.map((wanted) => presentState(wanted, staging, bench));
    users ||= repositories.some(({ packs }) => packs.length > 0);
    return store.add({ ...about, users, manifest: { files, repositories } }, staging, caps);
  } catch (error) {
    throw new UserError(
      `Nothing was changed: what this undo overwrites could not be saved first, because ${reasonOf(error)}. Make room, or move those files away, then undo again.`,
      1,
    );
  } finally {
    staging.remove();
  }
}

/** A folder that stands where a file belongs goes with all that is in it. */
function overwritten({ saved }: FileChange, present: DiskEntry): readonly DiskEntry[] {
  if (present.kind !== 'directory' || saved.kind === 'directory' || saved.kind === 'absent') return [present];
  const { entries, complete } = walk(present.path, () => false, { entersGit: true });
  if (!complete) throw new Error(`the files in ${present.path} could not all be listed`);
  return entries;
}

function presentState(
  { root, gitDir, ...wanted }: SavedRepository,
  staging: Staging,
  { work, env, caps }: Workbench,
): SavedRepository {
  const repository = work.repository(root, { gitDir, workTree: root });
  if (!repository) throw new Error(`${root} is no repository`);
  const names = Object.keys(wanted.refs);
  const refs = refsNow(repository, names);
  const index = indexNow(repository, Object.keys(wanted.index));
  const tips = [...Object.values(refs), ...Object.values(index)].flatMap(
    (value) => value?.match(/(?<=^|\d )[0-9a-f]{40,}$/) ?? [],
  );
  const also = Object.values(wanted.refs)
    .flatMap((value) => (value && repository.commitOf(value)) ?? [])
    .filter(Boolean);
  const staying = repository.stayingIds({ refs: 'all', without: names, also });
  const place = gitPlace({ root, gitDir }, env, GIT_TIME_MS);
  const packs = tips.length > 0 ? [staging.addBytes(packOf(place, tips, staying, caps.maxTotalMb * MB))] : [];
  return { root, gitDir, refs, index, stashes: [], packs };
}

/** Returns what could not be put back, each with its reason. */
export function restore({ files, repositories }: Difference, bench: Workbench): string[] {
  const failures: string[] = [];
  const each = <Item>(items: readonly Item[], name: (item: Item) => string, act: (item: Item) => void): void => {
    for (const item of items) {
      try {
        act(item);
      } catch (error) {
        failures.push(`${name(item)}: ${messageOf(error)}`);
      }
    }
  };
  const eachFile = (changes: readonly SavedFile[], act: (file: SavedFile) => void): void =>
    each(
      changes,
      ({ path }) => path,
      (file) => {
        const obstacle = obstacleAbove(file.path);
        if (obstacle) throw new Error(`${obstacle.path} is a ${obstacle.kind}, not a folder`);
        act(file);
      },
    );
  const eachRepository = (act: (saved: SavedRepository) => void): void => each(repositories, ({ root }) => root, act);

  eachRepository((saved) => {
    for (const pack of saved.packs)
      unpack(gitPlace(saved, bench.env, GIT_TIME_MS), readFileSync(bench.store.pathOf(pack)));
  });
  const wanted = files.map(({ saved }) => saved);
  const blobs = blobsFor(wanted, bench.env);
  eachFile(
    wanted.filter(({ kind }) => kind !== 'absent'),
    (file) => put(file, blobs, bench),
  );
  // What a call moved is taken from its new place only once it is back in the old one.
  if (failures.length === 0)
    eachFile(wanted.filter(({ kind }) => kind === 'absent').reverse(), ({ path }) => remove(path));
  eachFile(wanted.filter(({ kind }) => kind === 'directory').reverse(), (folder) => {
    if (folder.kind === 'directory' && entryAt(folder.path)?.kind === 'directory') chmodSync(folder.path, folder.mode);
  });
  eachRepository((saved) => putBack(gitPlace(saved, bench.env, GIT_TIME_MS), saved));
  return failures;
}

export function blobsFor(files: readonly SavedFile[], env: Environment): ReadonlyMap<string, Buffer> {
  const held = files.flatMap((file) => (file.kind === 'file' && 'blob' in file.content ? file.content : []));
  return new Map(
    [...new Set(held.map(({ gitDir }) => gitDir))].flatMap((gitDir) => {
      const ids = held.flatMap((content) => (content.gitDir === gitDir ? content.blob : []));
      return [...(attempt(() => blobsIn({ cwd: gitDir, gitDir, env, timeoutMs: GIT_TIME_MS }, ids)) ?? [])];
    }),
  );
}

/** A folder stays if something has been put in it since. */
function remove(path: string): void {
  if (entryAt(path)?.kind === 'directory') attempt(() => rmdirSync(path));
  else rmSync(path, { force: true });
}

function put(file: SavedFile, blobs: ReadonlyMap<string, Buffer>, bench: Workbench): void {
  const { path } = file;
  const isFolder = entryAt(path)?.kind === 'directory';
  if (file.kind === 'directory') {
    if (!isFolder) rmSync(path, { force: true });
    mkdirSync(path, { recursive: true, mode: 0o700 });
    return;
  }
  mkdirSync(dirname(path), { recursive: true });
  const arriving = join(dirname(path), ARRIVING);
  rmSync(arriving, { force: true });
  try {
    write(file, arriving, blobs, bench);
    if (isFolder) rmSync(path, { recursive: true });
    renameSync(arriving, path);
  } finally {
    rmSync(arriving, { force: true });
  }
}

function write(
  file: SavedFile,
  arriving: string,
  blobs: ReadonlyMap<string, Buffer>,
  { store, ledger }: Workbench,
): void {
  if (file.kind === 'symlink') symlinkSync(file.to, arriving);
  else if (file.kind === 'file') {
    const { content } = file;
    const bytes = 'blob' in content ? blobs.get(content.blob) : undefined;
    if ('object' in content)
      copyFileSync(store.pathOf(content.object), arriving, constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL);
    else if (bytes) writeFileSync(arriving, bytes, { flag: 'wx', mode: 0o600 });
    else throw new Error('git no longer has its content');
    if ('object' in content && hashOfFile(arriving) !== content.object) throw new Error('its saved copy is damaged');
    chmodSync(arriving, file.mode);
    // Or an agent that runs the undo would be taken for the file's maker.
    const entry = file.users && entryAt(arriving);
    if (entry) ledger.note(file.path, blobOf(entry), { by: 'user' });
  }
}
