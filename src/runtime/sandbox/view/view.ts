// The file system as a confined program sees it. The mounts enforce it and the supervisor explains it.

import { isAbsolute } from 'node:path';
import { SYSTEM_PATH } from '../../../base/system-program.js';
import { diskFiles } from '../../../state/facts/files.js';
import type { Objection } from '../observation.js';

export interface Place {
  readonly access: 'write' | 'read' | 'none';
  /** Why it gives no more than that. */
  readonly objection?: Objection;
  /** Why it cannot be written, if that is another reason. */
  readonly unwritable?: Objection;
  /** In the runtime set or granted, and so not held to the policy's lists. */
  readonly exempt?: boolean;
  /** Shown instead of the file's own content. */
  readonly text?: string;
  /** A folder in memory, whose changes end with the run. */
  readonly scratch?: boolean;
  /** Read-only, but the supervisor applies harmless changes. */
  readonly gitConfig?: boolean;
  /** Read-only, but the supervisor lets the agent save its preferences. */
  readonly preferences?: boolean;
  /** Git must be able to replace it, which a mount would prevent. The supervisor alone keeps others from it. */
  readonly tracked?: boolean;
  /** It belongs to a submodule or another worktree, and may be deleted with that. */
  readonly removable?: boolean;
  /** A temp folder, which also holds files that are not this run's. */
  readonly shared?: boolean;
  /** A hidden folder that is there even inside another: `listable` shows what is opened in it, `closed` nothing. */
  readonly mask?: 'listable' | 'closed';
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

export const writableIn = ({ places }: View): string[] =>
  [...places].filter(([, { access }]) => access === 'write').map(([path]) => path);

/** A PATH for Curfew's own helpers, with no folder on it that the confined program can write. */
export function pathBeyondReach(path: string, { places }: View): string {
  const files = diskFiles();
  const isFixed = (folder: string) => isAbsolute(folder) && placeOf(places, files.realPath(folder)).access === 'read';
  return [SYSTEM_PATH, ...path.split(':').filter(isFixed)].join(':');
}
