// Reads a content back, from the store or from whichever of git's folders has it.
import { existsSync, readFileSync } from 'node:fs';
import { unlessGitFails } from '../../base/errors.js';
import { gitBytes } from '../../base/git.js';
import { MB } from '../../base/units.js';
import { barePlaceOf, lines, objectIds } from './git-state.js';
import { type Mirror, mirrorFolder } from './mirror.js';
import { knownRepositories } from './repositories.js';
import type { Change, Step } from './steps.js';
import type { Store } from './store.js';
import { type FileVersion, fileOf, idOfBytes, isUnread, RAW } from './version.js';

/** Git is asked for this much at a time. */
const BATCH_BYTES = 32 * MB;

export class ContentReader {
  /** For each content that git has: where, in the order in which they will likely be read. */
  private readonly inGit = new Map<string, { readonly gitDir: string; readonly size: number }>();
  private batch = new Map<string, Buffer>();

  /** It can read the contents that the changes name, and `others`. */
  constructor(
    private readonly store: Store,
    { steps, changes }: { readonly steps: readonly Step[]; readonly changes: readonly Change[] },
    others: readonly (string | null)[] = [],
  ) {
    const texts = [
      ...changes.flatMap(({ kind, before, after }) => (kind === 'file' ? [before, after] : [])),
      ...others,
    ];
    const isGits = ({ content }: FileVersion): boolean =>
      !isUnread(content) && !content.startsWith(RAW) && !store.contents.has(content);
    const wanted = new Map(
      texts
        .flatMap((text) => fileOf(text) ?? [])
        .filter(isGits)
        .map(({ content, size }) => [content, size]),
    );
    const gitDirs = new Set([
      ...store.db
        .all<Mirror>('SELECT * FROM mirrors ORDER BY synced DESC')
        .map((mirror) => mirrorFolder(store, mirror)),
      ...knownRepositories(store).map(({ commonDir }) => commonDir),
      ...steps.flatMap(({ details }) => details.gitDirs ?? []),
    ]);
    for (const gitDir of [...gitDirs].filter(existsSync)) {
      for (const id of unlessGitFails([], () => objectIds(barePlaceOf(gitDir, store), [...wanted.keys()]))) {
        if (id === undefined) continue;
        this.inGit.set(id, { gitDir, size: wanted.get(id) ?? 0 });
        wanted.delete(id);
      }
    }
  }

  has({ content, size }: FileVersion): boolean {
    return size === 0 || this.inGit.has(content) || this.store.contents.has(content);
  }

  /** The store's own file, if the content is large enough to have one. */
  fileOf({ content }: FileVersion): string | undefined {
    const path = this.store.contents.pathOf(content);
    return existsSync(path) ? path : undefined;
  }

  /** Undefined if it is gone or damaged. */
  read(version: FileVersion): Buffer | undefined {
    const { content, size } = version;
    if (size === 0) return Buffer.alloc(0);
    const file = this.fileOf(version);
    const bytes = file ? readFileSync(file) : (this.store.contents.inline(content) ?? this.fromGit(content));
    return bytes && idOfBytes(bytes, content) === content ? bytes : undefined;
  }

  private fromGit(content: string): Buffer | undefined {
    const gitDir = this.inGit.get(content)?.gitDir;
    if (gitDir === undefined || this.batch.has(content)) return this.batch.get(content);
    const ids: string[] = [];
    let bytes = 0;
    for (const [id, place] of this.inGit) {
      if (bytes > BATCH_BYTES) break;
      if (place.gitDir !== gitDir || (ids.length === 0 && id !== content)) continue;
      ids.push(id);
      bytes += place.size;
    }
    const output = unlessGitFails(undefined, () =>
      gitBytes(barePlaceOf(gitDir, this.store), ['cat-file', '--batch'], { input: lines(ids) }),
    );
    this.batch = blobsIn(output ?? Buffer.alloc(0));
    return this.batch.get(content);
  }
}

function blobsIn(output: Buffer): Map<string, Buffer> {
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
