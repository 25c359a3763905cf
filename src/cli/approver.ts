// The rules refuse an agent that runs `curfew approve`. This catches one that hides it inside another program.

import type { Environment } from '../base/environment.js';
import { commandLineOf } from '../base/processes.js';
import { adapters } from '../guard/agents/index.js';
import type { Asker } from '../state/approvals/index.js';
import { logPathIn } from '../state/log/files.js';
import { LogReader } from '../state/log/read/reader.js';

/** Whether this process was started by the agent that asked, or by any other in the log. */
export function startedByAgent(asker: Asker | undefined, stateDir: string, env: Environment): boolean {
  const sessions = adapters.flatMap((adapter) => adapter.enclosing?.(env).session ?? []);
  const suspects = adapters.filter(({ name }) => !asker || name === asker.client);
  if (suspects.some((adapter) => adapter.enclosing?.(env).marked)) return true;
  if (asker && sessions.includes(asker.session)) return true;
  for (let pid = process.ppid; pid > 1; pid = parentOf(pid)) if (pid === asker?.pid) return true;
  const reader = sessions.length > 0 ? LogReader.open(logPathIn(stateDir)) : undefined;
  try {
    return sessions.some((session) => reader?.projectOf(session) !== undefined);
  } finally {
    reader?.close();
  }
}

const parentOf = (pid: number): number => commandLineOf(pid)?.parent ?? 0;
