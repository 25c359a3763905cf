// What commits and stashes hold that the rest of a repository does not.
import { join, relative } from 'node:path';
import { type GitPlace, gitText } from '../../../base/git.js';
import type { Commits, Stash, Version } from '../../../core/model/work.js';

const MAX_COMMITS = 2000;
const RAW = ['--raw', '-z', '--no-abbrev', '--no-renames', '--no-ext-diff', '--no-textconv'];
const LOG = ['log', '--stdin', '--root', `--max-count=${MAX_COMMITS}`, ...RAW];
/** Regular files only: symlinks and submodules hold no work. */
const RAW_LINE = /:\d{6} (100\d{3}) [0-9a-f]+ ([0-9a-f]+) [A-Z]\d*\0([^\0]*)\0/g;

type Place = GitPlace & { readonly root: string };

const lines = (items: readonly string[]): string => items.map((item) => `${item}\n`).join('');
const negated = (commits: readonly string[]): string[] => commits.map((commit) => `^${commit}`);
const keyOf = ({ path, blob }: Version): string => blob + path;

const versionsIn = (raw: string, root: string): Version[] =>
  [...raw.matchAll(RAW_LINE)].map(([, mode = '', blob = '', path = '']) => ({ mode, blob, path: join(root, path) }));

/**
 * Leaves out each file whose last version, which comes first, also appears in the history of `staying` since it
 * parted from `tips`. That is how a squashed or rebased branch counts as merged.
 */
function notAlsoIn(place: Place, versions: Version[], staying: readonly string[], tips: readonly string[]): Version[] {
  if (versions.length === 0 || staying.length === 0) return versions;
  const last = new Map(versions.toReversed().map((version) => [version.path, keyOf(version)]));
  const paths = [...last.keys()].filter((path) => !path.includes('\n'));
  const specs = paths.map((path) => `:(top,literal)${relative(place.root, path)}`);
  const raw = gitText(place, [...LOG, '--format='], { input: lines([...staying, ...negated(tips), '--', ...specs]) });
  const elsewhere = new Set(versionsIn(raw, place.root).map(keyOf));
  return versions.filter(({ path }) => !elsewhere.has(last.get(path) ?? ''));
}

export function commitsOnlyIn(place: Place, tips: readonly string[], staying: readonly string[]): Commits {
  if (tips.length === 0) return { times: [], versions: [] };
  const raw = gitText(place, [...LOG, '--format=%x00@%ct%x00'], { input: lines([...tips, ...negated(staying)]) });
  return {
    times: [...raw.matchAll(/\0@(\d+)\0/g)].map(([, seconds]) => Number(seconds) * 1000),
    versions: notAlsoIn(place, versionsIn(raw, place.root), staying, tips),
  };
}

/** A stash's parents are the commit it was made on, the index, and perhaps the untracked files. */
export function stashedIn(place: Place, { commit, parents }: Stash, staying: readonly string[]): Version[] {
  const [base = '', ...parts] = parents;
  const input = lines([`${commit} ${base}`, ...parts]);
  const raw = gitText(place, ['diff-tree', '--stdin', '-r', '--root', ...RAW], { input });
  return notAlsoIn(place, versionsIn(raw, place.root), staying, [base]);
}
