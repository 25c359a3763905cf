import type { Facts } from '../../../core/model/facts.js';
import type { SyscallName } from '../kernel/numbers.js';
import type { Answer, TrappedCall } from '../kernel/seccomp.js';
import type { RunPlugins } from '../plugins.js';
import type { Caller } from './caller.js';
import type { PathRules } from './path-rules.js';
import type { Assignment } from './protocol.js';
import type { Reporter } from './reporter.js';
import type { TempFiles } from './temp-files.js';

/** Undefined leaves the answer to the main thread. */
export type Handlers = Partial<Record<SyscallName, (call: TrappedCall, caller: Caller) => Answer | undefined>>;

/** What the handlers share. */
export interface Supervision {
  readonly assignment: Assignment;
  readonly facts: Facts;
  readonly rules: PathRules;
  readonly reporter: Reporter;
  readonly plugins: RunPlugins;
  readonly tempFiles: TempFiles;
  /** The sandbox's `/proc`, by a path that works from outside. */
  readonly procfs: string;
  readonly proxyPort?: number;
  /** Temp, caches and the agents' state, innermost first. */
  readonly bulkFolders: readonly string[];
  /** Paths and abstract names that were bound inside. */
  readonly ownSockets: Set<string>;
}
