// Asks git about one repository, with fixed commands that only read.

import { join, resolve } from 'node:path';
import { unlessGitFails } from '../../../base/errors.js';
import { type GitPlace, gitAnswer, gitFields, gitText } from '../../../base/git.js';
import { foldersAbove } from '../../../base/paths.js';
import { remembered } from '../../../base/remembered.js';
import type { Cleaning, Pathspecs } from '../../../core/model/discard.js';
import type { FileFacts } from '../../../core/model/files.js';
import type { Change, Repository, Stash, Staying, Version } from '../../../core/model/work.js';
import { blobOf, entryAt } from '../walk.js';
import { additionsAt } from './additions.js';
import { commitsOnlyIn, stashedIn } from './commits.js';
import { withoutCheckedOut } from './lfs.js';
import { indexEntries, type Listed, orAll, statusOf } from './listings.js';
import { commonDirOf, lfsObjectsOf } from './locate.js';
import { unquoted } from './quoting.js';

const MAX_CONFIG_BYTES = 2 ** 20;

export function repositoryAt(place: GitPlace & { readonly root: string }, files: FileFacts): Repository {
  const { root, gitDir } = place;
  const line = (...args: string[]): string | undefined => gitAnswer(place, args);
  const rows = (...args: string[]): string[][] =>
    line(...args)
      ?.split('\n')
      .map((row) => row.split('\0')) ?? [];

  const commitOf = remembered((revision: string) =>
    unlessGitFails(undefined, () =>
      line('rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`),
    ),
  );
  const refs = remembered(() => {
    const listed = rows('for-each-ref', '--format=%(refname)%00%(objectname)%00%(symref)');
    const plain = listed.filter(([name, , symbolic]) => !symbolic && name !== 'refs/stash');
    return new Map(plain.map(([name = '', id = '']) => [name, id]));
  });
  const stayingIds = ({ refs: which, without, also }: Staying): string[] => {
    const stays = (name: string): boolean =>
      !without.includes(name) && (which === 'all' || name.startsWith('refs/remotes/'));
    return [...new Set([...[...refs()].flatMap(([name, id]) => (stays(name) ? id : [])), ...also])];
  };

  const unclean = remembered(() => {
    const changed = statusOf(place, 'ignored').map(({ name }) => resolve(root, name));
    // Git does not look at a file that it was told to skip, nor here into a submodule.
    const unseen = indexEntries(place)
      .filter(({ code, mode }) => code !== 'H' || !mode.startsWith('100'))
      .map(({ name }) => join(root, name));
    const paths = new Set([...changed, ...unseen].map((path) => path.replace(/\/$/, '')));
    return { paths, holders: new Set([...paths].flatMap(foldersAbove)) };
  });

  const additions = additionsAt(place);
  /** The whole repository's status, once some question has needed it. It can spare git another start. */
  let everyChange: readonly Change[] | undefined;
  const isKnownToLack = (side: 'staged' | 'unstaged'): boolean =>
    everyChange?.every((change) => !change[side] || change.state === 'untracked' || change.state === 'ignored') ??
    false;
  const namesAll = (paths: Pathspecs): boolean =>
    paths.every((path) => path === ':/' || (path === '.' && place.cwd === root));

  return {
    root,
    gitDir,
    commitOf,
    refs,
    stayingIds,
    ...additions,
    staged: () => (isKnownToLack('staged') ? [] : additions.staged()),
    unstaged: (paths) => (isKnownToLack('unstaged') ? [] : additions.unstaged(paths)),
    ignores: (path) =>
      gitText(place, ['check-ignore', '--stdin', '-z'], { input: `${path}\0`, mayBeEmpty: true }) !== '',
    changes: remembered((paths, also) => {
      const changes = statusOf(place, also, paths).map((listed) => changeOf(listed, root));
      if (namesAll(paths)) everyChange = changes;
      const objects = lfsObjectsOf(gitDir, files);
      return objects ? withoutCheckedOut(changes, place, objects) : changes;
    }),
    isClean(folder) {
      const { paths, holders } = unclean();
      return !holders.has(folder) && ![folder, ...foldersAbove(folder)].some((one) => paths.has(one));
    },
    overlooked: (paths) =>
      indexEntries(place, paths).flatMap(({ code, blob, name }) => {
        const entry = code === 'h' && entryAt(join(root, name));
        return entry && entry.kind === 'file' && blobOf(entry, blob) !== blob ? entry.path : [];
      }),
    tracked: (paths) =>
      indexEntries(place, paths).map(({ mode, blob, name }): Version => ({ mode, blob, path: join(root, name) })),
    cleanable: (paths, cleaning) =>
      [...gitText(place, ['clean', '-n', ...flagsOf(cleaning), '--', ...paths]).matchAll(/^Would remove (.+)$/gm)].map(
        ([, name = '']) => resolve(place.cwd, unquoted(name)),
      ),
    differing(commit, paths) {
      const head = commitOf('HEAD');
      if (head === commit) return [];
      const args = ['diff-tree', '-r', '-z', '--name-only', '--no-renames', '--ignore-submodules'];
      return gitFields(place, [
        ...args,
        head ?? line('hash-object', '-t', 'tree', '--stdin') ?? '',
        commit,
        ...orAll(paths),
      ]).map((path) => join(root, path));
    },
    branch: remembered(() => {
      // Reading the file saves a process. Where refs are kept in another format, it names a branch that cannot exist.
      const named = /^ref: (\S+)/.exec(files.text(join(gitDir, 'HEAD'), MAX_CONFIG_BYTES) ?? '')?.[1];
      if (named !== 'refs/heads/.invalid') return named;
      return unlessGitFails(undefined, () => line('symbolic-ref', '--quiet', 'HEAD'));
    }),
    stashes: remembered(() =>
      rows('stash', 'list', '--format=%H%x00%P%x00%gs').map(
        ([commit = '', parents = '', message = '']): Stash => ({ commit, parents: parents.split(' '), message }),
      ),
    ),
    stashed: (stash) => stashedIn(place, stash, stayingIds({ refs: 'all', without: [], also: [] })),
    commitsOnlyIn: (tips, staying) => commitsOnlyIn(place, tips, staying),
    setting: (key) => (/^\w[^\s\0]*$/.test(key) ? line('config', '--get', key) : undefined),
    remoteUrl(name) {
      const config = files.text(join(commonDirOf(gitDir, files), 'config'), MAX_CONFIG_BYTES);
      const section = config?.split(`[remote "${name}"]`)[1]?.split(/^\s*\[/m)[0];
      return /^\s*url\s*=\s*"?([^"\s]+)/m.exec(section ?? '')?.[1];
    },
  };
}

function changeOf({ code, name }: Listed, root: string): Change {
  const path = resolve(root, name);
  if (code === '??' || code === '!!') {
    return { path, state: code === '??' ? 'untracked' : 'ignored', staged: false, unstaged: true };
  }
  const state = /U|AA|DD/.test(code) ? 'unmerged' : 'tracked';
  return { path, state, staged: code[0] !== ' ', unstaged: code[1] !== ' ' };
}

const flagsOf = ({ folders, repositories, ignored, excludes }: Cleaning): string[] => [
  ...(folders ? ['-d'] : []),
  ...(repositories ? ['-ff'] : []),
  ...{ no: [], too: ['-x'], only: ['-X'] }[ignored],
  ...excludes.map((pattern) => `--exclude=${pattern}`),
];
