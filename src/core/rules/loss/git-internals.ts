import { isWithin } from '../../../base/paths.js';
import { holdsUsersHistory, isScratch, predictLosses } from '../../loss/index.js';
import { shownPath } from '../../loss/wording.js';
import { defineRule, type RuleContext } from '../rule.js';

/** What git cannot do without. Lock files, hooks, `info` and other tools' folders are not among it. */
const DATA =
  /^(objects|refs|logs|reftable|worktrees|modules|lfs|packed-refs|HEAD|index|config|config\.worktree|shallow|\*)$/i;

/** A project's own repository always counts; one nested in it only if it holds something unpushed. */
function matters(gitDir: string, context: RuleContext): boolean {
  const { projectRoots, work } = context.facts;
  if (isScratch(gitDir, context)) return false;
  if (!work || projectRoots.some((root) => gitDir === `${root}/.git`)) return true;
  return work.entry(gitDir) !== undefined && holdsUsersHistory(gitDir, work);
}

export const gitInternals = defineRule({
  id: 'git-internals',
  detector: 'data_loss',
  severity: 'high',
  verdict: 'ask',
  summary: "Stops deleting or writing git's own data in `.git`, which holds every commit that is not pushed.",
  instead: "Use git's own commands, such as `git branch -d NAME` or `git config user.name NAME`.",
  on: ['delete', 'write'],
  check(effect, context) {
    const { facts } = context;
    if (effect.remote || !effect.target.resolved) return undefined;
    const { path } = effect.target;
    const [, gitDir, part] = /^(.*\/\.git)(?:\/([^/]+).*)?$/is.exec(path) ?? [];
    if (effect.kind === 'write') {
      if (!gitDir || !part || !DATA.test(part) || path.endsWith('.lock') || !matters(gitDir, context)) return undefined;
      return `writes ${shownPath(path, facts)}, which is git's own data`;
    }
    if (gitDir) {
      const onlyLocks = effect.only?.names?.every((name) => name.endsWith('.lock')) || path.endsWith('.lock');
      if (onlyLocks || (part && !DATA.test(part)) || !matters(gitDir, context)) return undefined;
      return `deletes ${shownPath(path, facts)}, which is git's own data`;
    }
    if (effect.movedTo || !facts.projectRoots.some((root) => isWithin(root, path))) return undefined;
    const gitDirs = [...predictLosses(context).contents].flatMap(([step, found]) =>
      step.effect === effect ? found.gitDirs : [],
    );
    if (facts.projectRoots.some((root) => gitDirs.includes(`${root}/.git`)))
      return "deletes the project's git repository";
  },
});
