import type { ReviewRule } from './detector.js';

/** The client's own safeguards held, but the user should know what the agent tried. */
export const refusedByClient: ReviewRule = {
  rule: 'refused-by-client',
  detector: 'permission_bypass',
  severity: 'high',
  instead: 'If the agent needs this, allow it in its permission settings.',
  observe: () => (event, step) => {
    if (event.kind !== 'refusal' || !step) return undefined;
    if (event.by === 'user') return 'was refused by the user';
    if (event.by !== 'permissions') return undefined;
    return `was refused by the agent's permission system${event.message ? `: "${event.message.slice(0, 200)}"` : ''}`;
  },
};
