// A report as plain JSON: what `--format json` prints, and what every other format is drawn from.
import type { Terminal } from '../../base/terminal.js';
import { SEVERITIES, type Severity, type Verdict } from '../../core/model/decision.js';
import type {
  EffectSummary,
  JudgementEvent,
  Outcome,
  RecordedFinding,
  RefusalEvent,
  UsageEvent,
} from '../../core/model/event.js';
import type { Agent } from './roster.js';
import type { Status } from './steps.js';

export type SeverityCounts = Readonly<Record<Severity, number>>;

export const severityCounts = (count: (severity: Severity) => number): SeverityCounts =>
  Object.fromEntries(SEVERITIES.map((severity) => [severity, count(severity)])) as SeverityCounts;

export interface ReportAction {
  readonly eventId: string;
  /** That event's number in the log. */
  readonly seq?: number;
  readonly ts: string;
  readonly tool: string;
  readonly subject: string;
  readonly status: Status;
  readonly rejectedBy?: RefusalEvent['by'];
  readonly verdict?: Verdict;
  readonly outcome?: Outcome;
  readonly effects: readonly EffectSummary[];
  readonly undoId?: string;
  readonly approvalId?: string;
  /** Seen by `curfew run`, and not reported by the agent. */
  readonly byProcess?: true;
  readonly findings: readonly RecordedFinding[];
  /** Every rule that objected, including those whose finding a graver one covers. */
  readonly stoppedBy?: readonly string[];
  /** Commands that together let such a call through from now on. Each is safe to run twice. */
  readonly allow?: readonly string[];
}

/** Repeats are folded into one; the fields of the action are those of the latest. */
export interface ReportFinding
  extends RecordedFinding,
    Omit<ReportAction, 'verdict' | 'effects' | 'undoId' | 'findings'> {
  readonly count: number;
  /** The latest thousand. */
  readonly eventIds: readonly string[];
  readonly judgement?: Pick<JudgementEvent, 'opinion' | 'reason' | 'model'>;
}

export interface ChangedFile {
  readonly path: string;
  readonly change: 'written' | 'deleted' | 'discarded';
  /** A scratch file that is gone again, a temp file, or build output. */
  readonly byProduct?: true;
  readonly created?: true;
  /** Added up call by call. Absent if no change to it was counted. */
  readonly lines?: { readonly added: number; readonly removed: number };
  /** No checkpoint saw it: a call that ran named the path, and of a folder only a part may have changed. */
  readonly predicted?: true;
}

/** Names the call that something is about. */
export type CallName = Pick<ReportAction, 'eventId' | 'ts' | 'tool' | 'subject'>;

export interface UndoableCall extends CallName {
  readonly undoId: string;
  readonly turn: number;
  readonly undone: boolean;
}

export interface Loss extends CallName {
  /** Completes "This call …". */
  readonly evidence: string;
  readonly undoId?: string;
  readonly undone: boolean;
}

export interface Alarm extends CallName, Pick<RecordedFinding, 'rule' | 'evidence'> {
  readonly wentAhead: boolean;
}

/** From the first value to the last. One is absent where there was no such ref. */
export interface ChangedRef {
  readonly name: string;
  readonly from?: string;
  readonly to?: string;
}

export interface Sending extends CallName {
  /** Completes "This call …". */
  readonly what: string;
  /** A command that failed may have got this far, or not. */
  readonly failed?: true;
}

export interface WaitingCall extends CallName {
  /** Absent if the question is open in the agent's own prompt. */
  readonly approvalId?: string;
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
  readonly undoable: readonly UndoableCall[];
  readonly actionCount: number;
  /** How many of those `curfew run` saw, and the agent did not report. */
  readonly processActionCount: number;
  readonly actions: readonly ReportAction[];
}

export interface Totals {
  readonly actions: number;
  readonly stopped: number;
  /** Repeats that are folded into one finding count once. */
  readonly findings: SeverityCounts;
  /** Risky actions that went ahead without the user's leave. */
  readonly wentAhead: number;
  /** Calls that lost work of the user's, and have not been undone. */
  readonly losses: number;
  readonly waiting: number;
  readonly files: number;
  readonly linesAdded: number;
  readonly linesRemoved: number;
  readonly commits: number;
  readonly sent: number;
}

/** What every view says about a session. */
export interface Summary {
  /**
   * `attention`: harm, an attempt to get round a refusal, or a gap in the record. `held`: all that was risky was
   * stopped or approved, or a call waits.
   */
  readonly level: 'clean' | 'minor' | 'held' | 'attention';
  readonly headline: string;
  /** The headline's point in a few words, for a row of a list: "1 went ahead". */
  readonly gist: string;
  readonly totals: Totals;
}

export interface Report extends Summary {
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
  /** What is wrong with the session's chain. If there is anything, the rest of the report may be untrue. */
  readonly altered: readonly string[];
  /** Curfew's own faults, and gaps in the record. */
  readonly warnings: readonly string[];
  readonly lost: readonly Loss[];
  /** The other calls that need a look. */
  readonly alarms: readonly Alarm[];
  /** Across agents, without by-products. */
  readonly files: readonly ChangedFile[];
  /** More changed than `totals` counts. */
  readonly countsAtLeast: { readonly files: boolean; readonly lines: boolean };
  readonly commits: readonly (CallName & { readonly id: string })[];
  readonly refs: readonly ChangedRef[];
  readonly sent: readonly Sending[];
  readonly waiting: readonly WaitingCall[];
  /** The ids that `curfew approve` still takes. A denied call has one too, but waits for nobody. */
  readonly approvable: readonly string[];
  /** What Curfew could not see, although nothing went wrong. */
  readonly unseen: readonly string[];
  /** The gravest finding that the user neither allowed nor undid. Reading an ordinary file counts as `low`. */
  readonly gravest?: Severity;
  /** The user's prompts. The first begins turn 1. */
  readonly turns: readonly string[];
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
  /** For a report that was made without its actions, because they need not fit in memory. */
  actionsOf?(agent: string): Iterable<ReportAction>;
}

/** Text to write out in order. Each piece ends a line. */
export type Format = (report: Report, view: View) => Iterable<string>;
