// What installing and `doctor` need from either way of hooking an agent: entries in its settings, or files of Curfew's own.

import { relative } from 'node:path';
import { isBelow } from '../../base/paths.js';
import type { Adapter, HookCommand } from '../../guard/agents/adapter.js';
import { AGENT_TIMEOUT_SECONDS } from '../../guard/hook/budget.js';
import type { Registration } from '../../state/installation/record.js';
import { predates, type Release } from './versions.js';

export interface Wiring {
  readonly adapter: Adapter;
  readonly file: string;
  readonly shim: string;
  /** Absent for hooks that are not one user's. */
  readonly home?: string;
  readonly failClosed: boolean;
  readonly release?: Release;
  /** What an earlier install recorded for the file. */
  readonly earlier?: Registration;
}

/** An install that has been checked, and has changed nothing yet. */
export interface Plan {
  readonly record: Omit<Registration, 'agent' | 'file' | 'failClosed' | 'createdFolder'>;
  /** Returns whether anything had to change. */
  apply(): boolean;
}

export interface Inspection {
  /** A sentence on what keeps the hooks from being whole. Installing again mends it. */
  readonly fault?: string;
  /** Events that installing again would hook as well. */
  readonly additions?: readonly string[];
}

export function hookCommands({ adapter, shim, home, failClosed, release }: Wiring): HookCommand[] {
  const understood = adapter.notifications.filter((event) => !predates(release, adapter.releases?.events?.[event]));
  return [...adapter.gates, ...understood].map((event) => ({
    event,
    program: shim,
    inHome: home && isBelow(shim, home) ? relative(home, shim) : undefined,
    args: [adapter.name, event],
    timeoutSeconds: AGENT_TIMEOUT_SECONDS,
    failClosed: failClosed && adapter.gates.includes(event),
  }));
}
