import { effectsOf } from '../effects/index.js';
import type { Call } from '../model/call.js';
import type { Decision, Finding } from '../model/decision.js';
import type { Facts } from '../model/facts.js';
import type { Policy } from '../model/policy.js';
import { rules } from './index.js';
import { isEnabled, raise, verdictOf, withFindings } from './raise.js';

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
    if (!isEnabled(rule, policy)) continue;
    if (denyOnly && verdictOf(rule, rule.mayDeny ? 'deny' : rule.verdict, policy) !== 'deny') continue;
    const matches = rule.matches(context);
    if (matches.length === 0) continue;
    const seen = new Set<string>();
    for (const match of matches) {
      const finding = raise(rule, match, policy);
      const key = `${finding.verdict} ${finding.evidence}`;
      if (!seen.has(key)) findings.push(finding);
      seen.add(key);
    }
  }
  return withFindings({ verdict: 'pass', findings: [], effects }, findings);
}
