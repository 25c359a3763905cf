// Works out what an undo would do to the files, keeping whatever was changed since. It changes nothing.

import { attempt } from '../../../base/errors.js';
import { onDisk } from '../../../base/file-names.js';
import { mergeTexts } from '../../../base/merge.js';
import { foldersAbove } from '../../../base/paths.js';
import { MB } from '../../../base/units.js';
import { type SelectedChange, type Selection, unbrokenRuns } from '../history.js';
import { ContentReader } from '../reader.js';
import { type Row, rowAt } from '../scan.js';
import { bySubject, type Change, LOSS } from '../steps.js';
import type { Store } from '../store.js';
import {
  fileOf,
  idOfBytes,
  idOfFile,
  isUnread,
  statsAt,
  textOf,
  UNKNOWN,
  type Version,
  versionOf,
} from '../version.js';
import { Leftovers } from './leftovers.js';
import { type GitEdit, GitPlan, type Skipped } from './plan-git.js';

const MAX_MERGED_BYTES = 32 * MB;
const CHANGED_SINCE = 'it has been changed since';

export interface FileEdit {
  readonly path: string;
  readonly present?: Row;
  /** Absent if the path is to go. */
  readonly wanted?: Version;
  /** Set if the content is a merge. */
  readonly bytes?: Buffer;
  /** A file that is to go, and has the content. */
  readonly from?: string;
  readonly changes: readonly Change[];
}

export interface Plan {
  /** Folders come before what they hold. */
  readonly files: readonly FileEdit[];
  readonly git: readonly GitEdit[];
  readonly skipped: readonly Skipped[];
  /** Of the folders that are to go, those that hold something which is not. */
  readonly staying: ReadonlySet<string>;
  /** The changes that need nothing done. */
  readonly settled: readonly Change[];
  readonly reader: ContentReader;
}

/** A version's text, and its bytes if they are in no store. */
export interface State {
  readonly text: string | null;
  readonly bytes?: Buffer;
}

/** Takes one change back out of a file as it is now. Undefined if what has happened since is in the way. */
export function withoutChange(
  now: State,
  { before, after }: Pick<Change, 'before' | 'after'>,
  reader: ContentReader,
): State | undefined {
  if (now.text === before) return now;
  if (now.text === after || after === UNKNOWN) return { text: before };
  const [base, ours, theirs] = [versionOf(after), versionOf(now.text), versionOf(before)];
  if (ours?.kind === 'directory')
    return base?.kind === 'directory' ? { text: before } : theirs?.kind === 'directory' ? now : undefined;
  if (base?.kind !== 'file' || ours?.kind !== 'file' || theirs?.kind !== 'file') return undefined;
  const mode = ours.mode === base.mode ? theirs.mode : ours.mode;
  if (base.content === ours.content) return { text: textOf({ ...theirs, mode }) };
  if (base.content === theirs.content || ours.content === theirs.content)
    return { ...now, text: textOf({ ...ours, mode }) };
  if (Math.max(base.size, ours.size, theirs.size) > MAX_MERGED_BYTES) return undefined;
  const [original, one, other] = [reader.read(base), now.bytes ?? reader.read(ours), reader.read(theirs)];
  const bytes = original && one && other && mergeTexts(original, one, other);
  return bytes && { text: textOf({ kind: 'file', mode, size: bytes.length, content: idOfBytes(bytes) }), bytes };
}

