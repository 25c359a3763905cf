// Where each sink stands. Nothing here sends an event or changes a cursor.

import type { Environment } from '../../base/environment.js';
import { messageOf } from '../../base/errors.js';
import type { SinkConfig } from '../../core/model/policy.js';
import { surplusByHoldings, surplusByState } from './compare.js';
import { type LocalLog, withLocalLog } from './local-log.js';
import { withSink } from './open.js';
import { destinationOf, readState, type SinkState } from './state.js';

export interface SinkStatus extends Pick<SinkState, 'pushedAt' | 'failure' | 'rejected' | 'surplus'> {
  readonly name: string;
  readonly type: SinkConfig['type'];
  readonly destination: string;
  readonly deliveredThrough: number;
  readonly pending: number;
  /** Why the sink cannot be used just now. */
  readonly unavailable?: string;
}

interface Where {
  readonly stateDir: string;
  readonly sinks: readonly SinkConfig[];
}

const cursorIn = (log: LocalLog, { logId, cursor }: SinkState): number =>
  logId === log.id && (log.accountsFor(cursor) || log.continuesFrom(cursor)) ? cursor.seq : 0;

/** Sinks that can be read back are asked what they hold; with `offline`, only folders are. */
export const sinkStatuses = (options: Where & { env: Environment; offline?: boolean }): Promise<SinkStatus[]> =>
  withLocalLog(options.stateDir, (log) =>
    Promise.all(
      options.sinks.map(async (config) => {
        const state = readState(options.stateDir, config);
        let through = cursorIn(log, state);
        let surplus = state.surplus ?? surplusByState(log, state);
        let unavailable: string | undefined;
        try {
          const context = { log, env: options.env, manual: true };
          const mayAsk = !options.offline || config.type === 'file';
          const holdings = mayAsk && (await withSink(config, context, async (sink) => sink.archive?.holdings()));
          if (holdings) {
            surplus ??= surplusByHoldings(log, holdings);
            through = Math.min(through, holdings.last?.seq ?? 0);
          }
        } catch (error) {
          unavailable = messageOf(error);
        }
        const { name, type } = config;
        const { pushedAt, failure, rejected } = state;
        const progress = { deliveredThrough: through, pending: log.countBetween(through, log.lastSeq), pushedAt };
        return { name, type, destination: destinationOf(config), ...progress, failure, rejected, surplus, unavailable };
      }),
    ),
  );

/** The last `seq` up to which every sink has everything: the limit for pruning. Infinite when there is no sink. */
export async function deliveredThrough(options: Where & { env: Environment }): Promise<number> {
  const limits = (await sinkStatuses(options)).map(({ deliveredThrough, rejected }) =>
    Math.min(deliveredThrough, rejected ? rejected.from - 1 : Infinity),
  );
  return Math.min(...limits);
}
