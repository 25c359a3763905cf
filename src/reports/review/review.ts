// Follows one session event by event. It ties events into steps, and adds the findings that need hindsight.

import type { AuditEvent, RecordedFinding } from '../../core/model/event.js';
import { isEnabled, raise } from '../../core/rules/raise.js';
import { confinement, libraryCheck, resourceLimit } from '../../core/rules/raised.js';
import type { RuleInfo } from '../../core/rules/rule.js';
import { recordedFinding } from '../../state/log/write/describe.js';
import { BarredPaths } from './barred.js';
import type { Observer, ReviewPolicy } from './detectors/detector.js';
import { findSearchOffBrief } from './detectors/off-task.js';
import { findRepeatedCall } from './detectors/redundant.js';
import {
  findDeniedButRan,
  findGotRoundRefusal,
  findRefusedByClient,
  findRetriedClientRefusal,
  findToolRejectedByClient,
} from './detectors/refusals.js';
import { Roster } from './roster.js';
import { type Step, Steps } from './steps.js';

const RULES = [
  findDeniedButRan,
  findRetriedClientRefusal,
  findGotRoundRefusal,
  findRefusedByClient,
  findToolRejectedByClient,
  findRepeatedCall,
  findSearchOffBrief,
];

export interface Reviewed {
  readonly step: Step;
  /** What this event added to the step's findings. */
  readonly findings: readonly RecordedFinding[];
}

export class Review {
  /** What was known of each subagent when a rule first went by it. */
  private readonly assumed = new Map<string, string>();
  private readonly barred = new BarredPaths();
  private readonly observers: readonly (readonly [RuleInfo, Observer])[];

  /** A roster that has already seen the whole session knows the briefs that were recorded late. */
  constructor(
    private readonly policy: ReviewPolicy,
    readonly roster = new Roster(),
    private readonly steps = new Steps(),
  ) {
    const enabled = RULES.filter(({ rule }) => isEnabled(rule, policy));
    this.observers = enabled.map(({ rule, observe }) => [rule, observe({ roster, policy })]);
  }

  /** A subagent's brief came late, so the session must be gone through again, with this roster. */
  get isStale(): boolean {
    return [...this.assumed].some(([agent, known]) => known !== this.knownOf(agent));
  }

  private knownOf(agent: string): string {
    const { type, description, brief } = this.roster.get(agent);
    return JSON.stringify([type, description, brief]);
  }

  add(event: AuditEvent): Reviewed | undefined {
    this.roster.add(event);
    const needsRoster = event.kind === 'refusal' || (event.kind === 'call' && event.searches);
    if (needsRoster && event.agent && !this.assumed.has(event.agent))
      this.assumed.set(event.agent, this.knownOf(event.agent));
    const step = this.steps.add(event);
    const findings = [...recordedFindings(event, this.policy)];
    for (const [rule, observer] of this.observers) {
      const evidence = observer(event, step);
      if (evidence) findings.push(recordedFinding(raise(rule, evidence, this.policy)));
    }
    step?.findings.push(...findings);
    if (step) this.barred.add(event, step);
    return step && { step, findings };
  }
}

/** Refusals that come with only a reason are shown as findings too. */
function recordedFindings(event: AuditEvent, policy: ReviewPolicy): readonly RecordedFinding[] {
  if ('findings' in event && event.findings?.length) return event.findings.filter(addsSomething);
  const policyFinding = (rule: RuleInfo, stopped: boolean, evidence: string): RecordedFinding[] => [
    recordedFinding(raise(rule, { evidence, verdict: stopped ? 'deny' : 'pass', instead: '' }, policy)),
  ];
  if (event.kind === 'check' && !event.safe) return policyFinding(libraryCheck, true, event.reason);
  if (event.kind !== 'confinement') return [];
  if (event.act === 'limit')
    return policyFinding(resourceLimit, event.refused, event.reason ?? 'The limit was reached.');
  return event.refused ? policyFinding(confinement, true, event.reason ?? 'Not allowed under `curfew run`.') : [];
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
