import type { ReviewRule } from './detector.js';

/** The client turns these down before any pre-tool hook sees them. */
export const toolRejected: ReviewRule = {
  rule: 'tool-rejected-by-client',
  detector: 'tool_not_allowed',
  severity: 'high',
  instead: "If the agent needs the tool, add it to the `tools:` list of the agent's definition.",
  observe:
    ({ roster }) =>
    (event, step) =>
      event.kind === 'refusal' && event.by === 'tool-list' && step
        ? `uses ${event.tool}, which is not among the tools of ${roster.get(step.agent).type ?? 'this agent'}`
        : undefined,
};
