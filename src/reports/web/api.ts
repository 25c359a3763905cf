// What the server answers and the page draws. Types only, so that both sides can import it.
import type { Verdict } from '../../core/model/decision.js';
import type { UsageEvent } from '../../core/model/event.js';
import type { Report, ReportAction, ReportFinding, Summary } from '../review/report-model.js';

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
  /** Sessions are still being reviewed: asking again gives more. */
  readonly pending?: boolean;
}

export interface SessionEntry {
  readonly machine: string;
  readonly id: string;
  readonly client: string | null;
  readonly project: string | null;
  readonly prompt: string | null;
  readonly updated: string;
  readonly events: number;
}

export interface ListedSession extends Omit<SessionEntry, 'events'>, Summary {}

export type Shown = 'attention' | 'waiting' | 'stopped';

export interface EventRow extends Pick<ReportAction, 'ts' | 'tool' | 'subject' | 'outcome' | 'rejectedBy'> {
  readonly machine: string;
  readonly session: string;
  readonly seq: number;
  readonly project?: string;
  /** Absent for what is not an action, such as a prompt. */
  readonly status?: ReportAction['status'];
  /** Of the first finding made at the time. */
  readonly rule?: string;
}

export interface FindingRow extends Pick<EventRow, 'machine' | 'session' | 'project'> {
  readonly finding: ReportFinding;
}

export type Range = '24h' | '7d' | '30d' | '90d';

export interface RuleCount {
  readonly rule: string;
  readonly count: number;
  readonly stopped: number;
  readonly summary?: string;
  /** The commands that would allow the latest case that it stopped. */
  readonly allow?: readonly string[];
}

/** Of the sessions that were active in a period. */
export interface Overview {
  readonly counts: Readonly<Record<Shown | 'sessions', number>>;
  /** Those that need a look, and then those that wait. */
  readonly needs: readonly ListedSession[];
  readonly latest: readonly ListedSession[];
  readonly rules: readonly RuleCount[];
  /** As in a page. */
  readonly pending: boolean;
  /** The period has more sessions than are reviewed. */
  readonly isCut: boolean;
}

export interface Activity {
  /** Every hour or day of the range, oldest first. */
  readonly periods: readonly ({ readonly start: string } & Readonly<Record<Verdict, number>>)[];
}

export type UsageSample = Omit<UsageEvent, 'kind'> & { readonly ts: string };

export interface SessionPage {
  readonly report: Report;
  readonly usage: readonly UsageSample[];
  /** What shows the event that was asked for with `at`: an action, or one of an agent's prompts or else its brief. */
  readonly focus?: { readonly action?: string; readonly agent?: string; readonly text?: string };
  /** Set when the session has too many actions to show at once. `earlier` and `later` are values for `at`. */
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
  readonly change: 'created' | 'changed' | 'deleted' | 'moved';
  readonly hunks: readonly Hunk[];
  /** Why there are no hunks. */
  readonly note?: string;
}

export interface Diffs {
  readonly diffs: readonly FileDiff[];
  /** More files changed than are shown. */
  readonly isCut: boolean;
}
