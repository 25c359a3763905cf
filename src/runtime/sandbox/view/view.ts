// The file system as a confined program sees it. The mounts enforce it and the supervisor explains it.
import { dirname } from 'node:path';
import type { Objection } from '../observation.js';

export interface Place {
  readonly access: 'write' | 'read' | 'none';
  /** Why it gives no more than that. */
  readonly objection?: Objection;
  /** In the runtime set or granted, and so not held to the policy's lists. */
  readonly exempt?: boolean;
  /** Shown instead of the file's own content. */
  readonly text?: string;
  /** A folder in memory, whose changes end with the run. */
  readonly scratch?: boolean;
  /** Read-only, but the supervisor applies harmless changes. */
  readonly gitConfig?: boolean;
}

/** By path, with symlinks followed. The innermost place decides, and `/` is always there. Some do not exist yet. */
export type Places = ReadonlyMap<string, Place>;

export interface View {
  readonly places: Places;
  /** Symlinks on the way to a place, to be made again where they are hidden. */
  readonly links: ReadonlyMap<string, string>;
}

export function placeOf(places: Places, path: string): Place {
  for (let folder = path; ; folder = folder.slice(0, folder.lastIndexOf('/')) || '/') {
    const place = places.get(folder);
    if (place || folder === '/' || !folder.startsWith('/')) return place ?? { access: 'none' };
  }
}

/** The folders above a path, innermost first, without `/`. */
export function* ancestorsOf(path: string): Generator<string> {
  for (let folder = dirname(path); folder.length > 1; folder = dirname(folder)) yield folder;
}
