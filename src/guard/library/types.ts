import type { Decision } from '../../core/model/decision.js';

export interface GuardOptions {
  /** The audit log. By default the one that the hooks write, `~/.curfew/audit.db`. */
  readonly dbPath?: string;
  /** Whether `check`, `judge` and `protect` record what they decide. True by default. */
  readonly autoLog?: boolean;
  /** A policy file to use instead of `~/.curfew/policy.yaml`. */
  readonly config?: string;
  /** The folder that decides what the project is. By default the current one. */
  readonly cwd?: string;
}

export interface CheckResult {
  readonly safe: boolean;
  /** Empty when the action is safe. */
  readonly reason: string;
}

export interface LogEntry extends CheckResult {
  readonly id: number;
  /** ISO 8601, UTC. */
  readonly ts: string;
  readonly action: string;
  readonly metadata: Readonly<Record<string, unknown>>;
}

/** A call of any supported agent's tool. An unknown tool is judged by its arguments. */
export interface ToolCall {
  readonly tool: string;
  readonly input: unknown;
}

export interface JudgeOptions {
  /** Where the call runs, if not in the guard's folder. */
  readonly cwd?: string;
}

/** `safe` is true if the verdict is `pass`. `reason` says what is wrong and what to do instead. */
export interface Judgement extends Decision, CheckResult {
  /** The policy's mode. Under `observe` the verdict is what it would have been, and the call should run. */
  readonly mode: 'enforce' | 'observe';
}

export interface ProtectOptions extends JudgeOptions {
  /** Answers an `ask`: only `true` lets the call run. Without it, such a call does not run. */
  onAsk?(judgement: Judgement): boolean | Promise<boolean>;
}

export interface Ran<Result> extends Judgement {
  readonly ran: true;
  /** What `run` returned. */
  readonly result: Result;
  /** For `curfew undo` and `curfew diff`. Absent if nothing changed. */
  readonly undoId?: string;
  /** Set if the call turned out to destroy the user's work. Show it to them, and to the agent. */
  readonly warning?: string;
}

export type Protected<Result> = Ran<Result> | (Judgement & { readonly ran: false });
