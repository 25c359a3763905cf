import { rememberedFor } from '../../base/remembered.js';
import { effectsOf } from '../effects/index.js';
import { commandsOf } from '../match/origin.js';
import type { Call } from '../model/call.js';
import type { Decision, Finding } from '../model/decision.js';
import type { Facts } from '../model/facts.js';
import type { Policy } from '../model/policy.js';
import { findingsOf } from './grants.js';
import { rules } from './index.js';
import { isEnabled, verdictOf, withFindings } from './raise.js';
import { narrowestGrants } from './remedy.js';
import type { Rule } from './rule.js';

/** For each rule. Nobody writes more grants than this for one call. */
const MAX_REMEDIES = 20;

export interface DecideOptions {
  /** Skips the rules that cannot deny, and the facts they would ask for: `curfew run` has nobody to ask. */
  readonly denyOnly?: boolean;
}

/** Remembered, since `curfew run` asks at every exec. */
const denyingRules = rememberedFor((policy: Policy): readonly Rule[] =>
  rules.filter((rule) => verdictOf(rule, rule.mayDeny ? 'deny' : rule.verdict, policy) === 'deny'),
);

/** The one decision function behind every entry point. It does no I/O of its own. */
export function decide(call: Call, facts: Facts, policy: Policy, { denyOnly }: DecideOptions = {}): Decision {
  const effects = effectsOf(call, facts);
  const findings: Finding[] = [];
  const commandOf = commandsOf(effects);
  const context = { call, effects, facts, policy, findings };
  for (const rule of denyOnly ? denyingRules(policy) : rules) {
    if (!isEnabled(rule, policy)) continue;
    const seen = new Set<string>();
    for (const finding of findingsOf(rule, context)) {
      // Two commands can give the same evidence, and leave for one is not leave for the other.
      const command = finding.verdict === 'pass' ? '' : commandOf(finding.effect);
      const key = `${finding.verdict} ${finding.evidence} ${command}`;
      if (seen.has(key)) continue;
      seen.add(key);
      const isStop = finding.verdict !== 'pass' && !denyOnly && seen.size <= MAX_REMEDIES;
      findings.push(isStop ? { ...finding, grants: narrowestGrants(finding, context) } : finding);
    }
  }
  return withFindings({ verdict: 'pass', findings: [], effects }, findings);
}
