import type { Rule } from '../rule.js';

const lists = (patterns: readonly string[], tool: string): boolean =>
  patterns.some((pattern) => (pattern.endsWith('*') ? tool.startsWith(pattern.slice(0, -1)) : tool === pattern));

/** The agent usually rejects such a call itself; this holds where it does not. */
export const toolNotAllowed: Rule = {
  id: 'tool-not-allowed',
  detector: 'tool_not_allowed',
  severity: 'high',
  verdict: 'deny',
  summary: "Keeps a subagent to the tools in its definition's `tools:` list, and off those in `disallowedTools`.",
  instead: 'Use the tools you were given, or report back that the task needs this one.',
  matches({ call: { tool, toolLimits } }) {
    if (!toolLimits) return [];
    const { agentType, allowed, disallowed = [] } = toolLimits;
    if (lists(disallowed, tool)) return [`uses ${tool}, which the subagent ${agentType} has in disallowedTools`];
    return !allowed || lists(allowed, tool)
      ? []
      : [`uses ${tool}, which is not among the tools of the subagent ${agentType}`];
  },
};
