import { unlessGitFails } from '../../base/errors.js';
import { isWithin } from '../../base/paths.js';
import { isOutputFolder, isToolFolder } from '../../core/model/regenerable.js';
import type { Author } from '../../core/model/work.js';
import { blobOf, entryAt, MAX_HASHED_BYTES } from '../facts/walk.js';
import { idsIn, isWrittenSince, objectIds, placeOf } from './git-state.js';
import { committedAt, knownRepositories, repositoryOf } from './repositories.js';
import { type Change, LOSS, SHARED, type Step } from './steps.js';
import type { Store } from './store.js';
import { type FileVersion, fileOf, isUnread } from './version.js';

/** Past this, files are left without a note, and so count as the user's. */
const MAX_NOTES = 5000;

/** `changes` are the step's net changes. */
export function noteAuthors(store: Store, step: Step, changes: readonly Change[]): void {
  const { ledger } = store;
  const files = changes.filter(
    ({ kind, path, shared }) => kind === 'file' && shared !== SHARED.yes && !path.includes('/.git/'),
  );
  const named = new Set(step.details.scope?.named.map(({ path }) => path));
  const taken = new Map<string, Change>();
  const authorsBefore = new Map<Change, Author>();
  for (const change of files) {
    const old = fileOf(change.before);
    if (!old || old.size === 0) continue;
    taken.set(old.content, change);
    authorsBefore.set(change, ledger.authorOf(change.path, old.content));
  }
  const fromGit = contentsFromGit(store, step, changes);
  noteOwnBranches(store, changes);

  const authorOf = (change: Change, { content }: FileVersion): Author | undefined => {
    const source = taken.get(content);
    const before = authorsBefore.get(change);
    if (source === change) return undefined;
    // The user's uncommitted work stays theirs however often the agent edits it.
    if (change.loss === LOSS.onlyCopy && before?.by === 'user' && !before.copyOf) return before;
    if (source?.loss === LOSS.onlyCopy) return { ...authorsBefore.get(source), by: 'user', moved: true };
    const carried = source && authorsBefore.get(source);
    if (carried?.by === 'agent') return carried;
    if (fromGit(content) || ledger.noted(change.path, content)) return undefined;
    const original = usersCopyOf(store, change.path, content);
    if (original) return { by: 'user', copyOf: original };
    return { by: 'agent', edits: (before?.by === 'agent' ? before.edits : 0) + Number(named.has(change.path)) };
  };

  const buried: string[] = [];
  for (const change of files.toSorted((a, b) => a.output - b.output).slice(0, MAX_NOTES)) {
    const { path, before, after, loss } = change;
    const [old, made] = [fileOf(before), fileOf(after)];
    const author = made && authorOf(change, made);
    // It may come back, as from a stash.
    if (old && loss === LOSS.onlyCopy && !ledger.noted(path, old.content))
      ledger.note(path, old.content, { by: 'user' });
    if (made && author) ledger.note(path, made.content, author);
    if (
      author?.by === 'user' &&
      author.moved &&
      path.split('/').some((name) => isToolFolder(name) || isOutputFolder(name))
    )
      buried.push(path);
    // Only outside the project does it matter who made a folder.
    const isProjectsFolder = after?.startsWith('d') && step.details.scope?.roots.some((root) => isWithin(path, root));
    // The facts know these by other ids than a checkpoint does.
    const hasOtherId = made
      ? made.size > MAX_HASHED_BYTES || isUnread(made.content) || made.content.length === 64
      : before === null && after;
    const entry = hasOtherId && !isProjectsFolder && entryAt(path);
    if (entry && (author || !made)) ledger.note(path, blobOf(entry), author ?? { by: 'agent', edits: 0 });
  }
  ledger.noteBuried(buried);
}

/** Another file that holds this very content as the user's uncommitted work. */
function usersCopyOf(store: Store, path: string, content: string): string | undefined {
  const others = store.db.all<{ path: string }>(
    "SELECT folder || '/' || name AS path FROM files WHERE stored = ? LIMIT 20",
    content,
  );
  const isUsers = (other: string): boolean =>
    other !== path &&
    committedAt(store, other)?.blob !== content &&
    store.ledger.authorOf(other, content).by === 'user' &&
    !isNew(store, other, content);
  return others.find((other) => isUsers(other.path))?.path;
}

/** Whether a call that is still being settled put it there. */
const isNew = ({ db }: Store, path: string, content: string): boolean =>
  db.get(
    "SELECT 1 FROM changes JOIN steps ON id = step WHERE path = ? AND after LIKE '% ' || ? AND state IN ('running', 'waiting')",
    path,
    content,
  ) !== undefined;

/** What git had before the call is not the agent's for being checked out, merged or taken from a stash. */
function contentsFromGit(store: Store, step: Step, changes: readonly Change[]): (content: string) => boolean {
  const inGit = changes.filter(({ kind }) => kind !== 'file');
  if (!step.details.usesGit && inGit.length === 0) return () => false;
  // A stash is merged into the files, which makes contents that nobody has seen.
  if (inGit.some(({ kind, before, after }) => kind === 'stash' && idsIn(before).length > idsIn(after).length))
    return () => true;
  const made = changes.flatMap(({ kind, after }) => (kind === 'file' && idsIn(fileOf(after)?.content)) || []);
  const repositories = knownRepositories(store);
  const touched = new Set(changes.flatMap(({ path }) => repositoryOf(path, repositories) ?? []));
  const old = new Set<string>();
  for (const repository of touched) {
    const ids = unlessGitFails(made, () => objectIds(placeOf(repository, store), made));
    for (const id of ids) if (id && !isWrittenSince(repository, id, step.time)) old.add(id);
  }
  return (content) => old.has(content);
}

/** A repository that the agent made holds none of the user's history, for as long as only the agent commits to it. */
function noteOwnBranches({ ledger }: Store, changes: readonly Change[]): void {
  const isNew = (gitDir: string): boolean =>
    changes.some(({ path, name, before }) => path === gitDir && name === 'HEAD' && before === null);
  for (const { path, name, before, after, shared } of changes) {
    if (!name.startsWith('refs/heads/') || after === null || shared === SHARED.yes) continue;
    const isOwn = ledger.authorOf(path, before ?? 'repository').by === 'agent' || (before === null && isNew(path));
    if (isOwn) ledger.note(path, after, { by: 'agent', edits: 0 });
  }
  for (const { kind, path, name } of changes)
    if (kind === 'ref' && name === 'HEAD' && isNew(path)) ledger.note(path, 'repository', { by: 'agent', edits: 0 });
}
