// What an agent tells its hooks and what Curfew answers, in terms that every agent shares.

import type { Fields } from '../../base/fields.js';
import type { Call } from '../../core/model/call.js';
import type { RefusalEvent, SubagentEvent } from '../../core/model/event.js';

export type SubagentLink = Pick<SubagentEvent, 'type' | 'description' | 'brief' | 'parent' | 'callId'>;

export interface Subagent {
  readonly id: string;
  readonly type?: string;
  /** The session or subagent that started it, from an agent that does not say which. It is the envelope's `session` too. */
  readonly startedBy?: string;
  /** Looks up who started it and why. Undefined while the agent has not written that down. */
  link?(): SubagentLink | undefined;
}

export interface Envelope {
  readonly session: string;
  /** Absolute. */
  readonly cwd: string;
  /** Where the session began, if the agent says. Otherwise its first recorded event decides. */
  readonly startDir?: string;
  /** The other folders that are open beside it. */
  readonly workspace?: readonly string[];
  readonly subagent?: Subagent;
}

/**
 * What would become of an `ask`: the user is `prompted`; is there, but chose to have prompts `skipped`;
 * or the question is `impossible` to show.
 */
export type Asking = 'prompted' | 'skipped' | 'impossible';

export interface BeforeCall {
  readonly kind: 'call';
  readonly callId?: string;
  readonly call: Call;
  readonly asking: Asking;
  /** The agent is carrying out, as this call, a shell call that it has already sent under the same id. */
  readonly restated?: boolean;
}

export interface AfterCall {
  readonly kind: 'result';
  readonly callId?: string;
  readonly call: Call;
  readonly ok: boolean;
  readonly durationMs?: number;
  /** The result as the agent sent it. */
  readonly output: unknown;
  /** The part of it that the model reads. */
  readonly shown: unknown;
  /** Whether a reply's `output` takes its place. */
  readonly replaceable: boolean;
  /** The subagent that the call started. */
  readonly started?: SubagentLink & { readonly id: string };
}

/** A call that is over. `by` and `message` say why it did not run, should it turn out that it did not. */
export interface EndedCall extends Pick<RefusalEvent, 'callId' | 'tool' | 'by' | 'message'> {
  readonly input: Fields;
}

export interface SessionChange {
  readonly kind: 'session';
  readonly phase: 'start' | 'end';
  readonly reason?: string;
  readonly model?: string;
  /** What the session was asked to do, from an agent that has no event for that. */
  readonly task?: string;
}

export type Happening =
  | BeforeCall
  | AfterCall
  | SessionChange
  /** `typed`: a person typed it, as far as the agent says. */
  | { readonly kind: 'prompt'; readonly text: string; readonly typed: boolean }
  | { readonly kind: 'background'; readonly text: string }
  | { readonly kind: 'subagent'; readonly phase: 'start' | 'stop' }
  /** `waiting`: the question has gone unanswered for a while. */
  | { readonly kind: 'permission'; readonly tool: string; readonly waiting?: boolean }
  | { readonly kind: 'ended'; readonly calls: readonly EndedCall[] }
  /** A settings file changed, and the agent is about to take it up. With `addsFolder`, it is a folder that the user added. */
  | { readonly kind: 'settings'; readonly file: string; readonly addsFolder?: boolean };

export type HookEvent = Envelope & Happening;

/** An empty reply lets things take their course. */
export interface Reply {
  /** Holds back a call or a change of settings. */
  readonly stop?: { readonly verdict: 'ask' | 'deny'; readonly reason: string };
  readonly toAgent?: string;
  readonly toUser?: string;
  /** Replaces the input of a call that goes ahead. The agent's own permissions still judge it. */
  readonly input?: Fields;
  /** Replaces a result, in the same shape. */
  readonly output?: unknown;
}
