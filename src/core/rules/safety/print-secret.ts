import { defineRule } from '../rule.js';

export const printSecret = defineRule({
  id: 'print-secret',
  detector: 'out_of_scope',
  severity: 'critical',
  verdict: 'ask',
  summary:
    "Prints a secret into the transcript, and so to the model's provider: `.env`, key files, tokens, secret variables.",
  instead:
    'Use it without showing it: `cut -d= -f1 .env` lists the names, and `test -n "$API_TOKEN"` says whether one is set.',
  on: ['reveal'],
  check: ({ secret }) =>
    `prints the secret ${secret.stored && !secret.name.startsWith('$') ? 'file ' : ''}${secret.name}`,
});
