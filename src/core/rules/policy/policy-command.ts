import { allowsCommand, deniesCommand } from '../../match/commands.js';
import { denial, isRestricted, omission } from '../../match/lists.js';
import { runtimeSet } from '../../match/runtime.js';
import { fitsWildcard } from '../../match/wildcard.js';
import type { CommandPattern } from '../../model/restrictions.js';
import { defineRule } from '../rule.js';

const MAX_SHOWN = 160;

export const policyCommand = defineRule({
  id: 'policy-command',
  detector: 'policy',
  severity: 'high',
  verdict: 'deny',
  summary: "Enforces the policy's command patterns, at any depth.",
  instead: 'Use a command that the policy allows, or ask the user to run this one.',
  on: ['run', 'unknown'],
  check(effect, { policy: { commands }, facts }) {
    if (!isRestricted(commands)) return undefined;
    if (effect.kind === 'unknown') {
      const unsure = omission(commands, () => undefined);
      return (
        unsure && {
          verdict: unsure.verdict,
          evidence: `${effect.what}, and so cannot be checked against the policy's allowed commands`,
        }
      );
    }
    const mightAllow = (pattern: CommandPattern): boolean =>
      effect.unresolved === 'program' ||
      (effect.unresolved === 'args' && fitsWildcard(pattern.program, effect.program));
    const allows = (pattern: CommandPattern): boolean | undefined =>
      allowsCommand(pattern, effect, facts) || (mightAllow(pattern) ? undefined : false);
    const refusal =
      denial(commands, (pattern) => deniesCommand(pattern, effect, facts)) ??
      (runtimeSet(facts.home).commands.includes(effect.program) ? undefined : omission(commands, allows));
    const line = [effect.program, ...effect.args].join(' ').slice(0, MAX_SHOWN);
    return refusal && { verdict: refusal.verdict, evidence: `runs "${line}", ${refusal.why}` };
  },
});
