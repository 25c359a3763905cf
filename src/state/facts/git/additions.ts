// The text that a commit or a push would add.
import { join } from 'node:path';
import { GitError, unlessGitFails } from '../../../base/errors.js';
import { type GitPlace, gitText } from '../../../base/git.js';
import type { Addition, Repository } from '../../../core/model/work.js';
import { unquoted } from './quoting.js';

const MAX_COMMITS = 2000;
const PATCH = '-p -U0 -D --no-prefix --no-renames --no-ext-diff --no-textconv --ignore-submodules'.split(' ');
/** The message is indented, so that none of its lines can pass for a heading. */
const HEADING = '--format=commit %H%n%w(0,1,1)%B';

function additionsIn(patch: string, root: string): Addition[] {
  let commit: string | undefined;
  return patch.split(/\n(?=diff --git |diff --cc |commit [\da-f]{40})/).flatMap((part): Addition[] => {
    const heading = part.slice(0, `${part}\n`.indexOf('\n'));
    if (heading.startsWith('commit ')) {
      commit = heading.slice('commit '.length);
      return [{ commit, text: part.slice(heading.length) }];
    }
    // Git could leave deleted files out, but then also the commits that add nothing but a message.
    if (part.includes('\ndeleted file mode ')) return [];
    if (heading.startsWith('diff --cc ')) return [{ commit, ...addedByMerge(part, heading, root) }];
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

/** A merge's hunks have a column for each parent. Its own lines are those that no parent has. */
function addedByMerge(part: string, heading: string, root: string): Addition {
  const path = join(root, unquoted(heading.slice('diff --cc '.length)));
  const hunks = /\n@(@{2,}) /.exec(part);
  if (!hunks) return { path, text: part.includes('\nBinary files ') ? undefined : '' };
  const marks = '+'.repeat(hunks[1]?.length ?? 2);
  const lines = part.slice(hunks.index).split('\n');
  return { path, text: lines.flatMap((line) => (line.startsWith(marks) ? line.slice(marks.length) : [])).join('\n') };
}

export function additionsAt(
  place: GitPlace & { readonly root: string },
): Pick<Repository, 'staged' | 'unstaged' | 'unpushed' | 'tagMessages' | 'holdsText'> {
  const additions = (...args: string[]): Addition[] => additionsIn(gitText(place, args), place.root);
  return {
    staged: () => additions('diff', '--cached', ...PATCH),
    unstaged: (paths) => additions('diff-files', ...PATCH, '--', ...paths),
    unpushed(revisions) {
      const log = [
        'log',
        '--root',
        '--cc',
        `--max-count=${MAX_COMMITS + 1}`,
        '--ignore-missing',
        '--no-notes',
        HEADING,
      ];
      const tips = revisions.filter((revision) => /^([^-]|--(branches|tags)$)/.test(revision));
      const found = additions(...log, ...PATCH, ...tips, '--not', '--remotes', '--');
      if (new Set(found.map(({ commit }) => commit)).size > MAX_COMMITS)
        throw new GitError(`no remote has these commits, and there are more than ${MAX_COMMITS}`);
      return found;
    },
    tagMessages(names) {
      const patterns = names?.map((name) => `refs/tags/${name.replace(/^(refs\/)?tags\//, '')}`) ?? ['refs/tags'];
      const format = '--format=%(objecttype)%00%(refname:strip=2)%00%(if)%(tag)%(then)%(contents)%(end)%00';
      const text = patterns.length > 0 ? gitText(place, ['for-each-ref', format, ...patterns]) : '';
      return [...text.matchAll(/^tag\0([^\0]*)\0([^\0]*)\0/gm)].map(([, tag, message]) => ({ tag, text: message }));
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
