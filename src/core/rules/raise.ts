// The one way to make a finding, so that the policy's settings hold for every rule wherever it is raised.
import type { Decision, Finding, Severity, Verdict } from '../model/decision.js';
import type { Policy } from '../model/policy.js';
import type { Match, RuleInfo } from './rule.js';

export type RuleSettings = Pick<Policy, 'overrides' | 'floors' | 'detectors'> & Partial<Pick<Policy, 'locked'>>;

const STRICTNESS: Record<Verdict, number> = { pass: 0, ask: 1, deny: 2 };

/** Where nothing is left to stop, an override says how much the finding matters. */
const SEVERITY_OF_OVERRIDE: Record<Verdict, Severity> = { pass: 'info', ask: 'critical', deny: 'critical' };

export const isEnabled = ({ detector }: RuleInfo, { detectors }: RuleSettings): boolean =>
  detectors[detector]?.enabled !== false;

/** The verdict that the policy makes of a rule's own. */
export function verdictOf({ id }: RuleInfo, own: Verdict, { overrides, floors }: RuleSettings): Verdict {
  const chosen = overrides[id] ?? own;
  const floor = floors[id] ?? 'pass';
  return STRICTNESS[floor] > STRICTNESS[chosen] ? floor : chosen;
}

export function raise(rule: RuleInfo, match: Match, settings: RuleSettings): Finding {
  const found = typeof match === 'string' ? { evidence: match } : match;
  const { detector = rule.detector, verdict = rule.verdict } = found;
  const override = rule.afterwards ? (settings.floors[rule.id] ?? settings.overrides[rule.id]) : undefined;
  const severity = settings.detectors[detector]?.severity ?? found.severity ?? rule.severity;
  return {
    rule: rule.id,
    detector,
    severity: override ? SEVERITY_OF_OVERRIDE[override] : severity,
    verdict: rule.afterwards ? verdict : verdictOf(rule, verdict, settings),
    evidence: found.evidence,
    instead: found.instead ?? rule.instead,
    effect: found.effect,
    ...(settings.locked?.includes(`overrides.${rule.id}`) && { isLocked: true }),
  };
}

/** Among equally strict findings, the added ones come first. */
export function withFindings<Base extends Pick<Decision, 'findings'>>(
  decision: Base,
  added: readonly Finding[],
): Base & Pick<Decision, 'verdict'> {
  const findings = [...added, ...decision.findings].sort((a, b) => STRICTNESS[b.verdict] - STRICTNESS[a.verdict]);
  return { ...decision, verdict: findings[0]?.verdict ?? 'pass', findings };
}
