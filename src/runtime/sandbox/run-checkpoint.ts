// A run is one step in the project's history, so that it can be undone even if no hook ever fires.
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { attempt } from '../../base/errors.js';
import { foldersAbove, outermost } from '../../base/paths.js';
import { shellQuoted } from '../../base/text.js';
import { isScannable } from '../../core/places/zones.js';
import { redact } from '../../core/secrets/redact.js';
import { type Aftermath, aftermathOf } from '../../guard/judge/aftermath.js';
import { beginStep, endStep } from '../../state/checkpoints/index.js';
import { isOrdinaryFolder } from '../../state/checkpoints/ordinary-folder.js';
import { type Change, MAX_SUMMARY } from '../../state/checkpoints/steps.js';
import { type StoreOptions, storeOptionsOf } from '../../state/checkpoints/store.js';
import { fileOf, statsAt } from '../../state/checkpoints/version.js';
import type { Observation } from './observation.js';
import type { Setup } from './setup.js';
import { type Changed, inodeOf } from './supervisor/protocol.js';

const LOOKING_MS = 30_000;

export class RunCheckpoint {
  /** A hook has fired, so each call has a step of its own. */
  hasHooks = false;
  /** Shared with the supervisor, which lets no file change while its one number is 0. */
  readonly taken = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  private problem: string | undefined;
  /** The paths that confined processes wrote or deleted. For a folder such as `.git`, that stands for all in it. */
  private readonly written = new Set<string>();
  /** Where to look at the end. */
  private readonly changed = new Set<string>();
  /** The changed files that have other names, which only a look at the whole project finds. */
  private readonly inodes = new Set<string>();

  constructor(private readonly setup: Setup) {}

  /** Takes the checkpoint, unless there is one. Returns what the user should know. */
  take(): string[] {
    if (this.taken[0] !== 0) return [];
    const { argv, facts, policy, session } = this.setup;
    const granted = policy.run.writable.map(facts.files.realPath).filter((path) => isOrdinaryFolder(path, facts));
    const isFolder = (path: string): boolean => facts.files.kind(path) === 'directory';
    const folders = [...facts.projectRoots, ...policy.scope, ...granted.filter(isFolder)];
    const roots = outermost(folders.filter((root) => isScannable(root, facts)));
    const named = granted.filter((path) => !isFolder(path)).map((path) => ({ path }));
    const summary = redact(`curfew run -- ${argv.map(shellQuoted).join(' ')}`).slice(0, MAX_SUMMARY);
    const step = {
      kind: 'run',
      session,
      callId: 'run',
      project: facts.projectRoots[0] ?? '',
      summary,
      details: { pid: process.pid },
    } as const;
    const { problem, notice, uncovered = [] } = beginStep(this.options(), { ...step, scope: { roots, named } });
    this.problem = problem;
    Atomics.store(this.taken, 0, 1);
    Atomics.notify(this.taken, 0);
    return [notice ?? [], problem ? `Undo may not cover this run: ${problem}.` : uncovered].flat();
  }

  note(observations: readonly Observation[], changed: readonly Changed[]): void {
    for (const { act, target, refused } of observations)
      if (!refused && (act === 'write' || act === 'delete')) this.written.add(target.replace(/\/$/, ''));
    for (const one of changed) {
      if ('inode' in one) this.inodes.add(one.inode);
      else {
        this.changed.add(one.path);
        if (one.isReplaced) this.written.add(one.path);
      }
    }
  }

  end(): Aftermath {
    if (this.taken[0] === 0) return {};
    const changed = this.inodes.size > 0 ? undefined : [...this.changed].sort();
    const ending = { changed, touched: (change: Change) => this.touched(change) };
    const ended = endStep(this.options(), { session: this.setup.session, callId: 'run' }, ending);
    return aftermathOf(ended ?? (this.problem ? { problem: this.problem } : undefined), this.setup, 'this run');
  }

  /** The user goes on working while a run lasts, and only what the supervisor saw is the run's. */
  private touched({ kind, path, before, after }: Change): boolean {
    // Between an agent's calls, a file that it once wrote is likelier to be edited by the user.
    if (this.hasHooks && (after !== null || kind !== 'file')) return false;
    const isIn = (paths: ReadonlySet<string>): boolean => [path, ...foldersAbove(path)].some((one) => paths.has(one));
    if (isIn(this.written) || this.isLinkToChanged(path)) return true;
    if (!isIn(this.changed)) return false;
    // Neither a folder that goes nor a change of mode is logged.
    if (after === null) return before?.startsWith('d') || !existsSync(dirname(path));
    if (kind !== 'file' || before === null) return false;
    const content = fileOf(before)?.content;
    return content ? content === fileOf(after)?.content : before.startsWith('d') && after.startsWith('d');
  }

  private isLinkToChanged(path: string): boolean {
    const stats = this.inodes.size > 0 ? attempt(() => statsAt(path)) : undefined;
    return stats !== undefined && this.inodes.has(inodeOf(stats));
  }

  private options(): StoreOptions {
    return storeOptionsOf(this.setup, { deadline: performance.now() + LOOKING_MS });
  }
}