/** Call it right after a checkpoint of everything that the selection touches. */
export function planUndo(store: Store, selection: Selection, force: boolean): Plan {
  const chains = bySubject(selection.changes.filter(({ kind }) => kind === 'file')).sort(([a], [b]) =>
    a.path < b.path ? -1 : 1,
  );
  const rows = new Map(chains.map(([{ path }]) => [path, rowAt(store, path)]));
  const reader = new ContentReader(
    store,
    selection,
    [...rows.values()].map((row) => row?.version ?? null),
  );
  const git = new GitPlan(store, selection.changes, force);
  const skipped = [...git.skipped];
  const settled = [...git.settled];
  const skip = (changes: readonly Change[], why: string, isForcible = true): void => {
    // A log or build output that has moved on is nobody's loss.
    if (changes.every(({ output, loss }) => output && loss === LOSS.none))
      for (const change of changes) settled.push(change);
    else skipped.push({ path: changes[0]?.path ?? '', why, isForcible });
  };

  const edits = new Map<string, FileEdit>();
  for (const changes of chains) {
    const [{ path, before }] = changes;
    const present = rows.get(path);
    const state = force ? { text: before } : reversed(changes, present, reader);
    const objection = git.objectionTo(changes[0]);
    if (typeof state === 'string') skip(changes, objection ?? state);
    else if (isAlready(path, present, state.text)) for (const change of changes) settled.push(change);
    else if (objection) skip(changes, objection);
    else edits.set(path, { path, present, wanted: versionOf(state.text), bytes: state.bytes, changes });
  }

  const leaving = new Map<string, string>();
  for (const { path, present, wanted } of edits.values())
    if (!wanted && present?.unsaved) leaving.set(fileOf(present.version)?.content ?? '', path);
  const movedBack = new Set<string>();
  for (const edit of edits.values()) {
    const { path, wanted, bytes, changes } = edit;
    const from = wanted?.kind === 'file' ? leaving.get(wanted.content) : undefined;
    const obstacle = wanted && obstacleAbove(path, edits);
    const isMissing = wanted?.kind === 'file' && !bytes && !from && !reader.has(wanted);
    if (obstacle) skip(changes, `${obstacle} is no longer a folder`, false);
    else if (isMissing)
      skip(
        changes,
        isUnread(wanted.content) ? 'it was past the caps, and was not saved' : 'that version is not in the store',
        false,
      );
    if (obstacle || isMissing) edits.delete(path);
    else if (from && !movedBack.has(from)) {
      edits.set(path, { ...edit, from });
      movedBack.add(from);
    }
  }
  for (const { path, present, changes } of edits.values()) {
    if (!present?.unsaved || force || movedBack.has(path)) continue;
    skip(changes, 'it is too large to save first, so this could not be reversed');
    edits.delete(path);
  }
  const planned = { files: [...edits.values()], git: git.edits, skipped };
  return { ...planned, staying: new Leftovers(store, selection).foldersThatStay(planned), settled, reader };
}

/** The file without the changes, or why that cannot be had. */
function reversed(changes: readonly SelectedChange[], present: Row | undefined, reader: ContentReader): State | string {
  let state: State = { text: present?.version ?? null };
  for (const change of unbrokenRuns(changes).reverse()) {
    // Bringing back what has gone takes nothing from anyone.
    const onlyRestores =
      change.after === null ||
      (change.before !== null && fileOf(change.after)?.size === 0) ||
      change.after.startsWith('d');
    if (change.isDoubtful && !onlyRestores && state.text !== change.before)
      return "the change may be yours, or another session's";
    const earlier = withoutChange(state, change, reader);
    if (!earlier) return CHANGED_SINCE;
    state = earlier;
  }
  return state;
}

/** The same bytes can go by two kinds of id. */
function isAlready(path: string, present: Row | undefined, wanted: string | null): boolean {
  if ((present?.version ?? null) === wanted) return true;
  const [now, then] = [fileOf(present?.version), fileOf(wanted)];
  if (!now || !then || now.mode !== then.mode || now.size !== then.size || now.content.length === then.content.length)
    return false;
  return attempt(() => idOfFile(onDisk(path), then.content)) === then.content;
}

/** A symlink or file where the path needs a folder. Checkpoints hold real paths, so it has been put there since. */
export function obstacleAbove(path: string, edits?: ReadonlyMap<string, FileEdit>): string | undefined {
  for (const folder of foldersAbove(path).reverse()) {
    const wanted = edits?.get(folder)?.wanted;
    if (wanted && wanted.kind !== 'directory') return folder;
    const stats = attempt(() => statsAt(folder));
    if (!stats?.isDirectory()) return stats && !wanted ? folder : undefined;
  }
  return undefined;
}
