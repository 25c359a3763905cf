// Noticing that a sink has more than the local log, which means that the log was cut, rewritten or replaced.
import type { Mark } from '../../state/log/chain.js';
import type { LocalLog } from './local-log.js';
import type { Holdings } from './sink.js';
import type { SinkState } from './state.js';

function surplusAt(log: LocalLog, mark: Mark | undefined): string | undefined {
  if (!mark || log.accountsFor(mark)) return undefined;
  if (mark.seq > log.lastSeq) return `it has events up to ${mark.seq}, and the local log ends at ${log.lastSeq}`;
  return log.hashAt(mark.seq)
    ? `its event ${mark.seq} is not the one in the local log`
    : `it has event ${mark.seq}, which is gone from the local log`;
}

/** By Curfew's own note of what it sent. */
export const surplusByState = (log: LocalLog, { logId, cursor }: SinkState): string | undefined =>
  cursor.seq > 0 && logId !== log.id
    ? `it has events up to ${cursor.seq} of a log that has since been deleted or replaced`
    : surplusAt(log, cursor);

/** By the sink's own word, which holds even if the whole state folder was deleted. */
export const surplusByHoldings = (log: LocalLog, { last, orphans }: Holdings): string | undefined =>
  surplusAt(log, last) ??
  (orphans > 0 ? `it has events of an earlier log from this machine (${orphans} in all)` : undefined);
