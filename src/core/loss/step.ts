import type { Effect } from '../model/effect.js';
import type { Repository, Stash, Version } from '../model/work.js';

/** What a call does to one path. A move is a copy and then a delete. */
export type Step = { readonly path: string; readonly effect: Effect } & (
  | {
      readonly kind: 'delete';
      readonly recursive: boolean;
      readonly named?: (name: string) => boolean;
      /** The content was copied just before. */
      readonly moved?: boolean;
      /** Saved for undo, but never asked about. */
      readonly routine?: boolean;
      /** The target is unresolved, and somewhere below the path. */
      readonly perhaps?: boolean;
    }
  | { readonly kind: 'copy'; readonly to: string; readonly replaces: boolean; readonly packed?: boolean }
  | { readonly kind: 'overwrite'; readonly perhaps?: boolean }
  /** Creates or appends. */
  | { readonly kind: 'add' }
);

export type StepOf<Kind extends Step['kind']> = Extract<Step, { kind: Kind }>;

/** Where a copy puts one of the paths that it takes. */
export const landing = (step: StepOf<'copy'>, path: string): string =>
  step.packed ? step.to : step.to + path.slice(step.path.length);

/** What a call takes out of git's own data. */
export interface GitLoss {
  readonly effect: Effect;
  readonly repository: Repository;
  /** For people: "stash@{0}", "2 commits on feature". */
  readonly label: string;
  /** The content that then has no other copy. */
  readonly versions: readonly Version[];
  /** The objects that lead to it, and the commits that stay. */
  readonly tips: readonly string[];
  readonly staying: readonly string[];
  readonly stash?: Stash;
}

/** The refs and index entries that a call changes. */
export interface GitChange {
  readonly repository: Repository;
  readonly refs?: readonly string[];
  readonly index?: readonly string[];
}

export interface Plan {
  /** In the order they happen. */
  readonly steps: Step[];
  readonly gitLosses: GitLoss[];
  readonly gitChanges: GitChange[];
  /** Discards that git could not be asked about, with the reason. */
  readonly unanswered: Map<Effect, string>;
}

/** Steps treat a stash or commit that the call itself makes as a folder, at a path that no file can have. */
export const virtualFolder = (name: string): string => `/\0${name}`;

export const isVirtual = (path: string): boolean => path.startsWith('/\0');
