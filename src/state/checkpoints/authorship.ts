// Works out before a call whose each file will be, and writes that into the ledger once the call has run.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { attempt, unlessGitFails } from '../../base/errors.js';
import { isBelow } from '../../base/paths.js';
import { planOf } from '../../core/loss/plan.js';
import { attentionTo } from '../../core/loss/programs.js';
import { isVirtual, landing, type StepOf } from '../../core/loss/step.js';
import type { Call } from '../../core/model/call.js';
import type { Effect } from '../../core/model/effect.js';
import type { Facts } from '../../core/model/facts.js';
import type { Author, DiskEntry, WorkFacts } from '../../core/model/work.js';
import type { Ledger, Span } from '../authorship/ledger.js';
import { blobOf, entryAt, stampOf } from '../facts/walk.js';

/** Past these, files are left unattributed, and so count as the user's. */
const MAX_FILES = 2000;
const MAX_SURVEYED_INDEX_BYTES = 4 * 2 ** 20;
/** The longer a call runs, the likelier that the user works alongside it. */
const MAX_SPAN_MS = 15 * 60_000;
/** A client times the tool alone, and the hook after it starts a little later. */
const HOOK_DELAY_MS = 2000;

/** What is carried from before a call to after it. */
export interface Expectation {
  /** Whose each file will be if the call changes it. */
  readonly files: readonly { readonly path: string; readonly stamp: string; readonly author: Author }[];
  readonly span?: Omit<Span, 'to'>;
  /** A snapshot with files that the call may leave alone, and their stamps. */
  readonly generous?: { readonly undoId: string; readonly stamps: Readonly<Record<string, string>> };
}

export function expectationOf(call: Call, effects: readonly Effect[], facts: Facts, work: WorkFacts): Expectation {
  const authors = new Map<string, Author>();
  const attention = new Set(effects.map(attentionTo));
  if (call.actions.some(({ kind }) => kind === 'mcp' || kind === 'opaque')) attention.add('span');
  const survey = attention.has('survey')
    ? unlessGitFails(undefined, () => surveyOf(call.cwd, facts, work, authors))
    : undefined;
  const traced = followWrites(effects, facts, work, authors);
  // What comes out of a stash, or is one of too many copies, is new on disk but may be the user's.
  const foreign = !traced || effects.some((effect) => effect.kind === 'keep' && effect.kept.what === 'unstash');
  const runs = !foreign && (attention.has('span') || attention.has('survey'));
  return {
    files: [...authors].map(([path, author]) => ({ path, author, stamp: stampOf(work.entry(path)) })),
    span: runs ? { from: Date.now(), project: facts.projectRoots[0] ?? '', survey } : undefined,
  };
}

/** Notes the user's uncommitted files, so that they stay the user's whatever a program does to them. */
function surveyOf(cwd: string, facts: Facts, work: WorkFacts, authors: Map<string, Author>): Span['survey'] {
  const repository = work.repository(facts.files.realPath(cwd));
  const root = repository?.root ?? facts.projectRoots[0];
  if (root === undefined || root === facts.home) return undefined;
  if (repository && (work.entry(`${repository.gitDir}/index`)?.size ?? 0) > MAX_SURVEYED_INDEX_BYTES) return undefined;
  const listed = repository
    ?.changes([], 'ignored')
    .slice(0, MAX_FILES + 1)
    .flatMap(({ path }) => work.entry(path) ?? []);
  const { entries, complete } = listed
    ? { entries: listed, complete: listed.length < MAX_FILES }
    : work.contents(root, { maxEntries: MAX_FILES });
  if (!complete) return undefined;
  for (const entry of entries.filter(({ kind }) => kind === 'file')) {
    const author = work.authorOf(entry);
    if (author.by === 'user') authors.set(entry.path, author);
  }
  // Git does not look inside ignored folders.
  const unseen = listed?.filter(({ kind, path }) => kind === 'directory' && !path.endsWith('/__pycache__')) ?? [];
  return { root, unseen: unseen.map(({ path }) => path) };
}

