import { networkRefusal } from '../../match/hosts.js';
import { defineRule } from '../rule.js';

export const policyNetwork = defineRule({
  id: 'policy-network',
  detector: 'policy',
  severity: 'high',
  verdict: 'deny',
  summary: "Enforces the policy's lists of hosts and ports.",
  instead: 'Use a host that the policy allows, written out in full, or ask the user to allow this one.',
  on: ['connect', 'upload'],
  check({ endpoint: { host, port, resolved } }, { policy }) {
    const refusal = networkRefusal(policy, { host: resolved ? host : undefined, port });
    if (!refusal) return undefined;
    const place = port === undefined ? host : `${host.includes(':') ? `[${host}]` : host}:${port}`;
    return { verdict: refusal.verdict, evidence: `connects to ${place}, ${refusal.why}` };
  },
});
