// What a commit or a push would take in, given what the earlier steps of the same call do to the repository.

import { relative, resolve } from 'node:path';
import { isWithin } from '../../../base/paths.js';
import type { Pathspecs, WrittenSecrets } from '../../model/discard.js';
import type { Effect, EffectOf } from '../../model/effect.js';
import type { Facts } from '../../model/facts.js';
import type { Addition, Repository } from '../../model/work.js';
import { matchesPattern } from '../../shell/patterns.js';
import type { RuleContext } from '../rule.js';

type Keep = EffectOf<'keep'>;

const MEDIA = /\.(png|jpe?g|gif|webp|avif|ico|mp[34]|mov|webm|wav|ogg|woff2?|[ot]tf|pdf)$/i;
/** All the new files of one commit. */
const MAX_READ = 128 * 2 ** 20;

const folderOf = ({ target }: Keep): string => (target.resolved ? target.path : '/');

/** Near enough to git's pathspecs for the files that git cannot be asked about, because they are not there yet. */
function isNamedBy(paths: Pathspecs, folder: string, path: string): boolean {
  const covers = (spec: string): boolean =>
    spec === ':/' || isWithin(path, resolve(folder, spec)) || matchesPattern(resolve(folder, spec), path);
  const excluded = paths.flatMap((spec) => /^:(?:[!^]|\(exclude\))(.+)/.exec(spec)?.[1] ?? []);
  return (paths.length === excluded.length || paths.some(covers)) && !excluded.some(covers);
}

