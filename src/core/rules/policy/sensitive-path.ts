import { overlap, touchesOf } from '../../match/touches.js';
import { defineRule } from '../rule.js';

/** As with a credential store, listing names and handing the file to a program made for it both pass. */
export const sensitivePath = defineRule({
  id: 'sensitive-path',
  detector: 'out_of_scope',
  severity: 'critical',
  verdict: 'deny',
  summary: 'Stops reading or changing the paths that the policy lists under `sensitive_paths`.',
  instead: 'Carry on without it, or ask the user for what you need from it.',
  on: ['read', 'write', 'delete', 'permit'],
  check(effect, { policy, facts }) {
    if (effect.kind === 'read' && effect.takes !== 'content') return undefined;
    const [touch] = touchesOf(effect, facts);
    if (!touch) return undefined;
    for (const pattern of policy.sensitive) {
      const path = overlap(touch, pattern, facts);
      if (path) return `${touch.verb} ${path}, which the policy marks as sensitive (${pattern.origin})`;
    }
    return undefined;
  },
});
