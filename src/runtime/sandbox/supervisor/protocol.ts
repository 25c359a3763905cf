// What the main thread and the supervisor's thread tell each other.
import type { Stats } from 'node:fs';
import type { Environment } from '../../../base/environment.js';
import type { Policy } from '../../../core/model/policy.js';
import type { Written } from '../../limits/disk.js';
import type { Redirect } from '../network/redirect.js';
import type { Observation } from '../observation.js';
import type { Layout } from '../view/layout.js';

export interface Assignment {
  /** The launcher's descriptors arrive here. */
  readonly channel: number;
  /** Shared. Its one number is 0 until the project has its checkpoint. */
  readonly checkpointed: Int32Array;
  readonly policy: Policy;
  readonly layout: Layout;
  readonly cwd: string;
  readonly env: Environment;
  readonly stateDir: string;
  readonly ownPaths: readonly string[];
  readonly ownNetwork: boolean;
  readonly agent?: string;
  readonly withheldVariables: readonly string[];
  /** Of Curfew's proxy, where that listens outside. */
  readonly proxyPort?: number;
  readonly hooks?: { readonly shim: string; readonly port: number; readonly commandLines: readonly string[] };
}

export type Message =
  | {
      readonly kind: 'started';
      /** The command's, as numbered outside. */
      readonly pid: number;
      readonly calls: number;
      readonly proxy?: number;
      readonly redirects?: number;
    }
  /** A call that could change a file waits for the checkpoint. */
  | { readonly kind: 'checkpoint' }
  | {
      readonly kind: 'seen';
      readonly observations: readonly Timed[];
      readonly written: readonly Written[];
      readonly changed: readonly Changed[];
    }
  | { readonly kind: 'hook' }
  /** The last confined process has gone. */
  | { readonly kind: 'ended' }
  /** A refused read that is a finding only if the run fails. */
  | { readonly kind: 'missed'; readonly observation: Observation }
  /** A change to something that may later run outside. */
  | { readonly kind: 'touched'; readonly path: string; readonly by: Changer }
  /** The commits that the repository's refs named before the run first wrote to it. */
  | { readonly kind: 'history'; readonly tips: readonly string[] }
  | { readonly kind: 'fault'; readonly message: string }
  | { readonly kind: 'mention'; readonly text: string; readonly level: 'info' | 'warn' }
  // The main thread answers these calls.
  | ({ readonly kind: 'redirect' } & Redirect)
  | { readonly kind: 'crowded'; readonly id: bigint; readonly pid: number }
  | { readonly kind: 'allocate'; readonly id: bigint; readonly pid: number; readonly bytes: number };

/** What may differ from the checkpoint. */
export type Changed =
  /** A path, with all that is below it. If it `isReplaced`, whatever differs there is the run's work. */
  | { readonly path: string; readonly isReplaced?: boolean }
  /** A file that has several names, all of which change with it. */
  | { readonly inode: string };

export const inodeOf = ({ dev, ino }: Stats): string => `${dev}:${ino}`;

export type Changer = 'git' | 'agent' | 'other';

export type Timed = Observation & { readonly at: number };
