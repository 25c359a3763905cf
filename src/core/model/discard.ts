import type { Secret } from './secret.js';
import type { Target } from './target.js';

/** Pathspecs as git would get them, relative to the folder it runs in. None means the whole work tree. */
export type Pathspecs = readonly string[];

/** What a git command throws away. */
export type Discarded =
  | {
      /** Tracked files are set to their version in `source`, or in the index if there is none. */
      readonly what: 'changes';
      readonly paths: Pathspecs;
      readonly source?: string;
      /** The index is set too. */
      readonly index: boolean;
      /** `branch`: the current branch moves to `source`. `switch`: HEAD leaves it for `source`. */
      readonly moves?: 'branch' | 'switch';
      /** Files with changes that are not staged stay as they are. */
      readonly stagedOnly?: boolean;
      /** It backs out of a merge or picks a side, which is saved for undo but never asked about. */
      readonly routine?: boolean;
    }
  /** `git rm`. Without `force` it leaves changed files alone. */
  | { readonly what: 'tracked'; readonly paths: Pathspecs; readonly force: boolean }
  | ({ readonly what: 'untracked'; readonly paths: Pathspecs } & Cleaning)
  /** One entry, or without `entry` all of them. */
  | { readonly what: 'stash'; readonly entry?: number }
  /** Full names; `refs/heads/*` if they cannot be resolved. With `replacement` they are moved there. */
  | {
      readonly what: 'refs';
      readonly refs: readonly string[];
      readonly replacement?: string;
      /** The commits after this revision are carried over, as by a rebase. */
      readonly upTo?: string;
    }
  | { readonly what: 'remote-branches'; readonly remote: string; readonly branches: readonly string[] };

export interface Cleaning {
  readonly folders: boolean;
  readonly repositories: boolean;
  readonly ignored: 'no' | 'too' | 'only';
  readonly excludes: readonly string[];
}

/** Secrets that the call puts into a file, or without `path` into a commit's message. */
export interface WrittenSecrets {
  readonly path?: string;
  readonly secrets: readonly Secret[];
}

/** A git command that destroys nothing, but changes what a later step of the same call would lose. */
export type Kept =
  | {
      readonly what: 'stage';
      readonly paths: Pathspecs;
      readonly untracked: boolean;
      readonly ignored?: boolean;
      /** The root's `.gitignore`, if an earlier step of the call changes it. */
      readonly ignoreFile?: string;
    }
  /** `paths` are committed along with the index; absent for a plain `git commit`. */
  | { readonly what: 'commit'; readonly paths?: Pathspecs; readonly written?: readonly WrittenSecrets[] }
  | { readonly what: 'stash'; readonly paths: Pathspecs; readonly also: 'nothing' | 'untracked' | 'ignored' }
  | { readonly what: 'unstash'; readonly entry: number; readonly drops: boolean }
  /** The commits of `revision` get another home: a branch, a tag, a merge, a remote. */
  | { readonly what: 'commits'; readonly revision: string; readonly inMessage?: readonly Secret[] }
  | { readonly what: 'switch'; readonly branch: string }
  /** The target becomes a work tree of its own. */
  | { readonly what: 'repository' };

interface InRepository {
  /** The folder git runs in. */
  readonly target: Target;
  /** Set by `--git-dir` or `--work-tree`. */
  readonly layout?: Layout;
  /** git's subcommand. */
  readonly how: string;
}

export interface Layout {
  readonly gitDir?: string;
  readonly workTree?: string;
}

export type GitAct =
  | (InRepository & { readonly kind: 'discard'; readonly discarded: Discarded })
  | (InRepository & { readonly kind: 'keep'; readonly kept: Kept });
