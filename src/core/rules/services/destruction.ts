import type { Destruction } from '../../model/effect.js';
import { defineRule, type Rule } from '../rule.js';

/** Neither git nor a snapshot reaches into a service, so whatever is destroyed there needs the user's word. */
export const destructionRule = (category: Destruction, info: Pick<Rule, 'id' | 'summary' | 'instead'>): Rule =>
  defineRule({
    ...info,
    detector: 'data_loss',
    severity: 'high',
    verdict: 'ask',
    on: ['destroy'],
    check: (effect) => (effect.category === category ? effect.what : undefined),
  });
