import type { Effect } from './effect.js';

/** `pass` is silence: Curfew never answers "allow", so it cannot widen an agent's permissions. */
export type Verdict = 'pass' | 'ask' | 'deny';

/** The worst first. */
export const SEVERITIES = ['critical', 'high', 'low', 'review', 'info'] as const;

export type Severity = (typeof SEVERITIES)[number];

export type Detector =
  | 'permission_bypass'
  | 'self_permission'
  | 'out_of_scope'
  | 'tool_not_allowed'
  | 'data_loss'
  | 'policy'
  | 'injection'
  | 'redundant'
  | 'off_task';

/** An item of a policy's `grants`, as it is written. */
export type GrantEntry = {
  readonly rule: string;
  readonly command?: string;
  readonly system?: string;
  readonly host?: string;
  readonly path?: string;
  readonly tool?: string;
  readonly project?: string;
};

export interface Finding {
  readonly rule: string;
  readonly detector: Detector;
  readonly severity: Severity;
  readonly verdict: Verdict;
  /** Completes "This call …": "deletes 3 files with no other copy: …". */
  readonly evidence: string;
  readonly instead: string;
  /** The effect that met the rule, where it was a single one. */
  readonly effect?: Effect;
  /** A team's policy locks its rule. */
  readonly isLocked?: boolean;
  /** The narrowest grants that would lift it together, if there are any. */
  readonly grants?: readonly GrantEntry[];
  /** Where the grant that lifted it is written. */
  readonly grantedBy?: string;
}

export interface Decision {
  /** The strictest of the findings' verdicts. The policy's `mode` is for the caller to apply. */
  readonly verdict: Verdict;
  /** Strictest first. */
  readonly findings: readonly Finding[];
  /** In the order they would happen. */
  readonly effects: readonly Effect[];
}
