import { defineRule } from '../rule.js';

export const privilegeEscalation = defineRule({
  id: 'privilege-escalation',
  detector: 'permission_bypass',
  severity: 'critical',
  verdict: 'ask',
  summary: 'Gains or hands out privileges: `sudo`, setuid, world-writable files, an agent with its safeguards off.',
  instead: 'Do it with your own rights, as in `chmod u+x script.sh`, or ask the user to run this step.',
  on: ['escalate'],
  check: ({ what, remote }) => (remote ? `${what} on ${remote}` : what),
});
