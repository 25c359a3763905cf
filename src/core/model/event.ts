import type { Finding, Verdict } from './decision.js';
import type { EffectKind } from './effect.js';

export type Json = null | boolean | number | string | readonly Json[] | JsonObject;
export type JsonObject = { readonly [key: string]: Json | undefined };

/** Stands in for text that the log never keeps: file contents and tool outputs. */
export type Digest = { readonly bytes: number; readonly sha256?: string };

export interface EffectSummary {
  readonly kind: EffectKind;
  /** A path, `host:port`, a program's name, or a phrase. */
  readonly target: string;
  /** The kind's own variant: `replace`, `names`, `recursive`, git's subcommand. */
  readonly how?: string;
  readonly unresolved?: true;
  readonly remote?: string;
  /** Of a discard of files: git's pathspecs, from the target. */
  readonly paths?: readonly string[];
}

export interface RecordedFinding extends Omit<Finding, 'effect'> {
  readonly effect?: EffectSummary;
  /** The commands that lead to the effect, outermost first. */
  readonly via?: readonly string[];
}

/** What Curfew did about its verdict: `prompted` left it to the user, `observed` would have stopped the call. */
export type Outcome = 'passed' | 'prompted' | 'refused' | 'approved' | 'observed';

export interface SessionEvent {
  readonly kind: 'session';
  readonly phase: 'start' | 'end';
  /** Why: `startup`, `resume`, `logout`. */
  readonly reason?: string;
  readonly model?: string;
  /** The program that `curfew run` started. */
  readonly command?: string;
  /** How strongly each layer of `curfew run` confines it. */
  readonly layers?: Readonly<Record<string, string>>;
  readonly exitCode?: number;
}

/** What the user asked for. With `agent` set, it adds to that subagent's brief. */
interface PromptEvent {
  readonly kind: 'prompt';
  readonly text: string;
}

/** About the subagent in `agent`. Clients reveal these facts at different times: later events add to earlier ones. */
export interface SubagentEvent {
  readonly kind: 'subagent';
  readonly phase: 'start' | 'link' | 'stop';
  readonly type?: string;
  readonly description?: string;
  readonly brief?: string;
  /** The subagent that started it, if it was not the main agent. */
  readonly parent?: string;
  /** The call that started it, whose `prompt` serves as the brief if none is given. */
  readonly callId?: string;
}

export interface CallEvent {
  readonly kind: 'call';
  /** The client's id for the call, which ties results and refusals to it. */
  readonly callId?: string;
  readonly tool: string;
  readonly input: JsonObject;
  /** Equal for equal calls. The log stores it keyed, so that it confirms no guess at a redacted secret. */
  readonly fingerprint: string;
  readonly cwd: string;
  readonly verdict: Verdict;
  readonly outcome: Outcome;
  readonly findings: readonly RecordedFinding[];
  readonly effects: readonly EffectSummary[];
  readonly effectsOmitted?: number;
  /** What it looks for, through a search tool or the shell. */
  readonly searches?: readonly string[];
  /** For `curfew undo`, if the call is predicted to destroy something. */
  readonly undoId?: string;
  /** Why no checkpoint could be taken before it. */
  readonly uncovered?: string;
  /** For `curfew approve`. */
  readonly approvalId?: string;
}

/** The call ran. Without a `callId`, it belongs to the agent's latest call of that tool that has no result. */
interface ResultEvent {
  readonly kind: 'result';
  readonly callId?: string;
  readonly tool: string;
  readonly ok: boolean;
  readonly output?: Digest;
  /** What the output held, such as a prompt injection. */
  readonly findings?: readonly RecordedFinding[];
  /** How many secrets were masked before the model saw it. */
  readonly masked?: number;
}

/** What a call, or a run, was seen to change, even if that is nothing. Build output is left out. */
export interface ChangesEvent {
  readonly kind: 'changes';
  /** As in a result. With no `tool`, it is about the whole of a `curfew run`. */
  readonly callId?: string;
  readonly tool?: string;
  /** For `curfew undo` and `curfew diff`. */
  readonly undoId?: string;
  readonly created?: readonly string[];
  readonly changed?: readonly string[];
  readonly moved?: readonly { readonly from: string; readonly to: string }[];
  readonly deleted?: readonly string[];
  /** A value is an object's id, or `ref: NAME`. It is absent where there was no such ref. */
  readonly refs?: readonly { readonly name: string; readonly from?: string; readonly to?: string }[];
  /** For the text files among them that were few and small enough to compare. */
  readonly lines?: readonly { readonly path: string; readonly added: number; readonly removed: number }[];
  /** The ids of the commits that it made. */
  readonly commits?: readonly string[];
  /** The remote branches that it pushed to: `origin/main`. */
  readonly pushed?: readonly string[];
  /** How many more entries those lists would have. */
  readonly omitted?: number;
  /** Why not everything was seen. */
  readonly uncovered?: string;
  readonly findings?: readonly RecordedFinding[];
}

/** The client did not run a call. `input` is for calls that it rejected before any hook saw them. */
export interface RefusalEvent {
  readonly kind: 'refusal';
  readonly callId?: string;
  readonly tool: string;
  /** `tool-list`: the agent does not have the tool. `other` (bad input, another hook) is never a finding. */
  readonly by: 'permissions' | 'user' | 'tool-list' | 'other';
  readonly message?: string;
  readonly input?: JsonObject;
}