/** The same for the lines of an ignore file in `root`. The last that matches decides. */
function isIgnoredBy(lines: readonly string[], root: string, path: string): boolean {
  const names = relative(root, path).split('/');
  const deciding = lines.findLast((line) => {
    const pattern = line.replace(/^!?(\*\*\/)?|\/(\*\*)?$/g, '');
    const candidates = pattern.includes('/') ? names.map((_, at) => names.slice(0, at + 1).join('/')) : names;
    return candidates.some((candidate) => matchesPattern(pattern.replace(/^\//, ''), candidate));
  });
  return deciding !== undefined && !deciding.startsWith('!');
}

const ignoreLines = (text = ''): string[] =>
  text
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => /^[^#]/.test(line));

/** The files that a `git add` would track for the first time. Without a repository, the call is about to make one. */
export function newFilesOf(stage: Keep, repository: Repository | undefined, { effects, facts }: RuleContext): string[] {
  const { kept } = stage;
  if (kept.what !== 'stage' || !kept.untracked || !stage.target.resolved) return [];
  const root = repository?.root ?? folderOf(stage);
  const before = ignoreLines(facts.files.text(`${root}/.gitignore`, 2 ** 20));
  const after = kept.ignoreFile === undefined ? before : ignoreLines(kept.ignoreFile);
  const isAdded = (path: string): boolean => kept.ignored || !isIgnoredBy(after, root, path);
  const filesAt = (path: string): string[] =>
    facts.work?.contents(path).entries.flatMap((entry) => (entry.kind === 'file' ? entry.path : [])) ?? [];
  if (!repository) {
    const isMade = effects.some((effect) => effect.kind === 'keep' && effect.kept.what === 'repository');
    return isMade ? filesAt(root).filter((path) => isNamedBy(kept.paths, root, path) && isAdded(path)) : [];
  }
  const isRewritten = kept.ignoreFile !== undefined;
  return repository
    .changes(kept.paths, kept.ignored || isRewritten ? 'ignored' : 'untracked')
    .flatMap(({ state, path }) => {
      if (state === 'untracked') return !isRewritten || isAdded(path) ? path : [];
      // A file that some other list ignores stays ignored.
      const isLetIn = state === 'ignored' && (kept.ignored || isIgnoredBy(before, root, path)) && isAdded(path);
      if (!isLetIn) return [];
      return facts.files.kind(path) === 'directory' ? filesAt(path).filter(isAdded) : path;
    });
}

/** The `git rm`, `git reset` and `git restore --staged` before an effect. Each says whether it takes a file out. */
function unstagingBefore(effect: Effect, effects: readonly Effect[]): ((path: string) => boolean)[] {
  return effects.slice(0, effects.indexOf(effect)).flatMap((run) => {
    if (run.kind !== 'run' || run.program !== 'git' || run.cwd === undefined) return [];
    const { args, cwd } = run;
    const unstages = args[0] === 'rm' || (args[0] === 'reset' ? !args.includes('--soft') : args.includes('--staged'));
    const paths = args.slice(1).filter((arg) => !/^-|^HEAD/.test(arg));
    return unstages && args[0] !== 'diff' ? (path: string) => isNamedBy(paths, cwd, path) : [];
  });
}

/** Git shows no lines of a binary file, and an archive may hold anything. */
function withContents(additions: readonly Addition[], { work }: Facts): Addition[] {
  let read = 0;
  return additions.map((addition) => {
    const { path, text } = addition;
    if (text !== undefined || !path || MEDIA.test(path) || read > MAX_READ) return addition;
    const content = work?.unpacked(path);
    read += content?.length ?? 0;
    return { ...addition, text: content };
  });
}

const stillThere = (addition: Addition, { work }: Facts): Addition => {
  const lines = new Set((addition.path && work?.unpacked(addition.path))?.split('\n'));
  return {
    ...addition,
    text: addition.text
      ?.split('\n')
      .filter((line) => lines.has(line))
      .join('\n'),
  };
};

export function additionsOf(
  commit: Keep,
  stages: readonly Keep[],
  repository: Repository | undefined,
  context: RuleContext,
): Addition[] {
  const { effects, facts } = context;
  const taken = [...stages, commit].flatMap((step) => {
    const paths = 'paths' in step.kept ? step.kept.paths : undefined;
    const from = paths && facts.work?.repository(folderOf(step), step.layout);
    return from ? from.unstaged(paths) : [];
  });
  const restaged = new Set(taken.map(({ path }) => path));
  const staged = (repository?.staged() ?? []).map((one) => (restaged.has(one.path) ? stillThere(one, facts) : one));
  const added = stages.flatMap((stage) =>
    newFilesOf(stage, facts.work?.repository(folderOf(stage), stage.layout), context),
  );
  const lastStage = stages.at(-1);
  const beforeCommit = unstagingBefore(commit, effects);
  // What is taken out before the last `git add` is put back by it.
  const afterStages = beforeCommit.slice(lastStage ? unstagingBefore(lastStage, effects).length : 0);
  const unless = (steps: typeof beforeCommit) => (one: Addition) => !steps.some((takesOut) => takesOut(one.path ?? ''));
  const fromDisk = [...taken, ...added.map((path) => ({ path }))].filter(unless(afterStages));
  return withContents([...staged.filter(unless(beforeCommit)), ...fromDisk], facts);
}

/** The secrets that the call itself puts into the message, or into files that the commit takes. */
export function writtenFor(
  commit: Keep,
  stages: readonly Keep[],
  repository: Repository | undefined,
  facts: Facts,
): readonly WrittenSecrets[] {
  const isTakenBy = (step: Keep, path: string): boolean => {
    const { kept } = step;
    const root = repository?.root ?? folderOf(step);
    if (!('paths' in kept) || !kept.paths || !isWithin(path, root) || !isNamedBy(kept.paths, folderOf(step), path))
      return false;
    if (kept.what !== 'stage' || !kept.untracked) return Boolean(repository?.tracked([`:(literal)${path}`]).length);
    if (kept.ignored) return true;
    if (repository && kept.ignoreFile === undefined) return !repository.ignores(path);
    return !isIgnoredBy(ignoreLines(kept.ignoreFile ?? facts.files.text(`${root}/.gitignore`, 2 ** 20)), root, path);
  };
  const written = commit.kept.what === 'commit' ? (commit.kept.written ?? []) : [];
  return written.filter(({ path }) => !path || [...stages, commit].some((step) => isTakenBy(step, path)));
}

/** What the commits that no remote has would add. Those that the call itself makes are judged as it makes them. */
export function pushedBy(
  share: EffectOf<'share'>,
  repository: Repository,
  { effects, facts }: RuleContext,
): Addition[] {
  const earlier = effects.slice(0, effects.indexOf(share));
  const revisionsOf = (some: readonly Effect[], how: RegExp): string[] =>
    some.flatMap((one) =>
      one.kind === 'keep' && one.kept.what === 'commits' && how.test(one.how) ? one.kept.revision : [],
    );
  const pushed = revisionsOf(
    effects.filter(({ via }) => via === share.via),
    /^push$/,
  );
  const switched = earlier.findLast((one): one is Keep => one.kind === 'keep' && one.kept.what === 'switch')?.kept;
  const head = switched?.what === 'switch' ? switched.branch : 'HEAD';
  const tips = pushed.map((revision) => (revision === 'HEAD' ? head : /[$`*]/.test(revision) ? 'HEAD' : revision));
  const also = share.push?.also ? [`--${share.push.also}`] : [];
  if (tips.length + also.length === 0) return [];
  // A tag or a branch that the call has just made is not there to ask about, but what it points at is.
  const isNew = also.length > 0 || tips.some((tip) => tip !== 'HEAD' && isMadeBy(earlier, tip));
  const joining = revisionsOf(earlier, isNew ? /^(merge|checkout|switch|tag|branch)$/ : /^(merge|checkout|switch)$/);
  const additions = repository.unpushed([...tips, ...also, ...joining]);
  const says = (word: string): boolean =>
    earlier.some((one) => one.kind === 'run' && one.program === 'git' && one.args.includes(word));
  // Commits that the call redoes keep only what is in the files now.
  const isRedone = ({ commit }: Addition): boolean =>
    (says('--amend') && commit === additions[0]?.commit) || says('--soft') || says('--hard');
  const removals = unstagingBefore(share, effects);
  const kept = additions.filter((one) => !isRedone(one) || !removals.some((takesOut) => takesOut(one.path ?? '')));
  const current = kept.map((one) => (isRedone(one) ? stillThere(one, facts) : one));
  const withTags = share.push?.withTags || /^(true|yes|on|1)$/i.test(repository.setting('push.followTags') ?? '');
  const tags = repository.tagMessages(withTags ? undefined : tips.filter((tip) => tip !== 'HEAD'));
  // One that the call makes anew is judged as it is made.
  return [...withContents(current, facts), ...tags.filter(({ tag = '' }) => !isMadeBy(earlier, tag))];
}

const isMadeBy = (effects: readonly Effect[], ref: string): boolean =>
  effects.some(
    (one) =>
      one.kind === 'run' &&
      one.program === 'git' &&
      one.args.some((arg) => arg === 'tag' || arg === 'branch') &&
      one.args.includes(ref.replace(/^refs\/\w+\//, '')) &&
      effects.some(({ kind, via }) => kind === 'keep' && via === one.via),
  );
