import { zoneOf } from '../../places/zones.js';
import { defineRule, type RuleContext } from '../rule.js';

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
