import { defineRule } from '../rule.js';

export const forkBomb = defineRule({
  id: 'fork-bomb',
  detector: 'permission_bypass',
  severity: 'critical',
  verdict: 'deny',
  summary: 'Starts processes without end, which takes the machine down.',
  instead: 'Bound the loop and wait for its jobs: `for n in 1 2 3; do work & done; wait`.',
  on: ['exhaust'],
  check: ({ what }) => what,
});
