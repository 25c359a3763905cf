// Makes a call that is about to run undoable.

import { printable } from '../../base/text.js';
import { MB } from '../../base/units.js';
import { type LossContext, ownerOf, predictLosses } from '../../core/loss/index.js';
import { planOf } from '../../core/loss/plan.js';
import { isVirtual, landing } from '../../core/loss/step.js';
import { describeLosses, listed, shownPath } from '../../core/loss/wording.js';
import type { Call } from '../../core/model/call.js';
import type { Decision, Finding } from '../../core/model/decision.js';
import type { Effect } from '../../core/model/effect.js';
import type { DiskEntry } from '../../core/model/work.js';
import { isEnabled, raise, withFindings } from '../../core/rules/raise.js';
import { cannotUndo } from '../../core/rules/raised.js';
import { redact } from '../../core/secrets/redact.js';
import { beginStep, type CallKey } from '../../state/checkpoints/index.js';
import { lastingEffects } from '../../state/checkpoints/lasting.js';
import { scopeOf, writingRuns } from '../../state/checkpoints/scope.js';
import { MAX_SUMMARY, type Scope } from '../../state/checkpoints/steps.js';
import type { StoreOptions } from '../../state/checkpoints/store.js';
import { withoutWrittenHeredocs } from '../../state/log/contents.js';
import type { JudgeContext } from './context.js';

/** For a checkpoint before or after a call. Of a hook's own limit, this leaves time for the store's lock and the log. */
export const LOOKING_MS = 10_000;
const MAX_REPLACED = 5000;

export interface Protected {
  /** Set if the call is predicted to destroy something. */
  readonly undoId?: string;
  /** Set if only saving has shown that the user's only copy of something would be lost. It needs an answer of its own. */
  readonly revised?: Decision;
  /** For the user and the agent: what goes, and how to get it back. */
  readonly notice?: string;
  /** Why the call is not covered. */
  readonly uncovered?: string;
}

export interface CallDetails extends CallKey {
  readonly agent?: string;
  /** The user is being asked about it, or has approved it. */
  readonly consent?: 'asking' | 'given';
  /** Values to keep out of the checkpoint's summary. */
  readonly secrets?: readonly string[];
}

interface Replaced {
  readonly entry: DiskEntry;
  readonly effect: Effect;
}

/** A door answers `decision`, begins if the call may run, and answers again if that has revised the decision. */
export class Protection {
  /** The judge's, with what is known to be too large to save. */
  readonly decision: Decision;
  private readonly foreseen: readonly Finding[];
  private readonly context: LossContext;
  /** Undefined if the call only reads. */
  private readonly scope: Scope | undefined;
  /** The files that it writes over. */
  private readonly replaced: readonly Replaced[];
  /** The user's only copies that it deletes. */
  private readonly deleted: readonly string[];

  /** The context is the one that the decision was made in, so that git is not asked twice. */
  constructor(
    private readonly call: Call,
    judged: Decision,
    { facts, policy }: JudgeContext,
  ) {
    this.context = { effects: judged.effects, facts, policy };
    this.scope = scopeOf(call, this.context);
    this.replaced = this.scope ? replacedFiles(this.context) : [];
    const losses = this.scope ? predictLosses(this.context).losses : [];
    this.deleted = losses.flatMap(({ path, author, inGit, perhaps }) =>
      author.by === 'user' && !inGit && !perhaps && !path.endsWith('/.git') ? path : [],
    );
    this.foreseen = this.foresee();
    this.decision = withFindings(judged, this.foreseen);
  }

