import type { Settings } from './compile/schema.js';

export type { Settings };

/** One value, or one item of a list, as it was written. */
export interface Written {
  /** Dotted: `filesystem.write.deny_paths`. */
  readonly key: string;
  /** Set for a list's items. */
  readonly index?: number;
  readonly text: string;
  readonly origin: string;
}

/** One source of policy, compiled to plain JSON. It does not depend on trust, the home folder or the project. */
export interface Layer {
  readonly settings: Settings;
  readonly written: readonly Written[];
}

export interface Source {
  /** A file's path, a URL or a variable's name. */
  readonly name: string;
  readonly kind: 'file' | 'remote' | 'variable';
  readonly bytes: Uint8Array;
}

/** A layer in its place among the others. */
export interface PlacedLayer extends Layer {
  readonly name: string;
  /** What plugins, sinks and other single paths are relative to. */
  readonly folder: string;
  /** An untrusted layer can only tighten. */
  readonly trusted: boolean;
  /** It was fetched and verified, so it can lock settings. */
  readonly isTeam?: boolean;
  /** Set for the part of a layer that is not trusted because these teams' policies lock it. */
  readonly lockedBy?: string;
  /** For a package's file: its folder within the project, where its relative paths start. */
  readonly within?: string;
}

export const MAX_POLICY_BYTES = 2 ** 20;
export const PROJECT_POLICY = '.curfew.yaml';
