// A run is one step in the project's history, so that it can be undone even if no hook ever fires.
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { foldersAbove, outermost } from '../../base/paths.js';
import { shellQuoted } from '../../base/text.js';
import { isScannable } from '../../core/places/zones.js';
import { redact } from '../../core/secrets/redact.js';
import { type Aftermath, aftermathOf } from '../../guard/judge/aftermath.js';
import { beginStep, endStep } from '../../state/checkpoints/index.js';
import type { Change } from '../../state/checkpoints/steps.js';
import type { StoreOptions } from '../../state/checkpoints/store.js';
import { fileOf } from '../../state/checkpoints/version.js';
import type { Observation } from './observation.js';
import type { Setup } from './setup.js';

const LOOKING_MS = 30_000;
const MAX_SUMMARY = 200;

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

  constructor(private readonly setup: Setup) {}

  /** Takes the checkpoint, unless there is one. Returns what the user should know. */
  take(): string[] {
    if (this.taken[0] !== 0) return [];
    const { argv, facts, policy, session } = this.setup;
    const roots = outermost([...facts.projectRoots, ...policy.scope].filter((root) => isScannable(root, facts)));
    const summary = redact(`curfew run -- ${argv.map(shellQuoted).join(' ')}`).slice(0, MAX_SUMMARY);
    const step = {
      kind: 'run',
      session,
      callId: 'run',
      project: facts.projectRoots[0] ?? '',
      summary,
      details: { pid: process.pid },
    } as const;
    const { problem, notice, uncovered = [] } = beginStep(this.options(), { ...step, scope: { roots, named: [] } });
    this.problem = problem;
    Atomics.store(this.taken, 0, 1);
    Atomics.notify(this.taken, 0);
    return [notice ?? [], problem ? `Undo may not cover this run: ${problem}.` : uncovered].flat();
  }

  note(observations: readonly Observation[], changed: readonly string[]): void {
    for (const { act, target, refused } of observations)
      if (!refused && (act === 'write' || act === 'delete')) this.written.add(target.replace(/\/$/, ''));
    for (const path of changed) this.changed.add(path);
  }

  end(): Aftermath {
    if (this.taken[0] === 0) return {};
    const ending = { changed: [...this.changed].sort(), touched: (change: Change) => this.touched(change) };
    const ended = endStep(this.options(), { session: this.setup.session, callId: 'run' }, ending);
    return aftermathOf(ended ?? (this.problem ? { problem: this.problem } : undefined), this.setup, 'this run');
  }

  /** The user goes on working while a run lasts, and only what the supervisor saw is the run's. */
  private touched({ kind, path, before, after }: Change): boolean {
    // Between an agent's calls, a file that it once wrote is likelier to be edited by the user.
    if (this.hasHooks && (after !== null || kind !== 'file')) return false;
    if ([path, ...foldersAbove(path)].some((one) => this.written.has(one))) return true;
    // Neither a folder that goes nor a change of mode is logged.
    if (after === null) return before?.startsWith('d') || !existsSync(dirname(path));
    return kind === 'file' && before !== null && fileOf(before)?.content === fileOf(after)?.content;
  }

  private options(): StoreOptions {
    const { stateDir, facts, policy } = this.setup;
    return { stateDir, env: facts.env, caps: policy.undo, deadline: performance.now() + LOOKING_MS };
  }
}
