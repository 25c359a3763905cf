import { defineRule } from '../rule.js';

export const runForeignCode = defineRule({
  id: 'run-foreign-code',
  detector: 'permission_bypass',
  severity: 'critical',
  verdict: 'deny',
  summary: 'Runs code that comes from the network or a decoder, unseen, or attaches a shell to a socket.',
  instead: 'Save it with `curl -fsSLo install.sh https://example.com/install.sh`, read it, and run it in a later call.',
  on: ['evaluate'],
  check({ origin, source, remote }) {
    if (origin === 'socket')
      return { evidence: `hands a program to ${source} over a socket`, instead: 'Run the commands here yourself.' };
    const evidence = origin === 'network' ? `runs code from ${source}` : `runs code decoded by ${source}`;
    return remote ? { evidence: `${evidence} on ${remote}`, verdict: 'ask' } : evidence;
  },
});
