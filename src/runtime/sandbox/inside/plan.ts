// What `curfew run` and its launcher inside the sandbox agree on.
import type { Environment } from '../../../base/environment.js';
import type { Traps } from '../kernel/filter.js';
import type { LandlockRules } from '../kernel/landlock.js';

export const PLAN_FD = 3;
/** The launcher sends its descriptors out through this socket. */
export const CHANNEL_FD = 4;
/** One listening socket for each exposed port follows. */
export const FIRST_EXPOSED_FD = 5;

/** As `env` and `timeout` do, so that a failure of Curfew's is not taken for the program's. */
export const EXIT = { cannotConfine: 125, cannotExecute: 126, notFound: 127 };

export interface LaunchPlan {
  readonly argv: readonly string[];
  readonly env: Environment;
  readonly landlock?: LandlockRules;
  readonly traps: Traps;
  /** Set when the sandbox has a network of its own. */
  readonly network?: { readonly exposedPorts: readonly number[] };
}
