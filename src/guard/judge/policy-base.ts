import type { Call } from '../../core/model/call.js';
import type { Verdict } from '../../core/model/decision.js';
import type { Effect } from '../../core/model/effect.js';

/** The call, what it would do, and what Curfew's own rules make of it. */
export interface PolicyEvent extends Call {
  readonly effects: readonly Effect[];
  readonly verdict: Verdict;
}

/** True lets the call through; false, or a reason, denies it. */
export type PolicyAnswer = boolean | string;

/** A custom policy. List its module under `plugins`. It can only tighten: `true` never lifts another rule's refusal. */
export abstract class PolicyBase {
  abstract evaluate(event: PolicyEvent): PolicyAnswer | Promise<PolicyAnswer>;
}