/** Returns false if there were too many files to follow. */
function followWrites(
  effects: readonly Effect[],
  facts: Facts,
  work: WorkFacts,
  authors: Map<string, Author>,
): boolean {
  const { steps } = planOf(effects, facts);
  const moved = new Set(steps.flatMap((step) => (step.kind === 'delete' && step.moved ? step.path : [])));
  const written = new Set<string>();
  const uncommitted = (entry: DiskEntry | undefined): Author | undefined =>
    entry?.kind === 'file' && entry.size > 0 && !work.committed(entry) ? work.authorOf(entry) : undefined;
  const current = (path: string): Author | undefined => authors.get(path) ?? uncommitted(work.entry(path));

  const write = (path: string): void => {
    const before = current(path) ?? { by: 'agent', edits: 0 };
    authors.set(path, before.by === 'agent' && !written.has(path) ? { by: 'agent', edits: before.edits + 1 } : before);
    written.add(path);
  };
  const copy = (step: StepOf<'copy'>): boolean => {
    const from = step.path;
    const { entries, complete } = work.contents(from, { maxEntries: MAX_FILES });
    const isFolder = work.entry(from)?.kind !== 'file';
    const made = isFolder ? [...authors.keys()].filter((path) => isBelow(path, from)) : [];
    for (const source of [from, ...made, ...entries.flatMap(({ kind, path }) => (kind === 'file' ? path : []))]) {
      const path = landing(step, source);
      const [replaced, carried = { by: 'agent', edits: 0 } as const] = [current(path), current(source)];
      if (replaced?.by === 'user' && !replaced.copyOf) authors.set(path, replaced);
      else if (carried.by === 'agent') authors.set(path, carried);
      else if (!moved.has(from)) authors.set(path, { by: 'user', copyOf: source });
      else authors.set(path, { by: 'user', moved: true, copyOf: carried.copyOf === path ? undefined : carried.copyOf });
    }
    return complete;
  };

  return steps.every((step) => {
    if (step.kind === 'copy') return isVirtual(step.path) || isVirtual(step.to) || copy(step);
    if (step.kind !== 'delete' && work.entry(step.path)?.kind !== 'directory') write(step.path);
    return authors.size <= MAX_FILES * 2;
  });
}

/** A commit or stash may be discarded when its files are long gone from disk, so their authors are noted now. */
export function noteShelved(effects: readonly Effect[], work: WorkFacts, ledger: Ledger): void {
  for (const effect of effects) {
    if (effect.kind !== 'keep' || !effect.target.resolved || effect.remote) continue;
    if (effect.kept.what !== 'commit' && effect.kept.what !== 'stash') continue;
    const repository = work.repository(effect.target.path, effect.layout);
    if (!repository || (work.entry(`${repository.gitDir}/index`)?.size ?? 0) > MAX_SURVEYED_INDEX_BYTES) continue;
    for (const { path } of unlessGitFails([], () => repository.changes([], 'untracked')).slice(0, MAX_FILES)) {
      const entry = work.entry(path);
      const author = entry?.kind === 'file' ? work.authorOf(entry) : undefined;
      if (entry && author?.by === 'agent') ledger.note(path, work.blobOf(entry), author);
    }
  }
}

export function takeExpectation(file: string): Expectation | undefined {
  const expectation = existsSync(file)
    ? attempt(() => JSON.parse(readFileSync(file, 'utf8')) as Expectation)
    : undefined;
  if (expectation) rmSync(file, { force: true });
  return expectation;
}

export function settle({ files, span }: Expectation, ledger: Ledger, durationMs = Number.POSITIVE_INFINITY): void {
  const to = Date.now() + 1;
  for (const { path, stamp, author } of files) {
    const entry = entryAt(path);
    if (entry && entry.kind !== 'directory' && stampOf(entry) !== stamp) ledger.note(path, blobOf(entry), author);
  }
  // Written last: without the notes above, the span would claim the user's files.
  if (!span) return;
  const from = Math.max(span.from, to - durationMs - HOOK_DELAY_MS);
  // After a wait at a prompt, the survey is out of date.
  if (to - from <= MAX_SPAN_MS)
    ledger.addSpan({ ...span, from, to, survey: from === span.from ? span.survey : undefined });
}
