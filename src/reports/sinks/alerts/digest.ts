// Picks out the events that deserve an alert, and folds the like ones together.

import type { Severity } from '../../../core/model/decision.js';
import type { RecordedFinding, StoredEvent } from '../../../core/model/event.js';
import { defaultPolicy } from '../../../core/model/policy.js';
import { findingsOf } from '../../../state/log/derived.js';
import { Review } from '../../review/review.js';
import { warningOf } from '../../review/session-notes.js';
import { alarmsIn } from '../../review/verdict.js';
import type { LocalLog } from '../local-log.js';

interface Cause {
  readonly rule: string;
  readonly severity: Severity;
  readonly outcome: string;
  readonly evidence: string;
  /** Of a call that waits for the user. */
  readonly approvalId?: string;
}

/** One rule in one session. The evidence and the event are those of its first occurrence. */
export interface Alert extends Cause {
  readonly session: string;
  readonly project?: string;
  readonly eventId: string;
  readonly since: string;
  count: number;
}

interface Hindsight {
  /** A critical finding that the event does not carry itself. */
  readonly late?: RecordedFinding;
  /** A finding of the event's that makes the session need a look. */
  readonly alarm?: RecordedFinding;
}

const MOST_GROUPS = 1000;

function causeOf(event: StoredEvent, { late, alarm }: Hindsight): Cause | undefined {
  if (event.kind === 'break')
    return { rule: 'log-altered', severity: 'critical', outcome: 'recorded', evidence: event.problem };
  if (event.kind === 'confinement' && event.incidental) return undefined;
  if (event.kind === 'permission' && event.held)
    return { ...event.held, outcome: 'held', approvalId: event.approvalId };
  const findings = findingsOf(event).concat(late ?? []);
  const isHeld = event.kind === 'call' && event.outcome === 'refused' && event.verdict === 'ask' && event.approvalId;
  const isRefused =
    (event.kind === 'call' && event.outcome === 'refused') ||
    (event.kind === 'check' && !event.safe) ||
    ('refused' in event && event.refused);
  const outcome = isRefused ? 'refused' : event.kind === 'call' ? event.outcome : 'recorded';
  const finding =
    findings.find(({ severity }) => severity === 'critical') ??
    findings.find(({ verdict }) => verdict === 'deny' || isRefused) ??
    alarm;
  if (finding && isHeld) {
    const { rule, severity, evidence } = finding;
    return { rule, severity, evidence, outcome: 'held', approvalId: event.approvalId };
  }
  if (finding) return { rule: finding.rule, severity: finding.severity, outcome, evidence: finding.evidence };
  const gap = warningOf(event);
  if (!isRefused) return gap ? { rule: 'record-incomplete', severity: 'high', outcome, evidence: gap } : undefined;
  const refusal = (rule: string, evidence: string): Cause => ({ rule, severity: 'high', outcome, evidence });
  if (event.kind === 'check') return refusal(event.action, event.reason);
  if (event.kind === 'confinement') return refusal(`confinement-${event.act}`, event.reason ?? event.target);
  return refusal(event.kind, event.kind === 'fault' ? event.message : '');
}

export class Digest {
  total = 0;
  private readonly groups = new Map<string, Alert>();

  add(event: StoredEvent, hindsight: Hindsight = {}): void {
    const cause = causeOf(event, hindsight);
    if (!cause) return;
    this.total++;
    const { session, project, id: eventId, ts: since } = event;
    const key = JSON.stringify([session, cause.rule, cause.severity, cause.outcome, cause.approvalId]);
    const group = this.groups.get(key);
    // A flood of lesser alerts must not crowd out a critical one.
    const room = MOST_GROUPS * (cause.severity === 'critical' ? 2 : 1);
    if (group) group.count++;
    else if (this.groups.size < room) this.groups.set(key, { ...cause, session, project, eventId, since, count: 1 });
  }

  /** Critical ones first, and otherwise oldest first. */
  top(count: number): Alert[] {
    const rank = ({ severity }: Alert) => Number(severity !== 'critical');
    return [...this.groups.values()].sort((a, b) => rank(a) - rank(b)).slice(0, count);
  }
}

// Critical findings that no single event shows, such as a refused call that ran all the same.

/** How much of a session is read again, since an earlier push may have taken the event that a new one follows from. */
const LOOK_BACK = 200;

const OFF = { enabled: false };
const CRITICAL_ONLY = { ...defaultPolicy, detectors: { redundant: OFF, off_task: OFF } };

function hindsightAt(review: Review, event: StoredEvent): Hindsight {
  try {
    const { step, findings = [] } = review.add(event) ?? {};
    return {
      late: findings.find((finding) => finding.severity === 'critical' && !findingsOf(event).includes(finding)),
      alarm: step && alarmsIn(step).find((finding) => findings.includes(finding)),
    };
  } catch {
    return {}; // One damaged event must not hold up every later alert.
  }
}

/** Returns a function to call with each new event, in order. */
export function hindsightOver(log: LocalLog): (event: StoredEvent) => Hindsight {
  const reviews = new Map<string, Review>();
  return (event) => {
    let review = reviews.get(event.session);
    if (!review) {
      review = new Review(CRITICAL_ONLY);
      reviews.set(event.session, review);
      for (const earlier of log.eventsBefore(event, LOOK_BACK)) hindsightAt(review, earlier);
    }
    return hindsightAt(review, event);
  };
}
