// How far each sink has got, in one small file a sink under the state folder.

import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { sha256 } from '../../base/hash.js';
import { type Lock, tryLockFile } from '../../base/lock.js';
import { readStateFile, writeStateFile } from '../../base/state-file.js';
import type { SinkConfig } from '../../core/model/policy.js';
import { type Mark, ORIGIN } from '../../state/log/chain.js';

/** Times are in milliseconds since 1970. */
export interface SinkState {
  readonly logId?: string;
  /** The last event that the sink answered for. */
  readonly cursor: Mark;
  readonly pushedAt?: number;
  readonly failure?: Failure;
  /** Events that the sink refused for good, and the first `seq` that may be among them. */
  readonly rejected?: { readonly events: number; readonly from: number; readonly reason: string };
  /** How the sink was once found to have more than the local log. Later pushes would otherwise hide it. */
  readonly surplus?: string;
  /** When the last hour's alerts went out, a hash of where to, and the time from which events count. */
  readonly alerts?: { readonly sentAt: readonly number[]; readonly address: string; readonly since: string };
}

export interface Failure {
  readonly message: string;
  readonly attempts: number;
  /** Absent when only the user may try again. */
  readonly retryAt?: number;
  /** The sink itself asked for the wait. */
  readonly requested?: boolean;
  readonly throttled?: boolean;
}

export const START: Mark = { seq: 0, hash: ORIGIN };

/** Safe to show: a secret address is known by its variable's name, and a query may hold a key. */
export const destinationOf = (config: SinkConfig): string =>
  'path' in config ? config.path : 'url' in config ? config.url.replace(/[?#].*/s, '') : `$${config.urlEnv}`;

/** A sink that is pointed somewhere else starts afresh. */
function stemOf(stateDir: string, config: SinkConfig): string {
  const place = sha256(`${config.name} ${config.type} ${'url' in config ? config.url : destinationOf(config)}`);
  return join(stateDir, 'sinks', `${config.name}-${place.slice(0, 12)}`);
}

/** A damaged file costs only a second delivery. */
export function readState(stateDir: string, config: SinkConfig): SinkState {
  const state = readStateFile<SinkState>(`${stemOf(stateDir, config)}.json`);
  return state && Number.isInteger(state.cursor?.seq) ? state : { cursor: START };
}

export const writeState = (stateDir: string, config: SinkConfig, state: SinkState): void =>
  writeStateFile(`${stemOf(stateDir, config)}.json`, state);

/** Undefined while another pusher has it. */
export function tryLock(stateDir: string, config: SinkConfig): Lock | undefined {
  const path = `${stemOf(stateDir, config)}.lock`;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  return tryLockFile(path);
}
