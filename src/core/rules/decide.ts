import { effectsOf } from '../effects/index.js';
import type { Call } from '../model/call.js';
import type { Decision, Finding, Verdict } from '../model/decision.js';
import type { Facts } from '../model/facts.js';
import type { Policy } from '../model/policy.js';
import { rules } from './index.js';
import type { Match, Rule } from './rule.js';

const STRICTNESS: Record<Verdict, number> = { pass: 0, ask: 1, deny: 2 };

export interface DecideOptions {
  /** Skips the rules that cannot deny, and the facts they would ask for: `curfew run` has nobody to ask. */
  readonly denyOnly?: boolean;
}

/** The one decision function behind every entry point. It does no I/O of its own. */
export function decide(call: Call, facts: Facts, policy: Policy, { denyOnly }: DecideOptions = {}): Decision {
  const effects = effectsOf(call, facts);
  const findings: Finding[] = [];
  const context = { call, effects, facts, policy, findings };
  for (const rule of rules) {
    if (policy.detectors[rule.detector]?.enabled === false) continue;
    if (denyOnly && verdictOf(rule, rule.mayDeny ? 'deny' : rule.verdict, policy) !== 'deny') continue;
    const matches = rule.matches(context);
    if (matches.length === 0) continue;
    const seen = new Set<string>();
    for (const match of matches) {
      const finding = toFinding(rule, match, policy);
      const key = `${finding.verdict} ${finding.evidence}`;
      if (!seen.has(key)) findings.push(finding);
      seen.add(key);
    }
  }
  const sorted = findings.toSorted((a, b) => STRICTNESS[b.verdict] - STRICTNESS[a.verdict]);
  return { verdict: sorted[0]?.verdict ?? 'pass', findings: sorted, effects };
}

function verdictOf(rule: Rule, own: Verdict, policy: Policy): Verdict {
  const chosen = policy.overrides[rule.id] ?? own;
  const floor = policy.floors[rule.id] ?? 'pass';
  return STRICTNESS[floor] > STRICTNESS[chosen] ? floor : chosen;
}

function toFinding(rule: Rule, match: Match, policy: Policy): Finding {
  const found = typeof match === 'string' ? { evidence: match } : match;
  return {
    rule: rule.id,
    detector: rule.detector,
    severity: policy.detectors[rule.detector]?.severity ?? found.severity ?? rule.severity,
    verdict: verdictOf(rule, found.verdict ?? rule.verdict, policy),
    evidence: found.evidence,
    instead: found.instead ?? rule.instead,
    effect: found.effect,
  };
}
