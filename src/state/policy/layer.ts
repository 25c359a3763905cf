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
}

export const MAX_POLICY_BYTES = 2 ** 20;
export const PROJECT_POLICY = '.curfew.yaml';
