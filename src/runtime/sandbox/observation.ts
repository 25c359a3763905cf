import type { Detector, Severity } from '../../core/model/decision.js';
import type { ConfinementEvent } from '../../core/model/event.js';
import type { Policy } from '../../core/model/policy.js';
import { raise } from '../../core/rules/raise.js';
import { CONFINED_VERBS, type ConfinedAct, confined } from '../../core/rules/raised.js';

/** Something that a confined process did or was refused. */
export type Observation = Omit<ConfinementEvent, 'kind'>;

export type Grant = NonNullable<Observation['grant']>;

/** Why something is out of bounds. `why` follows its name: "which is read-only". */
export interface Objection {
  readonly why: string;
  readonly instead: string;
  readonly detector: Detector;
  readonly severity: Severity;
  /** What would lift it. Without `entry`, that is the target itself. */
  readonly grant?: { readonly list: Grant['list']; readonly entry?: string };
}

export const byPolicy = (why: string): Objection => ({
  why,
  instead: 'Only the user can change the policy.',
  detector: 'policy',
  severity: 'high',
});

export interface Attempt {
  readonly act: ConfinedAct;
  readonly target: string;
  readonly pid?: number;
  /** The target is a folder that is to be made. */
  readonly isFolder?: boolean;
}

/** In observe mode the attempt goes ahead, and is recorded with the verdict that it would have had. */
export function objected({ isFolder, ...attempt }: Attempt, objection: Objection, policy: Policy): Observation {
  const { why, grant, ...details } = objection;
  const evidence = `${CONFINED_VERBS[attempt.act]} ${attempt.target}, ${why}`;
  const { effect: _, ...finding } = raise(confined(attempt.act), { ...details, evidence }, policy);
  const entry = grant?.entry ?? `${attempt.target}${isFolder ? '/' : ''}`;
  return {
    ...attempt,
    refused: policy.mode === 'enforce',
    findings: [finding],
    grant: grant && { list: grant.list, entry },
  };
}

/** One line for the user or the agent. */
export function explain({ findings, reason, target }: Observation): string {
  const finding = findings?.[0];
  return finding ? `refused a process that ${finding.evidence}. ${finding.instead}` : (reason ?? target);
}
