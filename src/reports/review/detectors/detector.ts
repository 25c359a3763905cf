import type { AuditEvent } from '../../../core/model/event.js';
import type { Policy } from '../../../core/model/policy.js';
import type { RuleSettings } from '../../../core/rules/raise.js';
import type { RuleInfo } from '../../../core/rules/rule.js';
import type { Roster } from '../roster.js';
import type { Step } from '../steps.js';

export type ReviewPolicy = RuleSettings & Pick<Policy, 'offTaskOverlap'>;

/** Sees a session's events in order, each with the step that it begins or settles, and returns evidence. */
export type Observer = (event: AuditEvent, step: Step | undefined) => string | undefined;

/** A rule that needs hindsight. It only ever reports. */
export interface ReviewRule {
  readonly rule: RuleInfo;
  /** Called once a session. */
  observe(context: { readonly roster: Roster; readonly policy: ReviewPolicy }): Observer;
}
