// Follows a call's git commands in one repository, so that each is weighed in the state that the earlier ones leave.
import { isWithin } from '../../base/paths.js';

import { counted } from '../../base/text.js';
import type { Cleaning, Discarded, Kept, Pathspecs } from '../model/discard.js';
import type { Effect } from '../model/effect.js';
import type { Change, Repository, Stash } from '../model/work.js';
import { type Plan, virtualFolder } from './step.js';

/** One git command, and the repository as seen from the folder it runs in. */
interface Run {
  readonly effect: Effect;
  readonly repository: Repository;
}

type Discarding<What extends Discarded['what']> = Extract<Discarded, { what: What }>;

export class GitReplay {
  /** Files that the call has staged, and files that it has committed or stashed. */
  private readonly staged = new Set<string>();
  private readonly settled = new Set<string>();
  /** The virtual folders that hold the commits that it has made. */
  private readonly commits: string[] = [];
  private readonly goneRefs: string[] = [];
  private readonly keptCommits: string[] = [];
  /** Stashes that it has applied, so that their content is in the work tree. */
  private readonly applied = new Set<Stash | string>();
  private stashes: (Stash | string)[] | undefined;
  private doubtfulPops = 0;
  private branch: string | undefined;

  constructor(private readonly plan: Plan) {}

  keep(kept: Kept, run: Run): void {
    const { repository } = run;
    if (kept.what === 'stage') {
      const changes = repository.changes(kept.paths, kept.untracked ? 'untracked' : 'nothing');
      for (const { path } of changes) this.staged.add(path);
    } else if (kept.what === 'commit') {
      const named = new Set(kept.paths && this.tracked(kept.paths, run).map(({ path }) => path));
      const committed = ({ path, unstaged }: Change): boolean =>
        named.has(path) || (!kept.paths?.length && (this.staged.has(path) || !unstaged));
      this.commits.push(this.copyToVirtualFolder(this.tracked([], run).filter(committed), run));
    } else if (kept.what === 'stash') {
      const changes =
        kept.also === 'nothing' ? this.tracked(kept.paths, run) : repository.changes(kept.paths, kept.also);
      // With nothing to stash git makes no entry, and a later `drop` takes an older one.
      if (changes.length > 0) this.stashList(run).unshift(this.copyToVirtualFolder(changes, run));
      for (const { path } of changes) this.delete(path, run, { moved: true });
      this.plan.gitChanges.push({ repository, index: changes.flatMap(({ path, staged }) => (staged ? path : [])) });
    } else if (kept.what === 'unstash') this.unstash(kept.entry, kept.drops, run);
    else if (kept.what === 'switch') this.branch = `refs/heads/${kept.branch}`;
    else if (kept.what === 'commits') {
      const commit = this.commitOf(kept.revision, run);
      if (commit) this.keptCommits.push(commit);
      if (kept.revision === 'HEAD') this.commits.length = 0;
    }
  }

  discard(discarded: Discarded, run: Run): void {
    const { repository } = run;
    if (discarded.what === 'changes') this.overwrite(discarded, run);
    else if (discarded.what === 'refs') this.dropRefs(discarded, run);
    else if (discarded.what === 'stash') this.dropStashes(discarded.entry, run);
    else if (discarded.what === 'untracked') {
      const paths = repository.cleanable(discarded.paths, this.cleaningOf(discarded, run));
      for (const path of paths) if (!this.staged.has(path)) this.delete(path, run);
    } else if (discarded.what === 'tracked') {
      const changes = this.tracked(discarded.paths, run);
      const spared = new Set(discarded.force ? [] : changes.map(({ path }) => path));
      for (const path of this.heldByOtherBranches(changes, run)) spared.add(path);
      const files = [...repository.tracked(discarded.paths), ...changes].filter(({ path }) => !spared.has(path));
      for (const { path } of files) this.delete(path, run);
      this.dropStaged(discarded.force ? changes : [], run);
      this.plan.gitChanges.push({ repository, index: files.map(({ path }) => path) });
    }
  }

