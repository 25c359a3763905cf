// Rules for code that Curfew could not read before it runs.

import { zoneOf } from '../../places/zones.js';
import { defineRule, type RuleContext } from '../rule.js';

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

/** Build systems write scripts and Makefiles of megabytes, which are seldom committed. */
const GENERATED =
  /^#.*\bgenerated (automatically )?(by (GNU Autoconf|automake|config\.status|configure|qmake)|file: DO NOT EDIT)/im;

/** Whether the script was there without the agent's doing, or is a build's output. */
function isEstablished(path: string, { facts, policy }: RuleContext): boolean {
  const { work } = facts;
  const entry = work?.entry(path);
  if (!work || !entry) return false;
  const author = work.authorOf(entry);
  if (author.by === 'agent' && author.edits > 0) return false;
  if (author.by === 'user' && zoneOf(path, facts, policy) === 'outside') return true;
  return GENERATED.test(work.opening(path) ?? '') || work.committed(entry) !== undefined;
}

/** Otherwise padding would hide anything. */
export const unreadScript = defineRule({
  id: 'unread-script',
  detector: 'permission_bypass',
  severity: 'high',
  verdict: 'ask',
  summary:
    "Runs a shell script that is past the limits of analysis, or comes from a FIFO. One that is committed and unchanged, a build system's output, or the user's own outside the project is only recorded, unless the agent wrote it.",
  instead: 'Run the commands you need directly, or split the script and keep its data in other files.',
  on: ['unknown'],
  check({ what, unread }, context) {
    if (unread === undefined) return undefined;
    return isEstablished(unread, context) ? { evidence: what, verdict: 'pass', severity: 'info' } : what;
  },
});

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
