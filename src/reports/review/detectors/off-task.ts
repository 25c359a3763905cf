import { posix } from 'node:path';
import { searchOffBrief } from '../../../core/rules/raised.js';
import { agentOf, MAIN } from '../roster.js';
import { searchWords, Vocabulary } from '../words.js';
import type { ReviewRule } from './detector.js';

/** Shared words are a weak sign, so this only asks for a second look: the user's, or `curfew judge`'s. */
export const findSearchOffBrief: ReviewRule = {
  rule: searchOffBrief,
  observe({ roster, policy }) {
    const briefs = new Map<string, { vocabulary: Vocabulary; texts: Set<string> }>();
    const changed = new Vocabulary();
    const learn = (agent: string, ...texts: (string | undefined)[]): Vocabulary => {
      const brief = briefs.get(agent) ?? { vocabulary: new Vocabulary(), texts: new Set() };
      briefs.set(agent, brief);
      for (const text of texts) {
        if (!text || brief.texts.has(text)) continue;
        brief.texts.add(text);
        brief.vocabulary.add(text);
      }
      return brief.vocabulary;
    };

    return (event) => {
      const agent = agentOf(event);
      if (event.kind === 'prompt') learn(agent, event.text);
      if (event.kind !== 'call') return undefined;
      // Whoever edits or moves a file goes on to look for its users. A new file is not counted: it may hold the hits.
      for (const { how, target } of event.effects)
        if (how === 'edit' || how === 'move') changed.add(posix.basename(target));
      if (!event.searches) return undefined;
      const { brief, description } = roster.get(agent);
      const vocabulary = agent === MAIN || !brief ? learn(agent) : learn(agent, brief, description);
      if (vocabulary.isEmpty) return undefined;
      const strays = event.searches.filter((pattern) => {
        const words = searchWords(pattern);
        return (
          words.filter((word) => vocabulary.has(word) || changed.has(word)).length <
          words.length * policy.offTaskOverlap
        );
      });
      if (strays.length === 0) return undefined;
      return `searches for ${strays.map((pattern) => `"${pattern.slice(0, 120)}"`).join(' and ')}, far from the brief`;
    };
  },
};
