// Rules against destroying work that has no other copy.

import { dirname } from 'node:path';
import { unlessGitFails } from '../../../base/errors.js';
import { isWithin } from '../../../base/paths.js';
import { isScratch, type Loss, predictLosses } from '../../loss/index.js';
import { describeLosses, shownPath } from '../../loss/wording.js';
import type { Match, Rule, RuleContext } from '../rule.js';
import { isOutside } from './delete-outside.js';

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

const COPY_FIRST =
  'Leave that work in place and remove only what you made, or copy it to a folder that stays. A stash does not save these files.';

/** Whether git ignores any of the files, or has no repository there. */
function escapesStash(losses: readonly Loss[], { facts }: RuleContext): boolean {
  const paths = losses.flatMap(({ path, inGit }) => (inGit ? [] : path));
  if (paths[0] === undefined) return false;
  const repository = facts.work?.repository(dirname(paths[0]));
  if (!repository) return true;
  const ignored = unlessGitFails([], () => repository.changes([], 'ignored')).filter(
    ({ state }) => state === 'ignored',
  );
  return paths.some((path) => ignored.some((entry) => isWithin(path, entry.path)));
}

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
    if (asked[0]) {
      const instead = escapesStash(asked, context) ? COPY_FIRST : undefined;
      matches.push({ evidence: describeLosses(asked, context.facts), effect: asked[0].effect, instead });
    }
    for (const [{ path, effect, moved, perhaps }, { complete }] of contents) {
      if (complete || moved || perhaps || isScratch(path, context) || isOutside(effect, context)) continue;
      const evidence = `deletes from ${shownPath(path, context.facts)}, whose files are too many, or too oddly named, to check for other copies`;
      matches.push({ evidence, effect });
    }
    return matches;
  },
};
