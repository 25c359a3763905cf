// What every door does with a call: decide, and ask the plugins.

import type { Call } from '../../core/model/call.js';
import type { Decision } from '../../core/model/decision.js';
import { type DecideOptions, decide } from '../../core/rules/decide.js';
import { withFindings } from '../../core/rules/raise.js';
import type { JudgeContext } from './context.js';
import { askPlugins } from './plugins.js';

export function judge(call: Call, { policy, facts }: JudgeContext, options?: DecideOptions): Decision {
  const decision = decide(call, facts, policy, options);
  if (policy.plugins.length === 0) return decision;
  const event = { ...call, effects: decision.effects, verdict: decision.verdict };
  return withFindings(decision, askPlugins(event, policy, facts.env));
}
