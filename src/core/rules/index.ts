import { lossRules } from './loss/index.js';
import { policyRules } from './policy.js';
import { raisedRules } from './raised.js';
import type { Rule, RuleInfo } from './rule.js';
import { safetyRules } from './safety/index.js';
import { serviceRules } from './services.js';
import { sessionRules } from './session.js';

/** The session's rules weigh what the others found, so they stay last. */
export const rules: readonly Rule[] = [...safetyRules, ...policyRules, ...lossRules, ...serviceRules, ...sessionRules];

/** Every rule that a finding can name. */
export const allRules: readonly RuleInfo[] = [...rules, ...raisedRules];