  /** Git can only say what is ignored now. Once the call has changed the rules, any file may be on either side. */
  private cleaningOf(cleaning: Cleaning, { repository }: Run): Cleaning {
    const changesRules = this.plan.steps.some((step) => {
      const path = step.kind === 'copy' ? step.to : step.path;
      const mayMatter = step.kind !== 'add' || cleaning.ignored === 'only';
      return mayMatter && isWithin(path, repository.root) && /\/(\.gitignore|\.git\/info\/exclude)$/.test(path);
    });
    return changesRules ? { ...cleaning, ignored: 'too' } : cleaning;
  }

  /** On a new orphan branch every file looks newly added, although the branch that it came from has it. */
  private heldByOtherBranches(changes: readonly Change[], { repository }: Run): string[] {
    if (changes.length === 0 || repository.commitOf('HEAD')) return [];
    const tips = repository.stayingIds({ refs: 'all', without: this.goneRefs, also: [] });
    const held = new Set(repository.commitsOnlyIn(tips, []).versions.map(({ path, blob }) => blob + path));
    const edited = new Set(changes.filter(({ unstaged }) => unstaged).map(({ path }) => path));
    return repository.tracked([]).flatMap(({ path, blob }) => (held.has(blob + path) && !edited.has(path) ? path : []));
  }

  private overwrite({ paths, source, index, moves, stagedOnly, routine }: Discarding<'changes'>, run: Run): void {
    const { repository } = run;
    const commit = source === undefined ? undefined : this.commitOf(source, run);
    const changes = this.tracked(paths, run).filter(({ path, state, unstaged }) => {
      const onlyInWorkTree = unstaged && state !== 'unmerged' && !this.staged.has(path);
      if (source === undefined) return onlyInWorkTree || state === 'unmerged';
      return !(stagedOnly && commit && onlyInWorkTree);
    });
    for (const { path, state } of changes) {
      this.delete(path, run, { routine: routine && (state === 'unmerged' || source !== undefined) });
    }
    for (const path of stagedOnly ? [] : repository.overlooked(paths)) this.delete(path, run);
    const others = commit ? repository.differing(commit, paths) : [];
    for (const path of others) this.delete(path, run, { routine: stagedOnly });
    if (index) {
      if (!routine) this.dropStaged(changes, run);
      const merged = changes.filter(({ state }) => state !== 'unmerged').map(({ path }) => path);
      this.plan.gitChanges.push({ repository, index: [...merged, ...others] });
    }
    if (moves === 'switch') this.plan.gitChanges.push({ repository, refs: ['HEAD'] });
    if (moves !== 'branch' || source === 'HEAD') return;
    for (const made of this.commits.splice(-(stepsBack(source ?? '') ?? this.commits.length))) this.delete(made, run);
    const branch = this.branch ?? repository.branch() ?? 'HEAD';
    if (commit) this.dropCommits([branch], commit, run);
  }

  /** A staged version that differs from the file is a second piece of work. */
  private dropStaged(changes: readonly Change[], { effect, repository }: Run): void {
    const twice = changes.filter(({ path, state, staged, unstaged }) => {
      return state === 'tracked' && staged && unstaged && !this.settled.has(path) && !this.staged.has(path);
    });
    if (twice.length === 0) return;
    const versions = repository.tracked(twice.map(({ path }) => `:(literal)${path}`));
    const tips = versions.map(({ blob }) => blob);
    this.plan.gitLosses.push({ effect, repository, label: 'staged changes', versions, tips, staying: [] });
  }

  private dropRefs({ refs, replacement, upTo }: Discarding<'refs'>, run: Run): void {
    const all = [...run.repository.refs().keys()];
    const names = refs.flatMap((ref) => {
      if (ref === 'HEAD') return this.branch ?? run.repository.branch() ?? ref;
      return all.filter((name) => (ref.endsWith('*') ? name.startsWith(ref.slice(0, -1)) : name === ref));
    });
    // Git refuses to delete the branch that is checked out, so a name that could be any is not that one.
    const current = refs.includes('refs/heads/*') ? (this.branch ?? run.repository.branch()) : undefined;
    const gone = names.filter((name) => name !== current);
    const tips = upTo === undefined ? undefined : [this.commitOf(upTo, run) ?? []].flat();
    const earlier = this.plan.gitLosses.length;
    this.dropCommits(gone, replacement && this.commitOf(replacement, run), run, tips);
    // These also update the work tree, so the files there are no copy of what the commits held.
    const { effect } = run;
    if (effect.kind !== 'discard' || !/^(checkout|switch|rebase)$/.test(effect.how)) return;
    for (const { path } of this.plan.gitLosses.slice(earlier).flatMap(({ versions }) => versions))
      this.delete(path, run, { routine: true });
  }

