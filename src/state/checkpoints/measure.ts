// How much a step changed, for the log: lines in each file, and commits. A team's reports have nothing else to go by.
import { diffArrays } from 'diff';
import { unlessGitFails } from '../../base/errors.js';
import { gitText } from '../../base/git.js';
import { isBinary, linesOf } from '../../base/merge.js';
import type { ChangesEvent } from '../../core/model/event.js';
import { barePlaceOf, idsIn } from './git-state.js';
import { ContentReader } from './reader.js';
import type { Change, Step } from './steps.js';
import type { Store } from './store.js';
import { fileOf } from './version.js';

// The agent waits for this, so a larger change goes uncounted.
const MAX_BYTES = 2 ** 20;
const MAX_EDITED_LINES = 1000;
const COMPARING_MS = 200;
const MAX_COMMITS = 200;

export function linesChanged(store: Store, step: Step, files: readonly Change[]): ChangesEvent['lines'] {
  let room = MAX_BYTES;
  const changes = files.filter(({ before, after }) => {
    const size = (fileOf(before)?.size ?? 0) + (fileOf(after)?.size ?? 0);
    if (size > room) return false;
    room -= size;
    return true;
  });
  const reader = new ContentReader(store, { steps: [step], changes });
  const deadline = performance.now() + COMPARING_MS;
  const textOf = (side: string | null): string[] | undefined => {
    const version = fileOf(side);
    const bytes = version ? reader.read(version) : Buffer.alloc(0);
    return bytes && (isBinary(bytes) ? [] : linesOf(bytes));
  };
  const counts = changes.flatMap(({ path, before, after }) => {
    const [old, made] = [textOf(before), textOf(after)];
    if (!old || !made) return [];
    if (old.length === 0 || made.length === 0) return { path, added: made.length, removed: old.length };
    const parts = performance.now() < deadline ? diffArrays(old, made, { maxEditLength: MAX_EDITED_LINES }) : undefined;
    const sum = (side: 'added' | 'removed') =>
      parts?.reduce((all, part) => all + (part[side] ? part.count : 0), 0) ?? 0;
    return parts ? { path, added: sum('added'), removed: sum('removed') } : [];
  });
  return counts.length > 0 ? counts : undefined;
}

/** New to every local branch, and dated after the step began: what was pulled or checked out is not the step's work. */
export function commitsMade(store: Store, step: Step, changes: readonly Change[]): ChangesEvent['commits'] {
  const moved = changes.filter(
    ({ kind, name }) => kind === 'ref' && (name === 'HEAD' || name.startsWith('refs/heads/')),
  );
  const commits = [...new Set(moved.map(({ path }) => path))].flatMap((gitDir) => {
    const refs = moved.filter(({ path }) => path === gitDir);
    const tips = refs.flatMap(({ after }) => idsIn(after));
    if (tips.length === 0) return [];
    const earlier = refs.flatMap(({ before }) => idsIn(before));
    const otherBranches = [...refs.map(({ name }) => `--exclude=${name.replace('refs/heads/', '')}`), '--branches'];
    const recent = [`--max-count=${MAX_COMMITS}`, `--max-age=${Math.floor(step.time / 1000)}`];
    const args = ['rev-list', ...recent, ...tips, '--not', ...earlier, ...otherBranches];
    return idsIn(unlessGitFails('', () => gitText(barePlaceOf(gitDir, store), args)));
  });
  return commits.length > 0 ? commits : undefined;
}