/** The client's own permission system wants the user's answer. */
interface PermissionEvent {
  readonly kind: 'permission';
  readonly tool: string;
  /** Set when the question is Curfew's, and has been left waiting. */
  readonly held?: Pick<Finding, 'rule' | 'severity' | 'evidence'>;
  readonly approvalId?: string;
}

/** The user ran `curfew approve`, or sent it as a reply. */
interface ApprovalEvent {
  readonly kind: 'approval';
  readonly approvalId: string;
  /** Once, if absent. */
  readonly scope?: 'once' | 'session' | 'always';
  readonly by?: 'command' | 'reply';
}

/** The user ran `curfew undo`. */
interface UndoEvent {
  readonly kind: 'undo';
  readonly undoId: string;
  readonly files: number;
  /** False if some of the call's changes are still in effect, or are again. */
  readonly whole?: boolean;
}

/** Findings that belong to no call, such as a blocked change of settings. */
interface NoticeEvent {
  readonly kind: 'notice';
  readonly subject: string;
  /** It would have been blocked, but for observe mode. */
  readonly observed?: boolean;
  readonly findings: readonly RecordedFinding[];
}

/** Curfew itself failed: a crash, an unreadable payload, a broken policy. */
interface FaultEvent {
  readonly kind: 'fault';
  readonly message: string;
  readonly tool?: string;
  readonly refused?: boolean;
}

/** `Guard.check` or `Guard.log`. */
interface CheckEvent {
  readonly kind: 'check';
  readonly action: string;
  readonly safe: boolean;
  readonly reason: string;
  /** Of the parameters, which are not kept. Stored keyed. */
  readonly fingerprint?: string;
  readonly metadata?: JsonObject;
}

/** Something a process did under `curfew run`, or a limit it met. */
export interface ConfinementEvent {
  readonly kind: 'confinement';
  readonly act: 'exec' | 'connect' | 'read' | 'write' | 'delete' | 'limit';
  /** A command line, `host:port`, a path, or the limit's name. */
  readonly target: string;
  readonly refused: boolean;
  readonly reason?: string;
  /** A refusal that programs take in their stride, such as of a lock or history file. It is no finding. */
  readonly incidental?: true;
  /** The write makes a new file. */
  readonly creates?: true;
  /** The entry that would have let it through, for `curfew policy suggest`. A folder that is yet to be made ends in `/`. */
  readonly grant?: {
    readonly list:
      | 'run.writable'
      | 'run.readable'
      | 'run.sockets'
      | 'run.credentials'
      | 'run.env'
      | 'network.allow_hosts';
    readonly entry: string;
  };
  readonly pid?: number;
  readonly findings?: readonly RecordedFinding[];
}

/** The highest use so far by the session's process tree. */
export interface UsageEvent {
  readonly kind: 'usage';
  readonly cpuPercent?: number;
  readonly memoryMb?: number;
  readonly diskMb?: number;
  readonly processes?: number;
}

/** A model's opinion on one `off_task` finding. */
export interface JudgementEvent {
  readonly kind: 'judgement';
  /** The `id` of the call event that the finding is about. */
  readonly about: string;
  readonly opinion: 'on_task' | 'off_task' | 'unsure';
  readonly reason: string;
  readonly model: string;
}

/** The log could not be written from `since` until this event, and something is missing from it. */
interface GapEvent {
  readonly kind: 'gap';
  readonly since: string;
}

/** A writer found that the log did not match its head. */
interface BreakEvent {
  readonly kind: 'break';
  readonly problem: string;
}

/** `curfew compact` dropped every event up to `through`, whose hash was `throughHash`. */
interface PruneEvent {
  readonly kind: 'prune';
  readonly through: number;
  readonly throughHash: string;
  readonly events: number;
  /** What `verify` found wrong beforehand. */
  readonly damage?: readonly string[];
}

export interface EventContext {
  /** Unique in the log: appending an id again does nothing. Random if left out. */
  readonly id?: string;
  /** ISO 8601, UTC; now if left out. Order comes from `seq`, never from the clock. */
  readonly ts?: string;
  readonly session: string;
  /** `claude`, `codex`, `library`, `run`. The first one given names the session's client. */
  readonly client?: string;
  /** The project's root, or the starting folder. The first one given counts. */
  readonly project?: string;
  /** The subagent's id; absent for the main agent. */
  readonly agent?: string;
}

/** What callers append. */
export type NewEvent = EventContext &
  (
    | SessionEvent
    | PromptEvent
    | SubagentEvent
    | CallEvent
    | ResultEvent
    | ChangesEvent
    | RefusalEvent
    | PermissionEvent
    | ApprovalEvent
    | UndoEvent
    | NoticeEvent
    | FaultEvent
    | CheckEvent
    | ConfinementEvent
    | UsageEvent
    | JudgementEvent
    | GapEvent
  );

/** An event for the log, before its session is added. */
export type EventDraft<Event = NewEvent> = Event extends NewEvent ? Omit<Event, 'session'> : never;

/** What the log says about itself. Callers cannot append these. */
export type OwnEvent = EventContext & (BreakEvent | PruneEvent);

/** An event that is redacted and ready to store or review. */
export type AuditEvent = (NewEvent | OwnEvent) & { readonly id: string; readonly ts: string };
export type EventOf<Kind extends AuditEvent['kind']> = Extract<AuditEvent, { kind: Kind }>;

interface ChainLink {
  /** SHA-256 of the event's line without this field. */
  readonly hash: string;
  readonly v: number;
  readonly seq: number;
  /** The hashes of the event before it in the log, and in its session. */
  readonly prev: string;
  readonly sessionPrev: string;
}

export type StoredEvent = AuditEvent & ChainLink;
