import type { Cleaning, Layout, Pathspecs } from './discard.js';

/** A file, symlink or folder as it is on disk. Times are in milliseconds; `born` is 0 where it is not kept. */
export interface DiskEntry {
  readonly path: string;
  readonly kind: 'file' | 'symlink' | 'directory';
  readonly size: number;
  readonly mode: number;
  readonly modified: number;
  readonly born: number;
}

export interface Contents {
  /** Folders come before what they hold. What a build regenerates is left out, and so is the inside of `.git`. */
  readonly entries: readonly DiskEntry[];
  /** The `.git` folders among them. */
  readonly gitDirs: readonly string[];
  /** False if there was too much to look through. */
  readonly complete: boolean;
}

export interface Search {
  /** Only entries whose name it accepts count, and what is inside them. */
  readonly named?: (name: string) => boolean;
  readonly maxEntries?: number;
}

/** Whose work a file's content is. */
export type Author =
  /** `moved`: the agent put it here from somewhere else. `copyOf`: the agent copied it from there. */
  | { readonly by: 'user'; readonly moved?: boolean; readonly copyOf?: string }
  /** `edits` counts the calls that wrote it by name; a program's output has none. */
  | { readonly by: 'agent'; readonly edits: number };

/** A file's content inside git. `path` is absolute. */
export interface Version {
  readonly path: string;
  readonly blob: string;
  /** As git spells it: `100644`. */
  readonly mode: string;
}

export interface Change {
  readonly path: string;
  readonly state: 'tracked' | 'unmerged' | 'untracked' | 'ignored';
  /** The index differs from HEAD. */
  readonly staged: boolean;
  /** The work tree differs from the index. */
  readonly unstaged: boolean;
}

export interface Stash {
  readonly commit: string;
  readonly parents: readonly string[];
  readonly message: string;
}

export interface Commits {
  /** When each was made. */
  readonly times: readonly number[];
  /** What they change, without the files whose last version is also in the commits that stay. */
  readonly versions: readonly Version[];
}

/** The lines that a change adds to a file, or without `path` the message of a commit or a tag. */
export interface Addition {
  readonly path?: string;
  /** Absent if git takes the file for binary. */
  readonly text?: string;
  readonly commit?: string;
  readonly tag?: string;
}

/** Which commits stay: those of every ref but `without`, or only of remote branches, and the commits in `also`. */
export interface Staying {
  readonly refs: 'all' | 'remote';
  readonly without: readonly string[];
  readonly also: readonly string[];
}

/** Questions for git, asked from one folder. Any of them may throw `GitError`. */
export interface Repository {
  readonly root: string;
  readonly gitDir: string;
  changes(paths: Pathspecs, also: 'nothing' | 'untracked' | 'ignored'): readonly Change[];
  /** Files that differ from the index, but that git was told to assume unchanged: it hides them, and overwrites them. */
  overlooked(paths: Pathspecs): readonly string[];
  /** Whether everything in a folder is a plain file, as the last commit has it. It looks at the whole work tree once. */
  isClean(folder: string): boolean;
  /** The index's entries. */
  tracked(paths: Pathspecs): readonly Version[];
  /** The files and folders that `git clean` would remove. */
  cleanable(paths: Pathspecs, cleaning: Cleaning): readonly string[];
  /** The files that differ between HEAD and a commit. */
  differing(commit: string, paths: Pathspecs): readonly string[];
  commitOf(revision: string): string | undefined;
  /** The full name of the branch that is checked out. */
  branch(): string | undefined;
  /** Full names and their commits, without symbolic refs and the stash. */
  refs(): ReadonlyMap<string, string>;
  /** Newest first. */
  stashes(): readonly Stash[];
  stashed(stash: Stash): readonly Version[];
  stayingIds(staying: Staying): readonly string[];
  commitsOnlyIn(tips: readonly string[], staying: readonly string[]): Commits;
  /** What the index adds to HEAD, and the work tree to the index. */
  staged(): readonly Addition[];
  unstaged(paths: Pathspecs): readonly Addition[];
  /** What the commits that no remote has add, newest first. A revision may also be `--branches` or `--tags`. */
  unpushed(revisions: readonly string[]): readonly Addition[];
  /** Of the annotated tags with these names, or of all. */
  tagMessages(names?: readonly string[]): readonly Addition[];
  /** Whether a file in one of the revisions has this text in a line. */
  holdsText(revisions: readonly string[], text: string): boolean;
  ignores(path: string): boolean;
  setting(key: string): string | undefined;
  remoteUrl(name: string): string | undefined;
}

/** Questions about the work on disk: what is there, what has another copy, and who made it. */
export interface WorkFacts {
  entry(path: string): DiskEntry | undefined;
  contents(path: string, search?: Search): Contents;
  /** The first kilobyte of a file of any size. Undefined if it cannot be read. */
  opening(path: string): string | undefined;
  /** A file's text, with gzip and zip archives opened. Undefined if it cannot be read, or is very large. */
  unpacked(path: string): string | undefined;
  /** Whether it is, or lies inside, something that a build or an install makes again. */
  regenerable(path: string): boolean;
  /** The id that git would give these very bytes, or for a huge or unreadable file one made from its size and time. */
  blobOf(entry: DiskEntry, like?: string): string;
  /** Set if the file is unchanged since the last commit. `blob` is set if that holds it byte for byte. */
  committed(entry: DiskEntry): { readonly gitDir: string; readonly blob?: string } | undefined;
  authorOf(content: DiskEntry | Version): Author;
  repository(folder: string, layout?: Layout): Repository | undefined;
}
