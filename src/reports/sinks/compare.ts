// Compares the local log with a sink. Someone who rewrites the log with its key cannot rewrite the sink.

import type { Environment } from '../../base/environment.js';
import { UserError } from '../../base/errors.js';
import { counted } from '../../base/text.js';
import type { SinkConfig } from '../../core/model/policy.js';
import type { Mark } from '../../state/log/chain.js';
import { type LocalLog, withLocalLog } from './local-log.js';
import { withSink } from './open.js';
import type { Holdings, Sink } from './sink.js';
import type { SinkState } from './state.js';

export interface Comparison {
  readonly problems: readonly string[];
  readonly notes: readonly string[];
}

export const compareWithSink = (stateDir: string, config: SinkConfig, env: Environment): Promise<Comparison> =>
  withLocalLog(stateDir, (log) =>
    withSink(config, { log, env, manual: true }, ({ archive }) => {
      if (archive) return compare(log, archive, `sink "${config.name}"`);
      throw new UserError(`Sink "${config.name}" cannot be read back. Compare against a file or postgres sink.`);
    }),
  );

async function compare(log: LocalLog, archive: NonNullable<Sink['archive']>, sink: string): Promise<Comparison> {
  const faults = new Map<string, { count: number; first: number }>();
  const flag = (seq: number, what: string) => {
    const { count = 0, first = seq } = faults.get(what) ?? {};
    faults.set(what, { count: count + 1, first: Math.min(first, seq) });
  };

  const holdings = await archive.holdings();
  const { lastSeq, prunedThrough } = log;
  const seen = new Uint8Array(lastSeq + 1);
  let matched = 0;
  for await (const { seq, hash } of archive.marks()) {
    const local = log.hashAt(seq);
    if (!hash) flag(seq, `altered in ${sink}`);
    else if (local === hash) matched += seen[seq] ? 0 : 1;
    else if (local) flag(seq, `in ${sink}, where the local log has something else`);
    else if (seq > prunedThrough) flag(seq, `in ${sink}, and missing from the local log`);
    seen[seq] = 1;
  }
  const sentThrough = Math.min(lastSeq, holdings.last?.seq ?? 0);
  for (let seq = prunedThrough + 1; seq <= sentThrough; seq++) {
    if (!seen[seq] && log.hashAt(seq)) flag(seq, `missing from ${sink}`);
  }

  const problems = [...faults].map(
    ([what, { count, first }]) => `${counted(count, 'event')} ${what}, from number ${first}`,
  );
  const surplus = surplusByHoldings(log, problems.length > 0 ? { orphans: holdings.orphans } : holdings);
  if (surplus) problems.push(`${sink} has more than the local log: ${surplus}`);
  if (problems.length === 0 && matched === 0 && lastSeq > 0) {
    throw new UserError(
      `There is nothing to compare: ${sink} has no event of this log. Run \`curfew sink push\` first.`,
    );
  }
  const unsent = log.countBetween(sentThrough, lastSeq);
  const rest = unsent > 0 ? ` Not pushed yet: ${counted(unsent, 'event')}.` : '';
  return { problems, notes: [`The same in ${sink}: ${counted(matched, 'event')}.${rest}`] };
}

// Noticing that a sink has more than the local log, which means that the log was cut, rewritten or replaced.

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
