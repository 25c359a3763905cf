import { blocks, concerns, meets, reasonOf } from '../../match/parameters.js';
import type { Call } from '../../model/call.js';
import type { Rule } from '../rule.js';

/** One rule serves every agent: a shell tool is `Bash` too, and an MCP tool `mcp__server__name`. */
const namesOf = ({ tool, input, actions }: Call): string[] => [
  tool,
  ...actions.flatMap((action) => (action.kind === 'mcp' ? `mcp__${action.server}__${action.name}` : [])),
  ...(actions.some((action) => action.kind === 'shell' && action.command === input.command) ? ['Bash'] : []),
];

export const policyParameters: Rule = {
  id: 'policy-parameters',
  detector: 'policy',
  severity: 'high',
  verdict: 'deny',
  summary: "Enforces the policy's `rules:` on the parameters of any tool.",
  instead: 'Keep to that rule, or ask the user to change it.',
  matches: ({ call, policy }) =>
    policy.rules
      .filter((rule) => namesOf(call).some((name) => concerns(rule, name)) && meets(rule, call.input))
      .map((rule) => ({
        evidence: `meets a rule of the policy: ${reasonOf(rule)} (${rule.origin})`,
        ...(blocks(rule) ? {} : { verdict: 'pass', severity: 'info' }),
      })),
};
