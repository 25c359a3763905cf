// Keeps git's objects alive outside the repository. They never change, so a hard link to each costs no space.
import { randomUUID } from 'node:crypto';
import {
  constants,
  copyFileSync,
  existsSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt, codeOf, unlessGitFails } from '../../base/errors.js';
import { gitBytes, gitText } from '../../base/git.js';
import { MB } from '../../base/units.js';
import { barePlaceOf, type GitState, idsIn, lines, objectIds } from './git-state.js';
import { within } from './roots.js';
import type { Store } from './store.js';
import { fileOf } from './version.js';

/** Root can write through a read-only file, and so through a link to it. It gets real copies of this much. */
const COPIED_FOR_ROOT_BYTES = 32 * MB;
const FOLDER = /^([0-9a-f]{2}|pack)$/;
const OBJECT = /^[0-9a-f]{38,}$|^pack-\w+\.(pack|idx)$/;
const CLOCK_SLACK_MS = 2000;

export interface Mirror {
  readonly commonDir: string;
  readonly name: string;
  /** Folders of objects that have not changed since then need no look. */
  readonly synced: number;
  /** What it takes up that the repository does not share. */
  readonly bytes: number;
  /** Set where the objects can be neither linked nor all copied: the tips whose unpushed history has been packed. */
  readonly packed: string | null;
}

export const mirrorOf = ({ db }: Store, commonDir: string): Mirror | undefined =>
  db.get('SELECT * FROM mirrors WHERE commonDir = ?', commonDir);

/** It is a bare repository without refs, from which git can read any object. */
export const mirrorFolder = (store: Store, { name }: Mirror): string => join(store.folder, 'git', name);

const namesOrNone = (folder: string): string[] => attempt(() => readdirSync(folder).sort()) ?? [];

/** Paths below `objects`, with the packs last: an object that is packed meanwhile is then still found. */
const objectFiles = (gitDir: string, isWanted: (folder: string) => boolean = () => true): string[] =>
  namesOrNone(`${gitDir}/objects`)
    .filter((folder) => FOLDER.test(folder) && isWanted(`${gitDir}/objects/${folder}`))
    .flatMap((folder) =>
      namesOrNone(`${gitDir}/objects/${folder}`).flatMap((name) =>
        OBJECT.test(name) ? `objects/${folder}/${name}` : [],
      ),
    );

function save({ db }: Store, { commonDir, name, synced, bytes, packed }: Mirror): void {
  db.run('REPLACE INTO mirrors VALUES (?, ?, ?, ?, ?)', commonDir, name, synced, bytes, packed);
}

function create(store: Store, commonDir: string): Mirror {
  const mirror = { commonDir, name: randomUUID(), synced: 0, bytes: 0, packed: null };
  const folder = mirrorFolder(store, mirror);
  for (const name of ['refs', 'objects/pack', 'objects/info'])
    mkdirSync(join(folder, name), { recursive: true, mode: 0o700 });
  writeFileSync(join(folder, 'HEAD'), 'ref: refs/heads/none\n');
  const format = gitText(barePlaceOf(commonDir, store), ['rev-parse', '--show-object-format']).trim();
  const config = '[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n';
  writeFileSync(join(folder, 'config'), format === 'sha256' ? config : '');
  attempt(() => copyFileSync(`${commonDir}/objects/info/alternates`, `${folder}/objects/info/alternates`));
  return mirror;
}

export function syncMirror(store: Store, commonDir: string, state: GitState): void {
  const mirror = mirrorOf(store, commonDir) ?? create(store, commonDir);
  const folder = mirrorFolder(store, mirror);
  const synced = Date.now() - CLOCK_SLACK_MS;
  const hasChanged = (path: string): boolean => (attempt(() => lstatSync(path).ctimeMs) ?? 0) >= mirror.synced;
  const maxCopied = store.options.caps.maxCallMb * MB;
  let { bytes } = mirror;
  let isWhole = mirror.packed === null;

  for (const name of isWhole ? objectFiles(commonDir, hasChanged) : []) {
    const [from, to] = [join(commonDir, name), join(folder, name)];
    const size = existsSync(to) ? undefined : lstatSync(from, { throwIfNoEntry: false })?.size;
    if (size === undefined) continue;
    const copy = (most: number): boolean => {
      if (bytes + size > most || !store.contents.makeRoom(bytes - mirror.bytes + size)) return false;
      copyInto(from, to);
      bytes += size;
      return true;
    };
    mkdirSync(dirname(to), { recursive: true, mode: 0o700 });
    const forRoot = Math.min(COPIED_FOR_ROOT_BYTES, maxCopied / 8);
    isWhole = (process.getuid?.() === 0 && copy(forRoot)) || link(from, to) || copy(maxCopied);
    if (!isWhole) break;
  }
  save(store, { ...mirror, synced, bytes });
  if (!isWhole) packUnpushed(store, { ...mirror, synced, bytes }, state);
}

/** Returns false if links are not possible here, as between two file systems. */
function link(from: string, to: string): boolean {
  try {
    linkSync(from, to);
    return true;
  } catch (error) {
    return codeOf(error) === 'ENOENT' || codeOf(error) === 'EEXIST';
  }
}