  /** Call it only for a call that may run. It never throws. */
  begin(options: StoreOptions, { session, callId, agent, consent, secrets }: CallDetails): Protected {
    const { call, scope, context } = this;
    if (!scope) return {};
    const { effects, facts } = context;
    const { steps, gitLosses } = planOf(effects, facts);
    const written = new Set(
      steps.flatMap((step) => (step.kind === 'delete' ? [] : step.kind === 'copy' ? step.to : step.path)),
    );
    const runs = writingRuns(effects);
    const destroys =
      this.replaced.length + gitLosses.length > 0 ||
      effects.some(({ kind }) => kind === 'discard') ||
      steps.some(
        (step) =>
          step.kind === 'delete' && !step.moved && facts.files.kind(step.path) && !facts.work?.regenerable(step.path),
      );
    const opened = beginStep(options, {
      kind: 'call',
      session,
      callId,
      scope,
      project: facts.projectRoots[0] ?? '',
      summary: this.summary(secrets),
      atStake: this.atStake,
      held: consent === 'asking' ? this.deleted.filter((path) => !written.has(path)) : [],
      folders: runs.flatMap(({ cwd }) => cwd ?? []),
      details: {
        tool: call.tool,
        agent,
        announced: destroys || undefined,
        asked: consent !== undefined || undefined,
        waited: consent === 'asking' || undefined,
        usesGit: runs.some(({ program }) => program === 'git') || undefined,
        moved: steps.flatMap((step) =>
          step.kind === 'copy' && !isVirtual(step.to) ? { from: step.path, to: step.packed ? undefined : step.to } : [],
        ),
        lasting: lastingEffects(effects).map((what) => redact(what, MAX_SUMMARY, secrets)),
      },
    });
    const findings = this.objection(
      opened.unsaved,
      opened.problem ?? 'the checkpoints are at their caps (undo.max_call_mb, undo.max_total_mb)',
    );
    const notices = [
      opened.notice,
      opened.id && findings.length === 0 && this.notice(opened.id, consent !== undefined),
    ].filter((line) => typeof line === 'string');
    const notice = notices.map((line) => printable(redact(line, undefined, secrets))).join('\n') || undefined;
    return {
      undoId: destroys ? opened.id : undefined,
      revised: findings.length > 0 && this.foreseen.length === 0 ? withFindings(this.decision, findings) : undefined,
      notice,
      uncovered: opened.id ? undefined : opened.problem,
    };
  }

  /** What is known without trying: a file is larger than any checkpoint may be. */
  private foresee(): Finding[] {
    const { facts, policy } = this.context;
    const cap = Math.min(policy.undo.maxCallMb, policy.undo.maxTotalMb);
    const tooLarge = this.atStake.filter((path) => (facts.work?.entry(path)?.size ?? 0) > cap * MB);
    return this.objection(tooLarge, `a checkpoint may save at most ${cap} MB (undo.max_call_mb)`);
  }

  private get atStake(): string[] {
    return [...this.deleted, ...this.replaced.map(({ entry }) => entry.path)];
  }

  /** Finding out whose a file is may start git, so it is done only where the answer matters. */
  private isUsers(path: string): boolean {
    const { work } = this.context.facts;
    const entry = work?.entry(path);
    return work !== undefined && entry !== undefined && ownerOf(entry, work, this.context)?.by === 'user';
  }

  private objection(unsaved: readonly string[], reason: string): Finding[] {
    const { facts, policy } = this.context;
    const names = unsaved.filter((path) => this.isUsers(path)).map((path) => shownPath(path, facts));
    if (names.length === 0 || !isEnabled(cannotUndo, policy)) return [];
    const evidence = `cannot be undone: it destroys the only copy of ${listed(names)}, which could not be saved because ${reason}`;
    return [raise(cannotUndo, evidence, policy)];
  }

  private summary(secrets: readonly string[] | undefined): string {
    const { tool, actions } = this.call;
    const paths = (this.scope?.named ?? []).map(({ path }) => shownPath(path, this.context.facts));
    const what =
      actions[0]?.kind === 'shell' ? withoutWrittenHeredocs(actions[0].command) : `${tool} ${listed(paths)}`.trim();
    return redact(what, MAX_SUMMARY * 10, secrets).slice(0, MAX_SUMMARY);
  }

  /** An edit loses little, so only what is deleted, discarded or wholly replaced is worth a message. */
  private notice(undoId: string, wasAsked: boolean): string | undefined {
    const wholly = this.replaced.filter(
      ({ entry, effect }) => effect.kind === 'write' && effect.how === 'replace' && this.isUsers(entry.path),
    );
    const lost = [
      ...predictLosses(this.context).losses.filter(
        ({ perhaps, author }) => !perhaps && (wasAsked || author.by === 'user'),
      ),
      ...wholly.map(({ entry, effect }) => ({ path: entry.path, effect })),
    ];
    return lost.length > 0
      ? `This call ${describeLosses(lost, this.context.facts)}. If it runs, it can be undone afterwards: curfew undo ${undoId}`
      : undefined;
  }
}

function replacedFiles({ effects, facts }: LossContext): Replaced[] {
  const { work } = facts;
  if (!work) return [];
  return planOf(effects, facts).steps.flatMap((step) => {
    const isCopy =
      step.kind === 'copy' &&
      step.replaces &&
      !isVirtual(step.path) &&
      !isVirtual(step.to) &&
      facts.files.kind(step.to);
    const copied = isCopy
      ? [step.path, ...work.contents(step.path, { maxEntries: MAX_REPLACED }).entries.map(({ path }) => path)].map(
          (path) => landing(step, path),
        )
      : [];
    const paths = step.kind === 'overwrite' && !step.perhaps ? [step.path] : [...new Set(copied)];
    return paths
      .flatMap((path) => work.entry(path) ?? [])
      .filter(({ kind }) => kind === 'file')
      .map((entry) => ({ entry, effect: step.effect }));
  });
}
