import type { Finding } from './decision.js';
import type { EffectKind } from './effect.js';
import type { SecretMemory } from './secret.js';

/** What happened earlier in the session that a call belongs to. Answers are looked up when asked for. */
export interface SessionFacts {
  readonly id: string;
  readonly secrets?: SecretMemory;
  /** An earlier, different call that was refused for doing the same to the same thing, in one line. */
  refusedAlike(finding: Finding): string | undefined;
  /** Where the agent has read a likely prompt injection since the user last spoke: "the result of WebFetch". */
  injectionSource(): string | undefined;
  /** Whether a call that went ahead has connected to the host. */
  hasContacted(host: string): boolean;
  /** Whether a call was stopped under this id for `curfew approve`. */
  hasHeld(approvalId: string): boolean;
  /** Whether an earlier call that had this effect ended well. */
  succeededWith(kind: EffectKind, target: string): boolean;
}
