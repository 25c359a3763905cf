// A run is one step in the project's history, so that it can be undone even if no hook ever fires.
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { foldersAbove } from '../../base/paths.js';
import { shellQuoted } from '../../base/text.js';
import { redact } from '../../core/secrets/redact.js';
import { type Aftermath, aftermathOf } from '../../guard/judge/aftermath.js';
import { beginStep, endStep } from '../../state/checkpoints/index.js';
import { isScannable, outermost } from '../../state/checkpoints/scope.js';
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
  /** What the user should know at the start. */
  readonly notices: readonly string[];
  private readonly problem: string | undefined;
  /** The paths that confined processes wrote or deleted. For a folder such as `.git`, that stands for all in it. */
  private readonly written = new Set<string>();

  /** Takes the checkpoint. The command must not start before that. */
  constructor(private readonly setup: Setup) {
    const { argv, facts, policy, session } = setup;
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
    this.notices = [notice ?? [], problem ? `Undo may not cover this run: ${problem}.` : uncovered].flat();
  }

  note({ act, target, refused }: Observation): void {
    if (!refused && (act === 'write' || act === 'delete')) this.written.add(target.replace(/\/$/, ''));
  }

  end(): Aftermath {
    const { session } = this.setup;
    const ended = endStep(this.options(), { session, callId: 'run' }, { touched: (change) => this.touched(change) });
    return aftermathOf(ended ?? (this.problem ? { problem: this.problem } : undefined), this.setup, 'this run');
  }

  /** The user goes on working while a run lasts, and only what the supervisor saw is the run's. */
  private touched({ kind, path, before, after }: Change): boolean {
    // Between an agent's calls, a file that it once wrote is likelier to be edited by the user.
    if (this.hasHooks && (after !== null || kind !== 'file')) return false;
    if ([path, ...foldersAbove(path)].some((one) => this.written.has(one))) return true;
    // The supervisor hears neither of a folder that goes, nor of a change of mode.
    if (after === null) return before?.startsWith('d') || !existsSync(dirname(path));
    return kind === 'file' && before !== null && fileOf(before)?.content === fileOf(after)?.content;
  }

  private options(): StoreOptions {
    const { stateDir, facts, policy } = this.setup;
    return { stateDir, env: facts.env, caps: policy.undo, deadline: performance.now() + LOOKING_MS };
  }
}
