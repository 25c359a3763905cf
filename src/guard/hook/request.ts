import type { Environment } from '../../base/environment.js';
import type { EventContext } from '../../core/model/event.js';
import type { Policy } from '../../core/model/policy.js';
import type { Watcher } from '../../state/checkpoints/watcher.js';
import type { LoadedPolicy } from '../../state/policy/resolve.js';
import type { HookEvent } from '../agents/events.js';

export const MAX_PAYLOAD_BYTES = 64 * 2 ** 20;

/** `curfew doctor` sends a call under this session. It is judged like any other, but leaves no trace. */
export const PROBE_SESSION = 'curfew-doctor';

interface ServedHook {
  readonly stateDir: string;
  readonly env: Environment;
  readonly policy: Policy;
  readonly eventContext: EventContext;
  readonly event: HookEvent;
}

/** What the daemon adds to the hooks that it stands behind. */
export interface DaemonServices {
  /** Has the agent's processes watched. After a call, gives the news of any that were ended. */
  watchLimits(context: ServedHook): string | undefined;
  /** What the policy asks for and the daemon will not do, each as a sentence. */
  unserved(context: ServedHook): readonly string[];
}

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
  /** The process that ran the hook. */
  readonly caller?: number;
  /** Stays the same when a call is judged again because the daemon died on it, so that nothing happens twice. */
  readonly id?: string;
  /** Knows what has changed in the projects. It must have caught up just before. */
  readonly watcher?: Watcher;
  /** Absent where there should be no daemon. */
  readonly daemon?: DaemonServices;
  /** What the caller knows better than the payload does. */
  readonly pinned?: { readonly session?: string; readonly startDir?: string; readonly policy?: LoadedPolicy };
}
