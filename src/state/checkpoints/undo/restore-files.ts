// Carries out a plan's edits to files. Each arrives by a rename, and what it replaces is saved, so a kill loses nothing.

import {
  chmodSync,
  constants,
  copyFileSync,
  mkdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { attempt, codeOf, reasonOf } from '../../../base/errors.js';
import { onDisk } from '../../../base/file-names.js';
import { fileOf, idOfFile, stampOf, statsAt, type Version } from '../version.js';
import type { Leftovers } from './leftovers.js';
import { type FileEdit, obstacleAbove, type Plan } from './plan.js';

/** Always the same, so that the next undo clears away what a killed one left. */
const ARRIVING = '.curfew-undo';

export class FileRestorer {
  /** The edits that could not be made, each with its reason. */
  readonly failures = new Map<FileEdit, string>();
  /** Folders that were to go, but hold something else. */
  readonly keptFolders: string[] = [];

  /** The modes of the read-only folders that were opened for the time being. */
  private readonly unlocked = new Map<string, number>();

  constructor(
    private readonly plan: Plan,
    private readonly leftovers: Leftovers,
  ) {}

  /** Puts everything in place that no folder is in the way of. */
  put(): void {
    for (const edit of this.plan.files)
      if (edit.wanted && !replacesFolder(edit)) this.tryTo(edit, () => this.putOne(edit));
  }

  /** Removes what was created, deepest first, and then does what had to wait for that. */
  finish(): void {
    const { files } = this.plan;
    const unrestored = new Set(
      [...this.failures.keys()].map(({ wanted }) => wanted?.kind === 'file' && wanted.content),
    );
    for (const edit of files.toReversed()) {
      if (edit.wanted) continue;
      // What a call moved is taken from its new place only once it is back in the old one.
      if (unrestored.has(fileOf(edit.present?.version)?.content ?? ''))
        this.failures.set(edit, 'it could not be moved back');
      else if (!obstacleAbove(edit.path)) this.tryTo(edit, () => this.remove(edit));
    }
    for (const edit of files.filter(replacesFolder)) this.tryTo(edit, () => this.putOne(edit));
    for (const [path, mode] of [...this.unlocked].reverse())
      attempt(() => statsAt(path)?.isDirectory() && chmodSync(onDisk(path), mode));
    for (const edit of files.toReversed()) {
      const { path, wanted } = edit;
      if (wanted?.kind === 'directory' && !this.failures.has(edit))
        this.tryTo(edit, () => chmodSync(onDisk(path), wanted.mode), false);
    }
  }

  private tryTo(edit: FileEdit, act: () => void, writesFolder = true): void {
    try {
      const obstacle = obstacleAbove(edit.path);
      if (obstacle) throw new Error(`${obstacle} is no longer a folder`);
      if (writesFolder) this.unlock(dirname(edit.path));
      act();
    } catch (error) {
      this.failures.set(
        edit,
        codeOf(error) === 'ENOTEMPTY' ? 'a folder with other files stands there now' : reasonOf(error),
      );
    }
  }

  private unlock(folder: string): void {
    const stats = statsAt(folder);
    if (!stats?.isDirectory() || (stats.mode & 0o700) === 0o700) return;
    // It may be somebody else's folder, in which the user can write all the same.
    attempt(() => {
      chmodSync(onDisk(folder), stats.mode | 0o700);
      this.unlocked.set(folder, stats.mode & 0o7777);
    });
  }

  private remove(edit: FileEdit): void {
    const path = onDisk(edit.path);
    if (!statsAt(edit.path)?.isDirectory()) {
      assertUnchanged(edit);
      rmSync(path, { force: true });
      return;
    }
    try {
      // A file that could not be brought back may be in there.
      this.leftovers.clear(edit.path, this.failures.size + this.plan.skipped.length === 0);
      rmdirSync(path);
    } catch (error) {
      if (codeOf(error) !== 'ENOTEMPTY') throw error;
      this.keptFolders.push(edit.path);
    }
  }

  private putOne(edit: FileEdit): void {
    const { path, wanted, from } = edit;
    const isFolder = statsAt(path)?.isDirectory();
    assertUnchanged(edit);
    mkdirSync(onDisk(dirname(path)), { recursive: true });
    if (!wanted || wanted.kind === 'directory') {
      if (isFolder) return;
      rmSync(onDisk(path), { force: true });
      mkdirSync(onDisk(path), { mode: 0o700 });
      return;
    }
    const arriving = onDisk(from ?? `${dirname(path)}/${ARRIVING}`);
    try {
      if (!from) this.write(wanted, edit.bytes, arriving);
      if (wanted.kind === 'file') chmodSync(arriving, wanted.mode);
      if (isFolder) rmdirSync(onDisk(path));
      renameSync(arriving, onDisk(path));
    } catch (error) {
      if (!from) rmSync(arriving, { force: true });
      throw error;
    }
  }

  private write(
    wanted: Exclude<Version, { kind: 'directory' }>,
    merged: Buffer | undefined,
    path: string | Buffer,
  ): void {
    const { reader } = this.plan;
    rmSync(path, { force: true });
    if (wanted.kind === 'symlink') {
      symlinkSync(onDisk(wanted.to), path);
      return;
    }
    const saved = merged ? undefined : reader.fileOf(wanted);
    const bytes = saved ? undefined : (merged ?? reader.read(wanted));
    if (saved) copyFileSync(saved, path, constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL);
    else if (bytes) writeFileSync(path, bytes, { flag: 'wx', mode: 0o600 });
    if (saved ? idOfFile(path, wanted.content) !== wanted.content : !bytes)
      throw new Error('its saved copy is damaged');
  }
}

const replacesFolder = ({ present, wanted }: FileEdit): boolean =>
  wanted !== undefined && wanted.kind !== 'directory' && (present?.version.startsWith('d') ?? false);

/** A file that was written after the checkpoint before this undo has no saved copy. */
function assertUnchanged({ path, present }: FileEdit): void {
  const stats = statsAt(path);
  if (!stats || stats.isDirectory() || present?.stamp === '') return;
  // The last part of a stamp also changes when another name of the file goes.
  const withoutLast = (stamp = ''): string => stamp.replace(/ \S+$/, '');
  if (withoutLast(present?.stamp) !== withoutLast(stampOf(stats, 0))) throw new Error('it was changed just now');
}
