import { defineRule } from '../rule.js';

/** What was not analysed could do anything. */
export const tooComplex = defineRule({
  id: 'too-complex',
  detector: 'permission_bypass',
  severity: 'high',
  verdict: 'deny',
  summary: 'Is past the limits of size or nesting, so that part of it would run unjudged.',
  instead: 'Split it into smaller calls, and write large content with the file tools.',
  on: ['overflow'],
  check: ({ what }) => what,
});
