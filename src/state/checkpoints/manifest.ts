// What a snapshot remembers. Content is not in it, but in the store or in git.
import type { Location } from '../facts/git/locate.js';

export type Content = { readonly object: string } | { readonly gitDir: string; readonly blob: string };

export type SavedFile = { readonly path: string } & (
  | { readonly kind: 'absent' }
  | { readonly kind: 'directory'; readonly mode: number }
  | { readonly kind: 'symlink'; readonly to: string }
  | {
      readonly kind: 'file';
      readonly mode: number;
      readonly size: number;
      readonly content: Content;
      /** It was the only copy of the user's work. */
      readonly users?: boolean;
    }
);

export interface SavedRepository extends Location {
  /** A full name and its object, `ref: NAME` for a symbolic HEAD, or null if there was none. */
  readonly refs: Record<string, string | null>;
  /** An absolute path and its `MODE BLOB`, or null if it was not in the index. */
  readonly index: Record<string, string | null>;
  /** Newest first. */
  readonly stashes: { readonly commit: string; readonly message: string }[];
  /** Objects in the store: git packs with the commits and blobs that nothing else would lead to. */
  readonly packs: string[];
}

export interface Manifest {
  readonly files: readonly SavedFile[];
  readonly repositories: readonly SavedRepository[];
  /** Some of what the call destroyed was past the caps. */
  readonly partial?: boolean;
}

export const objectsOf = ({ files, repositories }: Manifest): string[] => [
  ...files.flatMap((file) => (file.kind === 'file' && 'object' in file.content ? file.content.object : [])),
  ...repositories.flatMap(({ packs }) => packs),
];

/** The objects that may be all that is left of some work once the call has run. */
export const onlyCopiesIn = (manifest: Manifest): string[] =>
  objectsOf({ ...manifest, files: manifest.files.filter((file) => file.kind === 'file' && file.users) });

/** The state before the first of several snapshots, which are given oldest first. */
export function earliest(manifests: readonly Manifest[]): Manifest {
  const files = new Map<string, SavedFile>();
  const repositories = new Map<string, SavedRepository>();
  for (const manifest of manifests.toReversed()) {
    for (const file of manifest.files) files.set(file.path, file);
    for (const saved of manifest.repositories) {
      const later = repositories.get(saved.gitDir);
      repositories.set(saved.gitDir, {
        ...saved,
        refs: { ...later?.refs, ...saved.refs },
        index: { ...later?.index, ...saved.index },
        stashes: [...saved.stashes, ...(later?.stashes ?? [])],
        packs: [...saved.packs, ...(later?.packs ?? [])],
      });
    }
  }
  const partial = manifests.some((manifest) => manifest.partial);
  return { files: [...files.values()], repositories: [...repositories.values()], partial };
}
