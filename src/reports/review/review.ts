// Follows one session event by event. Reports and the live feed both read through it, so they always agree.
import type { AuditEvent, RecordedFinding } from '../../core/model/event.js';
import { deniedButRan } from './detectors/denied-but-ran.js';
import type { Observer, ReviewPolicy, ReviewRule } from './detectors/detector.js';
import { offTask } from './detectors/off-task.js';
import { redundant } from './detectors/redundant.js';
import { refusedByClient } from './detectors/refused-by-client.js';
import { retriedRefusal } from './detectors/retried-refusal.js';
import { toolRejected } from './detectors/tool-rejected.js';
import { Roster } from './roster.js';
import { type Step, Steps } from './steps.js';

const RULES = [deniedButRan, retriedRefusal, refusedByClient, toolRejected, redundant, offTask];

export interface Reviewed {
  readonly step: Step;
  /** What this event added to the step's findings. */
  readonly findings: readonly RecordedFinding[];
}

export class Review {
  readonly #steps = new Steps();
  readonly #observers: readonly (readonly [Omit<ReviewRule, 'observe'>, Observer])[];

  /** A roster that has already seen the whole session knows the briefs that were recorded late. */
  constructor(
    policy: ReviewPolicy,
    readonly roster = new Roster(),
  ) {
    this.#observers = RULES.flatMap(({ observe, ...rule }) => {
      const { enabled = true, severity = rule.severity } = policy.detectors[rule.detector] ?? {};
      return enabled ? [[{ ...rule, severity }, observe({ roster, policy })] as const] : [];
    });
  }

  add(event: AuditEvent): Reviewed | undefined {
    this.roster.add(event);
    const step = this.#steps.add(event);
    const findings = [...recordedFindings(event)];
    for (const [rule, observer] of this.#observers) {
      const evidence = observer(event, step);
      if (evidence) findings.push({ ...rule, verdict: 'pass', evidence });
    }
    step?.findings.push(...findings);
    return step && { step, findings };
  }
}

/** Refusals that come with only a reason are shown as findings too. */
function recordedFindings(event: AuditEvent): readonly RecordedFinding[] {
  if ('findings' in event && event.findings?.length) return event.findings.filter(addsSomething);
  const policyFinding = (rule: string, stopped: boolean, evidence: string): RecordedFinding[] => [
    { rule, detector: 'policy', severity: 'high', verdict: stopped ? 'deny' : 'pass', evidence, instead: '' },
  ];
  if (event.kind === 'check' && !event.safe) return policyFinding('library-check', true, event.reason);
  if (event.kind !== 'confinement') return [];
  if (event.act === 'limit')
    return policyFinding('resource-limit', event.refused, event.reason ?? 'The limit was reached.');
  return event.refused ? policyFinding('confinement', true, event.reason ?? 'Not allowed under `curfew run`.') : [];
}

/** A private key is also a secret file, and also outside the project. The strictest of these says it all. */
function addsSomething({ detector, effect }: RecordedFinding, at: number, all: readonly RecordedFinding[]): boolean {
  const path =
    detector === 'out_of_scope' &&
    (effect?.kind === 'read' || effect?.kind === 'reveal') &&
    effect.target.replace(/^~/, '');
  const covers = (other: RecordedFinding) =>
    other.detector === detector &&
    other.severity === 'critical' &&
    path &&
    other.effect?.kind === 'read' &&
    other.effect.target.endsWith(path);
  return !all.slice(0, at).some(covers);
}
