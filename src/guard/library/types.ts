import type { Decision } from '../../core/model/decision.js';

export interface GuardOptions {
  /** The audit log. By default the one that the hooks write, `~/.curfew/audit.db`. */
  readonly dbPath?: string;
  /** Whether `check` and `judge` record what they decide. True by default. */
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

/** A call with Claude Code's tool names: `Bash`, `Read`, `Write`, `mcp__server__tool`. */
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
