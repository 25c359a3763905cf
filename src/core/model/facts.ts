import type { Environment } from '../../base/environment.js';
import type { FileFacts } from './files.js';
import type { SessionFacts } from './session.js';
import type { WorkFacts } from './work.js';

/** Everything a decision may know about the machine. Answers are worked out when first asked for. */
export interface Facts {
  /** Folders are absolute, with symlinks followed. */
  readonly home: string;
  /** The project's root, then its other worktrees. Empty when the session started in the home folder or `/`. */
  readonly projectRoots: readonly string[];
  readonly tempRoots: readonly string[];
  readonly stateDir: string;
  /** Curfew's own: the state folder, the policy's files and the installed package. */
  readonly ownPaths: readonly string[];
  /** The environment that the call's shell starts with. */
  readonly env: Environment;
  readonly files: FileFacts;
  /** Absent where the state of the disk is unknown, as for a call in an old transcript. */
  readonly work?: WorkFacts;
  /** Absent outside a session, as in `curfew check`. */
  readonly session?: SessionFacts;
}
