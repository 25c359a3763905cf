import type { Rule } from '../rule.js';

/** A guard that is off must never look on, and a policy that cannot be read guards nothing. */
export const policyIncomplete: Rule = {
  id: 'policy-incomplete',
  detector: 'policy',
  severity: 'high',
  verdict: 'ask',
  summary: 'Asks about every call while a policy is broken and has no earlier valid version.',
  instead: 'Tell the user that the policy needs correcting.',
  matches: ({ policy }) => (policy.incomplete ? [`cannot be checked against the policy: ${policy.incomplete}`] : []),
};
