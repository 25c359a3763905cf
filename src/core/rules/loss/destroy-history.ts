import { defineRule } from '../rule.js';

export const destroyHistory = defineRule({
  id: 'destroy-history',
  detector: 'data_loss',
  severity: 'high',
  verdict: 'ask',
  summary:
    'Stops a force-push without a lease, a mirror push, and commands that rewrite history or erase the records with which git brings lost commits back.',
  instead: 'Push with `git push --force-with-lease`, and leave old objects to a plain `git gc`.',
  on: ['destroy'],
  check: ({ category, what }) => (category === 'history' ? what : undefined),
});
