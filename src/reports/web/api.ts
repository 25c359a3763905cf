// What the server answers and the page draws. Types only, so that both sides can import it.
import type { Severity, Verdict } from '../../core/model/decision.js';
import type { RecordedFinding, UsageEvent } from '../../core/model/event.js';
import type { Report, ReportAction } from '../review/report-model.js';

/** `id` is empty for the local log, which is the only machine then. */
export interface Machine {
  readonly id: string;
  readonly name: string;
  readonly person?: string;
  readonly lastSeq: number;
  readonly lastSeen?: string;
  readonly chain: 'intact' | 'broken' | 'checking';
  readonly checked?: string;
  readonly silent: boolean;
  readonly problems: readonly string[];
  readonly notes: readonly string[];
}

export interface Status {
  readonly team: boolean;
  readonly machines: readonly Machine[];
}

/** Newest first. `next` is the `before` that continues it. */
export interface Page<Row> {
  readonly rows: readonly Row[];
  readonly next?: number;
}

export interface SessionEntry extends Readonly<Record<Severity, number>> {
  readonly machine: string;
  readonly id: string;
  readonly client: string | null;
  readonly project: string | null;
  readonly prompt: string | null;
  readonly updated: string;
  readonly events: number;
  readonly calls: number;
  readonly stopped: number;
}

export interface EventRow extends Pick<ReportAction, 'ts' | 'tool' | 'subject' | 'outcome'> {
  readonly machine: string;
  readonly session: string;
  readonly seq: number;
  readonly project?: string;
  /** Absent for what is not an action, such as a prompt. */
  readonly status?: ReportAction['status'];
  readonly findings: readonly RecordedFinding[];
}

export type Range = '24h' | '7d' | '30d' | '90d';

/** How to hear less from a rule: a line for the policy, or the reason why there is none. */
export interface Quieting {
  readonly line?: string;
  readonly note: string;
}

export interface Activity {
  /** Every hour or day of the range, oldest first. */
  readonly periods: readonly ({ readonly start: string } & Readonly<Record<Verdict, number>>)[];
  readonly rules: readonly {
    readonly rule: string;
    readonly count: number;
    readonly stopped: number;
    readonly summary?: string;
    readonly quieting: Quieting;
  }[];
}

export type UsageSample = Omit<UsageEvent, 'kind'> & { readonly ts: string };

export interface SessionPage {
  readonly report: Report;
  readonly usage: readonly UsageSample[];
  /** The action that the event asked for with `at` belongs to. */
  readonly focus?: string;
  /** Set when the session is too long to show at once. `earlier` and `later` are values for `at`. */
  readonly part?: { readonly events: number; readonly of: number; readonly earlier?: number; readonly later?: number };
}

export interface Hunk {
  readonly oldStart: number;
  readonly newStart: number;
  /** Each starts with `+`, `-` or a space. */
  readonly lines: readonly string[];
}

export interface FileDiff {
  readonly path: string;
  readonly undoId: string;
  readonly ts: string;
  readonly hunks: readonly Hunk[];
  /** Why there are no hunks. */
  readonly note?: string;
}

export interface Diffs {
  readonly diffs: readonly FileDiff[];
  readonly omitted: number;
}
