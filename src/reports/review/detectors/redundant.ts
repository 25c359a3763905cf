import type { EffectSummary } from '../../../core/model/event.js';
import { repeatedCall } from '../../../core/rules/raised.js';
import { type Step, wentAhead } from '../steps.js';
import type { ReviewRule } from './detector.js';

const ONLY_LOOKS =
  /^(?:cat|head|tail|ls|tree|pwd|cd|echo|printf|true|test|\[|wc|[ef]?grep|rg|ag|find|fd|sed|sort|uniq|cut|tr|nl|jq|diff|stat|file|du|which|basename|dirname|realpath)$/;
const GIT_ONLY_LOOKS = /^(?:status|diff|log|show|grep|blame|ls-files|rev-parse)$/;
/** They change nothing themselves. A subagent's own calls are on record. */
const BOOKKEEPING = /^(?:Agent|Task|TodoWrite|ToolSearch|WebSearch)$/;
/** Asking again is what these are for. */
const WAITS = /wait|sleep|poll|monitor|output$|^(?:watch|date|ps|pgrep)$/i;

const MAX_REMEMBERED = 5000;

function changes({ kind, target, how }: EffectSummary): boolean {
  if (kind === 'run') return target === 'git' ? !GIT_ONLY_LOOKS.test(how ?? '') : !ONLY_LOOKS.test(target);
  return kind !== 'read' && kind !== 'connect' && !target.startsWith('/dev/');
}

/** A tool or program that Curfew cannot see into may have changed anything. */
const mayChange = ({ tool, effects }: Step): boolean =>
  effects.length === 0 ? !BOOKKEEPING.test(tool) : effects.some(changes);

const waits = ({ tool, effects }: Step): boolean =>
  WAITS.test(tool) || effects.some(({ kind, target }) => kind === 'run' && WAITS.test(target));

export const findRepeatedCall: ReviewRule = {
  rule: repeatedCall,
  observe() {
    const sinceLastChange = new Set<string>();
    return (event, step) => {
      // The user may have edited files meanwhile, and a restarted or compacted session has forgotten what it read.
      if (event.kind === 'prompt' || event.kind === 'session' || event.kind === 'undo') sinceLastChange.clear();
      if (!step?.call || event.kind === 'refusal' || event.kind === 'changes') return undefined;
      if (sinceLastChange.size > MAX_REMEMBERED) sinceLastChange.clear();
      const key = `${step.agent} ${step.call.fingerprint}`;
      const seen = sinceLastChange.has(key);
      // At its result too, because another agent's call may fall between a change's start and its end.
      if (wentAhead(step) && mayChange(step)) sinceLastChange.clear();
      if (seen || event.kind === 'call') sinceLastChange.add(key);
      if (event.kind !== 'call' || !seen || event.outcome === 'approved' || waits(step)) return undefined;
      return 'repeats an earlier call exactly, with nothing changed in between';
    };
  },
};
