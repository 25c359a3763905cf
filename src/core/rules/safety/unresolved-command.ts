import { defineRule } from '../rule.js';

export const unresolvedCommand = defineRule({
  id: 'unresolved-command',
  detector: 'permission_bypass',
  severity: 'high',
  verdict: 'ask',
  summary:
    'Runs a program or text that cannot be resolved and may be destructive. In a script on disk it is only recorded.',
  instead: 'Print the command first, then run it written out in full.',
  on: ['unknown'],
  check({ what, mayDestroy, scripted, unread }) {
    if (unread !== undefined) return undefined;
    return mayDestroy && !scripted ? what : { evidence: what, verdict: 'pass', severity: 'info' };
  },
});
