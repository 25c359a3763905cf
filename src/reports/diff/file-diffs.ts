// What a part of the history did to each file, without what anyone else did in between.

import { bytesOf } from '../../base/file-names.js';
import { type SelectedChange, type Selection, unbrokenRuns } from '../../state/checkpoints/history.js';
import { movesIn } from '../../state/checkpoints/losses.js';
import { ContentReader } from '../../state/checkpoints/reader.js';
import { rowAt } from '../../state/checkpoints/scan.js';
import { bySubject, isGitsOwn } from '../../state/checkpoints/steps.js';
import type { Store } from '../../state/checkpoints/store.js';
import { type State, withoutChange } from '../../state/checkpoints/undo/plan.js';
import { UNKNOWN, versionOf } from '../../state/checkpoints/version.js';
import type { SecretFiles } from './secret-files.js';

export interface Side {
  /** As git spells it: `100644`. */
  readonly mode: string;
  readonly bytes: Buffer;
}

export interface FileDiff {
  readonly path: string;
  /** Where it was moved from, unchanged. */
  readonly from?: string;
  readonly change: 'created' | 'changed' | 'deleted' | 'moved';
  readonly before?: Side;
  readonly after?: Side;
  /** Why it is only named. */
  readonly withheld?: keyof typeof WITHHELD;
}

export const WITHHELD = {
  secret: 'it may hold secrets',
  large: 'it is too large to show',
  missing: 'one of its versions is not in the store',
  shared: "the change may be yours, or another session's",
};

const isContent = (text: string | null): boolean => text !== null && !text.startsWith('d');

/** In order of path. Folders, build output and git's own files are left out. Each is read only when its turn comes. */
export function* fileDiffs(
  store: Store,
  selection: Selection,
  secrets: SecretFiles,
  maxBytes: number,
): Generator<FileDiff> {
  const changes = selection.changes
    .filter(({ kind, path }) => kind === 'file' && !isGitsOwn(path))
    .map((change) => (change.after === UNKNOWN ? { ...change, after: versionAfter(store, change) } : change));
  const chains = bySubject(changes).filter((chain) => chain.some(({ output, loss }) => !output || loss));
  const reader = new ContentReader(store, { ...selection, changes });
  const runsOf = new Map(chains.map((chain) => [chain[0].path, unbrokenRuns(chain)]));
  const simple = [...runsOf.values()].flatMap((runs) => (runs.length === 1 && !runs[0]?.isDoubtful ? runs : []));
  const moves = [...movesIn(simple)].filter(([from, to]) => to.before === null && from.before === to.after);
  const sources = new Map(moves.map(([from, to]) => [to.path, from.path]));
  const movedAway = new Set(sources.values());
  secrets.learn(changes);

  function sideOf({ text, bytes }: State): Side | 'large' | 'missing' | undefined {
    const version = versionOf(text);
    if (!version || version.kind === 'directory') return undefined;
    if (version.kind === 'symlink') return { mode: '120000', bytes: bytesOf(version.to) };
    if (version.size > maxBytes) return 'large';
    const content = bytes ?? reader.read(version);
    return content ? { mode: version.mode & 0o100 ? '100755' : '100644', bytes: content } : 'missing';
  }

  function diffOf(path: string, old: State, made: State): FileDiff | undefined {
    const change = !isContent(old.text) ? 'created' : isContent(made.text) ? 'changed' : 'deleted';
    const [before, after] = [sideOf(old), sideOf(made)];
    const bytes = [before, after].flatMap((side) => (typeof side === 'object' ? side.bytes : []));
    if (before === undefined && after === undefined) return undefined;
    if (secrets.has(path, bytes)) return { path, change, withheld: 'secret' };
    if (typeof before === 'string') return { path, change, withheld: before };
    if (typeof after === 'string') return { path, change, withheld: after };
    return before && after?.mode === before.mode && before.bytes.equals(after.bytes)
      ? undefined
      : { path, change, before, after };
  }

  for (const [path, runs] of [...runsOf].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const from = sources.get(path);
    if (from) yield { path, from, change: 'moved' };
    if (from || movedAway.has(path)) continue;
    if (runs.some(({ isDoubtful, before, after }) => isDoubtful && (isContent(before) || isContent(after))))
      yield { path, change: 'changed', withheld: 'shared' };
    for (const [old, made] of joined(
      runs.filter(({ isDoubtful }) => !isDoubtful),
      reader,
    )) {
      const diff = diffOf(path, old, made);
      if (diff) yield diff;
    }
  }
}

/** Where someone else edited the file between two runs, both sides get that edit, so that it does not show. */
function joined(runs: readonly SelectedChange[], reader: ContentReader): [State, State][] {
  const pairs: [State, State][] = [];
  for (const run of runs.toReversed()) {
    const [latest] = pairs;
    const earlier = latest && withoutChange(latest[0], run, reader);
    if (latest && earlier) latest[0] = earlier;
    else pairs.unshift([{ text: run.before }, { text: run.after }]);
  }
  return pairs;
}

/** 0.1.0 saved only the version before a call, so the next one that is known stands in for the version after. */
function versionAfter(store: Store, { path, seq }: SelectedChange): string | null {
  const next = store.db.get<{ before: string | null }>(
    'SELECT before FROM changes WHERE path = ? AND seq > ? ORDER BY seq LIMIT 1',
    path,
    seq,
  );
  return next ? next.before : (rowAt(store, path)?.version ?? null);
}