/** A kill must not leave half an object under its name. */
function copyInto(from: string, to: string): void {
  const draft = `${to}.new`;
  rmSync(draft, { force: true });
  copyFileSync(from, draft, constants.COPYFILE_FICLONE);
  renameSync(draft, to);
}

function packUnpushed(store: Store, mirror: Mirror, { commit, refs, stashes, staged }: GitState): void {
  const source = barePlaceOf(mirror.commonDir, store);
  const tips = [...new Set([commit, ...refs.values(), ...stashes, ...staged.values()].flatMap(idsIn))];
  const earlier = objectIds(source, mirror.packed?.split(' ').filter(Boolean) ?? []).flatMap((id) => id ?? []);
  const pushed = [...refs].flatMap(([name, value]) => (name.startsWith('refs/remotes/') ? idsIn(value) : []));
  const had = new Set([...earlier, ...pushed]);
  const wanted = objectIds(
    source,
    tips.filter((tip) => !had.has(tip)),
  ).flatMap((id) => id ?? []);
  let { bytes } = mirror;
  if (wanted.length > 0) {
    const input = lines([...wanted, ...[...had].map((id) => `^${id}`)]);
    const pack = gitBytes(source, ['pack-objects', '--revs', '--stdout', '--quiet'], {
      input,
      maxBytes: Math.max(1, store.contents.budget),
    });
    if (!store.contents.makeRoom(pack.length)) throw new Error("there is no room for git's unpushed commits");
    gitBytes(barePlaceOf(mirrorFolder(store, mirror), store), ['index-pack', '--stdin'], { input: pack });
    bytes += pack.length;
  }
  save(store, { ...mirror, bytes, packed: tips.join(' ') });
}

/** Gives the repository back each object that it has lost, or that has been cut short. */
export function restoreObjects(store: Store, commonDir: string): void {
  const mirror = mirrorOf(store, commonDir);
  if (!mirror) return;
  const folder = mirrorFolder(store, mirror);
  const alternates = existsSync(`${folder}/objects/info/alternates`) ? ['objects/info/alternates'] : [];
  for (const name of [...objectFiles(folder), ...alternates]) {
    const [from, to] = [join(folder, name), join(commonDir, name)];
    if (lstatSync(to, { throwIfNoEntry: false })?.size) continue;
    mkdirSync(dirname(to), { recursive: true });
    copyInto(from, to);
  }
}

/** Once git has repacked, the old files live on here alone. Only what the history needs of them is kept. */
export function shrinkMirror(store: Store, mirror: Mirror): void {
  const { db } = store;
  const { commonDir } = mirror;
  const folder = mirrorFolder(store, mirror);
  const held = objectFiles(folder);
  const live = new Set(objectFiles(commonDir));
  const orphans = held.filter((name) => !live.has(name));
  const isUpToDate = live.size > 0 && held.length - orphans.length === live.size;
  if (orphans.length > 0 && isUpToDate && mirror.packed === null) {
    const place = barePlaceOf(folder, store);
    const current = db.all<{ value: string }>("SELECT value FROM git WHERE path = ? AND kind = 'ref'", commonDir);
    const existing = (ids: readonly string[]): string[] =>
      objectIds(place, [...new Set(ids)]).flatMap((id) => id ?? []);
    const pack = unlessGitFails(undefined, () => {
      const staying = objectIds(
        barePlaceOf(commonDir, store),
        current.flatMap(({ value }) => idsIn(value)),
      );
      const input = lines([
        ...existing(neededObjects(store, commonDir)),
        ...staying.flatMap((id) => (id ? `^${id}` : [])),
      ]);
      return gitText(place, ['pack-objects', '--revs', '--quiet', `${folder}/objects/pack/pack`], { input }).trim();
    });
    for (const name of pack ? orphans : []) if (!name.includes(`pack-${pack}`)) rmSync(join(folder, name));
  }
  const unshared = objectFiles(folder)
    .map((name) => lstatSync(join(folder, name)))
    .filter(({ nlink }) => nlink === 1);
  save(store, { ...mirror, bytes: unshared.reduce((sum, { size }) => sum + size, 0) });
}

function neededObjects({ db }: Store, commonDir: string): string[] {
  const trees = db.all<{ root: string; head: string | null }>(
    'SELECT root, head FROM repositories WHERE commonDir = ?',
    commonDir,
  );
  const inHistory = [commonDir, ...trees.map(({ root }) => root)].flatMap((path) =>
    db.all<{ before: string | null; after: string | null }>(
      `SELECT before, after FROM changes WHERE ${within('path')}`,
      path,
    ),
  );
  const current = db.all<{ value: string }>(`SELECT value FROM git WHERE ${within('path')}`, commonDir);
  const values = [
    ...inHistory.flatMap(({ before, after }) => [before, after]),
    ...current.map(({ value }) => value),
    ...trees.map(({ head }) => head),
  ];
  return values.flatMap((value) => idsIn(value?.startsWith('f ') ? fileOf(value)?.content : value));
}
