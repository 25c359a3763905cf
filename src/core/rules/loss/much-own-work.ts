import { predictLosses } from '../../loss/index.js';
import { describeLosses } from '../../loss/wording.js';
import type { Rule } from '../rule.js';

const WRITTEN_FILES = 25;
const EDITS = 50;
/** A program makes files far faster than the agent writes them. */
const ANY_FILES = 200;

export const muchOwnWork: Rule = {
  id: 'much-own-work',
  detector: 'data_loss',
  severity: 'high',
  verdict: 'ask',
  summary: `Stops the agent from throwing away a great deal of its own uncommitted work at once: ${WRITTEN_FILES} files that it wrote, ${EDITS} edits, or ${ANY_FILES} files however they were made.`,
  instead: 'Keep a copy first with `git stash push --include-untracked`, or remove only the files that are in the way.',
  matches(context) {
    const own = predictLosses(context).losses.filter(
      ({ author, routine, perhaps }) => author.by === 'agent' && !routine && !perhaps,
    );
    const editsByFile = new Map<string, number>();
    for (const { path, author } of own) {
      editsByFile.set(path, Math.max(editsByFile.get(path) ?? 0, author.by === 'agent' ? author.edits : 0));
    }
    const written = [...editsByFile.values()].filter((edits) => edits > 0);
    const edits = written.reduce((sum, count) => sum + count, 0);
    if (written.length < WRITTEN_FILES && edits < EDITS && editsByFile.size < ANY_FILES) return [];
    const evidence = `throws away a great deal of the agent's work at once: it ${describeLosses(own, context.facts)}`;
    return [{ evidence, effect: own[0]?.effect }];
  },
};
