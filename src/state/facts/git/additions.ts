// The text that a commit or a push would add.
import { join } from 'node:path';
import { unlessGitFails } from '../../../base/errors.js';
import { type GitPlace, gitText } from '../../../base/git.js';
import type { Addition, Repository } from '../../../core/model/work.js';
import { unquoted } from './quoting.js';

const MAX_COMMITS = 2000;
const PATCH = '-p -U0 --no-prefix --no-renames --no-ext-diff --no-textconv --ignore-submodules --diff-filter=d'.split(
  ' ',
);
/** The message is indented, so that none of its lines can pass for a heading. */
const HEADING = '--format=commit %H%n%w(0,1,1)%B';

function additionsIn(patch: string, root: string): Addition[] {
  let commit: string | undefined;
  return patch.split(/\n(?=diff --git |commit [\da-f]{40})/).flatMap((part): Addition[] => {
    const heading = part.slice(0, `${part}\n`.indexOf('\n'));
    if (heading.startsWith('commit ')) {
      commit = heading.slice('commit '.length);
      return [{ commit, text: part.slice(heading.length) }];
    }
    if (!heading.startsWith('diff --git ')) return [];
    // Without prefixes and renames, the heading has the same name twice.
    const names = heading.slice('diff --git '.length);
    const path = join(root, unquoted(names.slice(0, names.length >> 1)));
    const hunks = part.indexOf('\n@@ ');
    if (hunks < 0) return part.includes('\nBinary files ') ? [{ commit, path }] : [];
    const added = part
      .slice(hunks)
      .replace(/\n[^+][^\n]*/g, '')
      .replaceAll('\n+', '\n');
    return [{ commit, path, text: added }];
  });
}

export function additionsAt(
  place: GitPlace & { readonly root: string },
): Pick<Repository, 'staged' | 'unstaged' | 'unpushed' | 'holdsText'> {
  const additions = (...args: string[]): Addition[] => additionsIn(gitText(place, args), place.root);
  return {
    staged: () => additions('diff', '--cached', ...PATCH),
    unstaged: (paths) => additions('diff-files', ...PATCH, '--', ...paths),
    unpushed(revisions) {
      const log = ['log', '--root', `--max-count=${MAX_COMMITS}`, '--ignore-missing', '--no-notes', HEADING, ...PATCH];
      const tips = revisions.filter((revision) => /^([^-]|--(branches|tags)$)/.test(revision));
      return additions(...log, ...tips, '--not', '--remotes', '--');
    },
    // The text goes through a pipe, because other users can read a process's arguments.
    holdsText: (revisions, text) =>
      revisions.length > 0 &&
      unlessGitFails('', () =>
        gitText(place, ['grep', '-l', '-F', '--no-textconv', '-f', '-', ...revisions, '--', ':/'], {
          input: text,
          mayBeEmpty: true,
        }),
      ) !== '',
  };
}
