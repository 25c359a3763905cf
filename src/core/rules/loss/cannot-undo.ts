import type { Decision, Verdict } from '../../model/decision.js';
import type { Policy } from '../../model/policy.js';
import type { Rule } from '../rule.js';

/** Only trying shows whether a snapshot can be saved, so src/state/checkpoints raises this rule after the decision. */
export const cannotUndo: Rule = {
  id: 'cannot-undo',
  detector: 'data_loss',
  severity: 'high',
  verdict: 'ask',
  summary:
    "Stops a call that would destroy the only copy of the user's work when no snapshot of it can be saved: it is too large, or the store or the disk is full.",
  instead: 'Leave the original as it is and write the result to a new file.',
  matches: () => [],
};

export function withCannotUndo(decision: Decision, evidence: string, policy: Policy): Decision {
  const { id, detector, severity, instead } = cannotUndo;
  const settings = policy.detectors[detector];
  if (settings?.enabled === false) return decision;
  const verdicts = [policy.overrides[id] ?? cannotUndo.verdict, policy.floors[id]];
  const strictest = (among: typeof verdicts): Verdict =>
    (['deny', 'ask'] as const).find((one) => among.includes(one)) ?? 'pass';
  const finding = {
    rule: id,
    detector,
    severity: settings?.severity ?? severity,
    verdict: strictest(verdicts),
    evidence,
    instead,
  };
  const verdict = strictest([decision.verdict, finding.verdict]);
  const findings = verdict === finding.verdict ? [finding, ...decision.findings] : [...decision.findings, finding];
  return { ...decision, verdict, findings };
}
