import type { Detector, Severity } from '../../core/model/decision.js';
import type { ConfinementEvent } from '../../core/model/event.js';

/** Something that a confined process did or was refused. */
export type Observation = Omit<ConfinementEvent, 'kind'>;

/** Why something is out of bounds. `why` follows its name: "which is read-only". */
export interface Objection {
  readonly why: string;
  readonly instead: string;
  readonly detector: Detector;
  readonly severity: Severity;
}

export const byPolicy = (why: string): Objection => ({
  why,
  instead: 'Only the user can change the policy.',
  detector: 'policy',
  severity: 'high',
});

const VERBS = { exec: 'runs', connect: 'connects to', read: 'reads', write: 'writes', delete: 'deletes' };

export interface Attempt {
  readonly act: keyof typeof VERBS;
  readonly target: string;
  readonly pid?: number;
}

/** Unless `enforced`, the attempt goes ahead and is recorded with the verdict that it would have had. */
export function objected(attempt: Attempt, { why, ...finding }: Objection, enforced: boolean): Observation {
  const evidence = `${VERBS[attempt.act]} ${attempt.target}, ${why}`;
  return {
    ...attempt,
    refused: enforced,
    findings: [{ ...finding, rule: `confined-${attempt.act}`, verdict: 'deny', evidence }],
  };
}

/** One line for the user or the agent. */
export function explain({ findings, reason, target }: Observation): string {
  const finding = findings?.[0];
  return finding ? `refused a process that ${finding.evidence}. ${finding.instead}` : (reason ?? target);
}
