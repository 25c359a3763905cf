import type { Environment } from '../../base/state.js';
import type { Policy } from '../../core/model/policy.js';

export const MAX_PAYLOAD_BYTES = 64 * 2 ** 20;

/** `curfew doctor` sends a call under this session. It is judged like any other, but leaves no trace. */
export const PROBE_SESSION = 'curfew-doctor';

/** One run of a hook. It may be served by a process that shares neither environment nor folder with the agent. */
export interface HookRequest {
  readonly agent: string;
  /** The agent's name for the event, which is known even when the payload cannot be read. */
  readonly event: string;
  /** Undefined if it was too large to keep. */
  readonly payload: string | undefined;
  /** What the agent started the hook with. A project's settings can add to it. */
  readonly env: Environment;
  readonly stateDir: string;
  readonly configFile?: string;
  /** Stays the same when a call is judged again because the daemon died on it, so that nothing happens twice. */
  readonly id?: string;
  /** The process that ran the hook, if the daemon is to watch its limits. */
  readonly caller?: number;
  /** What the caller knows better than the payload does. */
  readonly pinned?: { readonly session?: string; readonly startDir?: string; readonly policy?: Policy };
}
