// What every kind of sink provides.

import type { Environment } from '../../base/environment.js';
import type { SinkConfig } from '../../core/model/policy.js';
import type { Mark } from '../../state/log/chain.js';
import type { Batch, LocalLog } from './local-log.js';
import type { SinkState } from './state.js';

export type ConfigOf<Type extends SinkConfig['type']> = SinkConfig & { readonly type: Type };

export interface SinkContext {
  readonly log: LocalLog;
  readonly env: Environment;
  /** The user asked for this push, rather than the daemon. */
  readonly manual: boolean;
}

export const endOf = (batch: Batch): Mark => {
  const { seq, hash } = batch.at(-1) ?? batch[0];
  return { seq, hash };
};

export interface Holdings {
  /** The highest event of this log. */
  readonly last?: Mark;
  /** Events of other logs that came from this machine and state folder: logs that have since been deleted. */
  readonly orphans: number;
}

/** Hashes as recomputed from the stored lines; undefined where a line no longer matches its own. */
export interface StoredMark {
  readonly seq: number;
  readonly hash: string | undefined;
}

export interface Sink {
  /** Yields the changes to its state each time that something has safely arrived. */
  deliver(batches: AsyncIterable<Batch>, state: SinkState): AsyncIterable<Partial<SinkState>>;
  /** For sinks that can be read back. */
  readonly archive?: {
    holdings(): Promise<Holdings>;
    marks(): AsyncIterable<StoredMark>;
  };
  close?(): Promise<void>;
}

/** The usual `deliver`: one batch at a time. */
export const eachBatch = (send: (batch: Batch) => Promise<void>): Sink['deliver'] =>
  async function* (batches) {
    for await (const batch of batches) {
      await send(batch);
      yield { cursor: endOf(batch) };
    }
  };

/**
 * A failure with advice on trying again; other errors are retried with back-off. `throttled` is no fault, and `halted`
 * waits for the user. The message holds no secret.
 */
export class SinkError extends Error {
  constructor(
    message: string,
    readonly advice: { readonly waitMs?: number; readonly halted?: boolean; readonly throttled?: boolean } = {},
  ) {
    super(message);
  }
}
