// Sends each sink what it lacks. The log is the queue: a cursor moves only after its sink has answered.

import type { Environment } from '../../base/environment.js';
import { messageOf } from '../../base/errors.js';
import type { SinkConfig } from '../../core/model/policy.js';
import { surplusByHoldings, surplusByState } from './compare.js';
import { type LocalLog, withLocalLog } from './local-log.js';
import { withSink } from './open.js';
import { type Holdings, SinkError } from './sink.js';
import { type Failure, readState, type SinkState, START, tryLock, writeState } from './state.js';

export interface PushOptions {
  readonly stateDir: string;
  readonly sinks: readonly SinkConfig[];
  readonly env: Environment;
  /** The user asked, so Curfew's own back-off is skipped. A wait that the sink asked for is not. */
  readonly manual?: boolean;
  /** Start again from the first event. */
  readonly resend?: boolean;
}

export interface PushResult {
  readonly name: string;
  /** `waiting`: backing off or rate-limited. `busy`: another pusher is at work. */
  readonly outcome: 'pushed' | 'failed' | 'waiting' | 'busy';
  readonly sent: number;
  /** When to call again. Absent when nothing is left, or only the user can help. */
  readonly retryAt?: number;
  readonly message?: string;
  readonly rejected?: SinkState['rejected'];
  readonly surplus?: string;
}

const BACK_OFF = { firstMs: 500, longestMs: 300_000 };
/** With nothing to send, a sink still hears from this machine so often. */
const HEARTBEAT_MS = 3_600_000;

/** Never rejects, and no sink holds up another. Any number of processes may call it at once, as often as they like. */
export const pushPending = (options: PushOptions): Promise<PushResult[]> =>
  Promise.all(
    options.sinks.map((config) =>
      pushLocked(config, options).catch((error): PushResult => {
        const retryAt = Date.now() + BACK_OFF.longestMs;
        return { name: config.name, outcome: 'failed', sent: 0, message: messageOf(error), retryAt };
      }),
    ),
  );

async function pushLocked(config: SinkConfig, options: PushOptions): Promise<PushResult> {
  const lock = tryLock(options.stateDir, config);
  if (!lock) return { name: config.name, outcome: 'busy', sent: 0, retryAt: Date.now() + BACK_OFF.firstMs };
  try {
    return await withLocalLog(options.stateDir, (log) => push(config, log, options));
  } finally {
    lock.close();
  }
}

async function push(config: SinkConfig, log: LocalLog, options: PushOptions): Promise<PushResult> {
  const { stateDir, env, manual = false, resend = false } = options;
  let state = readState(stateDir, config);
  let sent = 0;
  const save = (changes: Partial<SinkState>) => {
    state = { ...state, ...changes };
    writeState(stateDir, config, state);
  };
  const result = (outcome: PushResult['outcome']): PushResult => {
    const { failure, rejected, surplus = surplusByState(log, state) } = state;
    const cameMeanwhile = log.lastSeq > state.cursor.seq ? Date.now() : undefined;
    const retryAt = failure ? failure.retryAt : cameMeanwhile;
    return { name: config.name, outcome, sent, retryAt, message: failure?.message, rejected, surplus };
  };

  if (state.failure && mustWait(state.failure, manual)) return result('waiting');
  if (log.lastSeq === 0) return result('pushed');
  const isCurrent = state.logId === log.id && state.cursor.seq === log.lastSeq && log.accountsFor(state.cursor);
  if (isCurrent && !manual && Date.now() - (state.pushedAt ?? 0) < HEARTBEAT_MS) return result('pushed');

  try {
    await withSink(config, { log, env, manual }, async (sink) => {
      const afresh = { logId: log.id, cursor: START, rejected: undefined, surplus: undefined };
      state = { ...state, ...(resend ? afresh : resumption(log, state, await sink.archive?.holdings())) };
      if (resend) save({});
      for await (const progress of sink.deliver(log.batchesAfter(state.cursor.seq), state)) {
        sent += log.countBetween(state.cursor.seq, (progress.cursor ?? state.cursor).seq);
        save(progress);
      }
    });
    save({ pushedAt: Date.now(), failure: undefined });
    return result('pushed');
  } catch (error) {
    save({ failure: failureAfter(error, sent > 0 ? undefined : state.failure) });
    return result(state.failure?.throttled ? 'waiting' : 'failed');
  }
}

function mustWait({ retryAt, requested }: Failure, manual: boolean): boolean {
  if (manual && !requested) return false;
  // A wait longer than any that is ever set means that the clock was put back.
  return retryAt === undefined || (retryAt > Date.now() && retryAt - Date.now() <= HEARTBEAT_MS);
}

/** A damaged log must not silence its sinks: they get whatever it holds now, and the damage is remembered. */
function resumption(log: LocalLog, state: SinkState, holdings: Holdings | undefined): Partial<SinkState> {
  const lost = surplusByState(log, state);
  let cursor = lost && !log.continuesFrom(state.cursor) ? START : state.cursor;
  // A sink that was restored from a backup has less than it was sent.
  if (holdings && (holdings.last?.seq ?? 0) < cursor.seq)
    cursor = holdings.last && log.accountsFor(holdings.last) ? holdings.last : START;
  return { logId: log.id, cursor, surplus: state.surplus ?? lost ?? (holdings && surplusByHoldings(log, holdings)) };
}

function failureAfter(error: unknown, previous: Failure | undefined): Failure {
  const { waitMs, halted, throttled } = error instanceof SinkError ? error.advice : {};
  const attempts = throttled ? 0 : (previous?.attempts ?? 0) + 1;
  const backOff = Math.min(BACK_OFF.longestMs, BACK_OFF.firstMs * 2 ** (attempts - 1)) * (0.75 + Math.random() / 4);
  const wait = Math.min(HEARTBEAT_MS, Math.max(waitMs ?? backOff, BACK_OFF.firstMs / 2));
  const retryAt = halted ? undefined : Date.now() + Math.round(wait);
  return { message: messageOf(error), attempts, retryAt, requested: waitMs !== undefined && !throttled, throttled };
}
