import type { Environment } from '../../base/environment.js';
import type { Call } from '../../core/model/call.js';

/** A tool call that an agent once made. */
export interface PastCall {
  /** The same for a call that a resumed or forked session copied. */
  readonly id: string;
  readonly session: string;
  /** The subagent's type or id; absent for the main agent. */
  readonly subagent?: string;
  /** ISO 8601. */
  readonly time?: string;
  /** The folder that this transcript started in. */
  readonly startDir: string;
  readonly call: Call;
}

/** Gives the calls in each line of one file, in order. It throws on a line that it needs but cannot read. */
export type LineReader = (line: Buffer) => readonly PastCall[];

/** How one agent keeps its transcripts, as JSON Lines. To add an agent, list its format in formats.ts. */
export interface TranscriptFormat {
  /** The product's name. */
  readonly agent: string;
  /** Every `.jsonl` file below it is read, in the order of their paths. */
  folder(env: Environment): string;
  /** Lines of another agent's transcript must yield nothing. */
  open(): LineReader;
}
