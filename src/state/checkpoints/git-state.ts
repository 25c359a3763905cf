// Reads and writes the parts of a repository that a snapshot covers: refs, index entries, stashes and objects.
import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Environment } from '../../base/environment.js';
import { type GitPlace, gitBytes, gitText } from '../../base/git.js';
import type { Repository } from '../../core/model/work.js';
import type { Location } from '../facts/git/locate.js';
import type { SavedRepository } from './manifest.js';

/** More would overflow a command line, so the whole index is read instead. */
const MAX_PATHSPECS = 200;

export const gitPlace = ({ root, gitDir }: Location, env: Environment, timeoutMs: number): GitPlace => ({
  cwd: root,
  root,
  gitDir,
  env,
  timeoutMs,
});

const lines = (items: readonly string[], end = '\n'): string => items.map((item) => item + end).join('');

export function refsNow(repository: Repository, names: readonly string[]): SavedRepository['refs'] {
  const head = (): string => readFileSync(join(repository.gitDir, 'HEAD'), 'utf8').trim();
  return Object.fromEntries(
    names.map((name) => [name, name === 'HEAD' ? head() : (repository.refs().get(name) ?? null)]),
  );
}

export function indexNow(repository: Repository, paths: readonly string[]): SavedRepository['index'] {
  if (paths.length === 0) return {};
  const listed = repository.tracked(paths.length > MAX_PATHSPECS ? [] : paths.map((path) => `:(literal)${path}`));
  const entries = new Map(listed.map(({ path, mode, blob }) => [path, `${mode} ${blob}`]));
  return Object.fromEntries(paths.map((path) => [path, entries.get(path) ?? null]));
}

/** The objects that `tips` lead to and `staying` do not. */
export const packOf = (
  place: GitPlace,
  tips: readonly string[],
  staying: readonly string[],
  maxBytes: number,
): Buffer =>
  gitBytes(place, ['pack-objects', '--revs', '--stdout', '--quiet'], {
    input: lines([...tips, ...staying.map((id) => `^${id}`)]),
    maxBytes,
  });

export function unpack(place: GitPlace, pack: Buffer): void {
  gitBytes(place, ['unpack-objects', '-q'], { input: pack });
}

/** Blobs that git no longer has are left out. */
export function blobsIn(place: GitPlace, ids: readonly string[]): Map<string, Buffer> {
  const output = gitBytes(place, ['cat-file', '--batch'], { input: lines(ids) });
  const blobs = new Map<string, Buffer>();
  for (let at = 0; at < output.length; ) {
    const end = output.indexOf('\n', at);
    const [id = '', , size] = output.toString('latin1', at, end).split(' ');
    at = end + 1;
    if (size === undefined) continue;
    blobs.set(id, output.subarray(at, at + Number(size)));
    at += Number(size) + 1;
  }
  return blobs;
}

export function putBack(place: GitPlace, { root, refs, index, stashes }: SavedRepository): void {
  const wanted = Object.entries(index);
  if (wanted.length > 0) {
    const ids = wanted.flatMap(([, entry]) => entry?.split(' ')[1] ?? []);
    const checked = gitText(place, ['cat-file', '--batch-check'], { input: lines(ids) });
    const missing = new Set(checked.match(/^\w+(?= missing$)/gm));
    const none = `0 ${'0'.repeat(ids[0]?.length ?? 40)}`;
    const rows = wanted
      .filter(([, entry]) => !missing.has(entry?.split(' ')[1] ?? ''))
      .map(([path, entry]) => `${entry ?? none}\t${relative(root, path)}`);
    gitText(place, ['update-index', '-z', '--index-info'], { input: lines(rows, '\0') });
  }
  for (const [name, value] of Object.entries(refs)) {
    if (value?.startsWith('ref: ')) gitText(place, ['symbolic-ref', name, value.slice('ref: '.length)]);
    else gitText(place, ['update-ref', '--no-deref', '-m', 'curfew undo', ...(value ? [name, value] : ['-d', name])]);
  }
  for (const { commit, message } of stashes.toReversed())
    gitText(place, ['stash', 'store', `--message=${message}`, commit]);
}
