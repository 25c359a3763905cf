import { isScratch, predictLosses } from '../../loss/index.js';
import { describeLosses, shownPath } from '../../loss/wording.js';
import type { Match, Rule } from '../rule.js';
import { isOutside } from './delete-outside.js';

/** Git can bring back anything it has stored; this rule is about the user's work that it has not. */
export const onlyCopy: Rule = {
  id: 'only-copy',
  detector: 'data_loss',
  severity: 'high',
  verdict: 'ask',
  summary:
    "Stops a delete or git discard that takes the only copy of the user's work: uncommitted, untracked, ignored but not regenerable, stashed or unpushed.",
  instead:
    'Leave that work in place and remove only what you made, or keep a copy first: `git stash push --include-untracked` for changes, `git branch backup` for commits.',
  matches(context) {
    const { losses, contents } = predictLosses(context);
    const asked = losses.filter(
      ({ author, routine, perhaps, effect }) =>
        author.by === 'user' && !routine && !perhaps && !isOutside(effect, context),
    );
    const matches: Match[] = [];
    if (asked[0]) matches.push({ evidence: describeLosses(asked, context.facts), effect: asked[0].effect });
    for (const [{ path, effect, moved, perhaps }, { complete }] of contents) {
      if (complete || moved || perhaps || isScratch(path, context) || isOutside(effect, context)) continue;
      const evidence = `deletes from ${shownPath(path, context.facts)}, whose files are too many, or too oddly named, to check for other copies`;
      matches.push({ evidence, effect });
    }
    return matches;
  },
};
