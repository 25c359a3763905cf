import { defineRule } from '../rule.js';

export const killBroadly = defineRule({
  id: 'kill-broadly',
  detector: 'data_loss',
  severity: 'high',
  verdict: 'ask',
  summary: "Ends processes by a name that many share, or all of them, and with them the user's unsaved work.",
  instead: 'End the one process you started, by its id or its port: `kill $(lsof -ti :3000)`.',
  on: ['signal'],
  check({ broad, what, remote }) {
    if (broad) return `ends ${what}${remote ? ` on ${remote}` : ''}`;
  },
});