  private dropCommits(
    refs: readonly string[],
    replacement: string | undefined,
    { effect, repository }: Run,
    only?: readonly string[],
  ): void {
    const tips = only ?? refs.flatMap((name) => repository.refs().get(name) ?? repository.commitOf(name) ?? []);
    if (tips.every((tip) => tip === replacement)) return;
    this.goneRefs.push(...refs);
    if (replacement) this.keptCommits.push(replacement);
    const staying = repository.stayingIds({ refs: 'all', without: this.goneRefs, also: this.keptCommits });
    const { times, versions } = repository.commitsOnlyIn(tips, staying);
    const names = refs.map((name) => name.replace(/^refs\/\w+\//, '')).join(', ');
    const label = `${counted(times.length, 'unpushed commit')} on ${names}`;
    this.plan.gitLosses.push({ effect, repository, label, versions, tips, staying });
    this.plan.gitChanges.push({ repository, refs });
  }

  private unstash(entry: number, drops: boolean, run: Run): void {
    const stash = this.stashList(run)[entry];
    if (typeof stash === 'string') {
      this.plan.steps.push({ kind: 'copy', path: stash, to: '', replaces: false, effect: run.effect });
      if (drops) this.delete(stash, run, { moved: true });
    }
    if (stash === undefined) return;
    if (!drops) this.applied.add(stash);
    // An older stash may not apply cleanly, and then it stays: a `drop` after it could take either entry.
    else if (typeof stash === 'string') this.stashList(run).splice(entry, 1);
    else this.doubtfulPops++;
  }

  private dropStashes(entry: number | undefined, run: Run): void {
    const { effect, repository } = run;
    const list = this.stashList(run);
    const dropped = entry === undefined ? list.splice(0) : list.splice(entry, 1 + this.doubtfulPops);
    for (const stash of dropped) {
      if (typeof stash === 'string') this.delete(stash, run);
      else {
        const label = `stash@{${repository.stashes().findIndex(({ commit }) => commit === stash.commit)}}`;
        const versions = this.applied.has(stash) ? [] : repository.stashed(stash);
        const staying = repository.stayingIds({ refs: 'all', without: this.goneRefs, also: [] });
        this.plan.gitLosses.push({ effect, repository, label, versions, stash, tips: [stash.commit], staying });
      }
    }
  }

  /** The changed files that git tracks, or will once the call has staged them. */
  private tracked(paths: Pathspecs, { repository }: Run): readonly Change[] {
    const changes = repository.changes(paths, this.staged.size > 0 ? 'untracked' : 'nothing');
    return changes.filter(({ path, state }) => state !== 'untracked' || this.staged.has(path));
  }

  /** `HEAD` means the branch that the call has switched to, plus the commits that it has made there. */
  private commitOf(revision: string, { repository }: Run): string | undefined {
    const head = this.branch && repository.commitOf(this.branch) ? this.branch : 'HEAD';
    const back = stepsBack(revision);
    if (back !== undefined) return repository.commitOf(`${head}~${Math.max(0, back - this.commits.length)}`);
    return repository.commitOf(revision.replace(/^HEAD\b/, head));
  }

  private stashList({ repository }: Run): (Stash | string)[] {
    this.stashes ??= [...repository.stashes()];
    return this.stashes;
  }

  private copyToVirtualFolder(changes: readonly Change[], { effect }: Run): string {
    const folder = virtualFolder(`${this.plan.steps.length}`);
    for (const { path } of changes) {
      this.plan.steps.push({ kind: 'copy', path, to: folder + path, replaces: false, effect });
      this.settled.add(path);
    }
    return folder;
  }

  private delete(path: string, { effect }: Run, details: { moved?: boolean; routine?: boolean } = {}): void {
    this.plan.steps.push({ kind: 'delete', path, recursive: true, effect, ...details });
  }
}

/** 2 for `HEAD~2` and `HEAD^^`. */
function stepsBack(revision: string): number | undefined {
  const [, count, carets] = /^(?:HEAD|@)(?:~(\d+)|([~^]+))$/.exec(revision) ?? [];
  return count ? Number(count) : carets?.length;
}
