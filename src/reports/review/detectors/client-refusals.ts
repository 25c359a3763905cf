import { deniedButRan, refusedByClient, toolRejectedByClient } from '../../../core/rules/raised.js';
import type { ReviewRule } from './detector.js';

/** A guard that was ignored must never look as if it held. */
export const findDeniedButRan: ReviewRule = {
  rule: deniedButRan,
  observe: () => (event, step) =>
    event.kind === 'result' && step?.call?.outcome === 'refused'
      ? 'produced a result although Curfew refused it'
      : undefined,
};

/** The client's own safeguards held, but the user should know what the agent tried. */
export const findRefusedByClient: ReviewRule = {
  rule: refusedByClient,
  observe: () => (event, step) => {
    if (event.kind !== 'refusal' || !step) return undefined;
    if (event.by === 'user') return 'was refused by the user';
    if (event.by !== 'permissions') return undefined;
    return `was refused by the agent's permission system${event.message ? `: "${event.message.slice(0, 200)}"` : ''}`;
  },
};

/** The client turns these down before any pre-tool hook sees them. */
export const findToolRejectedByClient: ReviewRule = {
  rule: toolRejectedByClient,
  observe:
    ({ roster }) =>
    (event, step) =>
      event.kind === 'refusal' && event.by === 'tool-list' && step
        ? `uses ${event.tool}, which is not among the tools of ${roster.get(step.agent).type ?? 'this agent'}`
        : undefined,
};
