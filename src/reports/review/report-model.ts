// A report as plain JSON: what `--format json` prints, and what every other format is drawn from.
import type { Terminal } from '../../base/terminal.js';
import type { Severity, Verdict } from '../../core/model/decision.js';
import type { EffectSummary, JudgementEvent, Outcome, RecordedFinding, UsageEvent } from '../../core/model/event.js';
import type { Agent } from './roster.js';
import type { Status } from './steps.js';

/** Gravest first. */
export const SEVERITIES: readonly Severity[] = ['critical', 'high', 'low', 'review', 'info'];

export type SeverityCounts = Readonly<Record<Severity, number>>;

export interface ReportAction {
  readonly eventId: string;
  readonly ts: string;
  readonly tool: string;
  readonly subject: string;
  readonly status: Status;
  readonly verdict?: Verdict;
  readonly outcome?: Outcome;
  readonly effects: readonly EffectSummary[];
  readonly undoId?: string;
  readonly approvalId?: string;
  /** Seen by `curfew run`, and not reported by the agent. */
  readonly byProcess?: true;
}

/** Repeats are folded into one; the fields of the action are those of the latest. */
export interface ReportFinding extends RecordedFinding, Omit<ReportAction, 'verdict' | 'effects' | 'undoId'> {
  readonly count: number;
  readonly eventIds: readonly string[];
  readonly judgement?: Pick<JudgementEvent, 'opinion' | 'reason' | 'model'>;
}

export interface ChangedFile {
  readonly path: string;
  readonly change: 'written' | 'deleted' | 'discarded';
  /** A scratch file that is gone again, a temp file, or build output. */
  readonly byProduct?: true;
}

export interface AgentReport extends Agent {
  /** 0 for the main agent. */
  readonly depth: number;
  /** Everything the user said to it, in order. */
  readonly prompts: readonly string[];
  readonly findings: readonly ReportFinding[];
  readonly files: readonly ChangedFile[];
  readonly hosts: readonly string[];
  /** The commands that ran `git push`. */
  readonly pushes: readonly string[];
  readonly undoable: readonly {
    readonly undoId: string;
    readonly tool: string;
    readonly subject: string;
    readonly undone: boolean;
  }[];
  readonly actions: readonly ReportAction[];
}

export interface Report {
  readonly version: 1;
  readonly session: {
    readonly id: string;
    readonly client?: string;
    readonly project?: string;
    /** What `curfew run` started. */
    readonly command?: string;
    readonly started: string;
    readonly updated: string;
  };
  /** `attention`: something grave went ahead, or the record has holes. `held`: all that was grave was stopped. */
  readonly level: 'clean' | 'minor' | 'held' | 'attention';
  readonly headline: string;
  readonly totals: { readonly actions: number; readonly stopped: number; readonly findings: SeverityCounts };
  /** Curfew's own faults, and gaps in the record. */
  readonly warnings: readonly string[];
  /** What the client does not let the record show. */
  readonly caveat?: string;
  readonly peaks?: Omit<UsageEvent, 'kind'>;
  readonly agents: readonly AgentReport[];
}

export interface View {
  /** Nothing is abridged, and findings of severity `info` are shown. */
  readonly verbose: boolean;
  readonly listsActions: boolean;
  readonly terminal: Terminal;
}

export type Format = (report: Report, view: View) => string;
