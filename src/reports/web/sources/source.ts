// Where the dashboard's data comes from. Every method must cost about the same however large the log is.

import type { Verdict } from '../../../core/model/decision.js';
import type { StoredEvent } from '../../../core/model/event.js';
import type { EventFilter } from '../../../state/log/read/queries.js';
import type { WaitingCall } from '../../review/report-model.js';
import type { SessionEntry, Status } from '../api.js';

/** Larger is newer. A list goes on from a row when its cursor is passed as `before`. */
export interface Positioned {
  readonly cursor: number;
}

export interface Scope {
  /** Every machine, if absent. */
  readonly machine?: string;
}

export interface SessionKey {
  readonly machine: string;
  readonly id: string;
}

export interface SessionFilter extends Scope {
  readonly before?: number;
  readonly limit: number;
  /** Only sessions that were active at this time or later. */
  readonly since?: string;
  readonly project?: string;
}

export interface Span extends Scope {
  /** An ISO time in UTC, at the start of an hour or a day. */
  readonly since: string;
  readonly per: 'hour' | 'day';
}

export interface FoundEvent extends Positioned {
  readonly machine: string;
  readonly event: StoredEvent;
  readonly project?: string;
}

/** `period` is the start of an ISO time in UTC: `2026-01-31`, or `2026-01-31T09`. */
export type VerdictCount = { readonly period: string; readonly verdict: Verdict; readonly count: number };

export interface Source {
  status(): Promise<Status>;
  sessions(filter: SessionFilter): Promise<(SessionEntry & Positioned)[]>;
  session(key: SessionKey): Promise<SessionEntry | undefined>;
  /** Up to `limit` of a session's events on one side of `seq`, the nearest ones, oldest first. */
  sessionEvents(key: SessionKey, side: 'through' | 'after', seq: number, limit: number): Promise<StoredEvent[]>;
  events(filter: EventFilter & Scope): Promise<FoundEvent[]>;
  verdicts(span: Span): Promise<VerdictCount[]>;
  /** What is wrong with a session's record, given what is wrong with its machine's log. */
  alterations(key: SessionKey, problems: readonly string[]): Promise<readonly string[]>;
  /** Tells, as of now, whether a call that has no answer in the log still waits. */
  waitingTest(): (call: WaitingCall) => boolean;
  close(): Promise<void>;
}
