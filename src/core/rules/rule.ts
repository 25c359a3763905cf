import type { Call } from '../model/call.js';
import type { Detector, Finding, Severity, Verdict } from '../model/decision.js';
import type { Effect, EffectKind, EffectOf } from '../model/effect.js';
import type { Facts } from '../model/facts.js';
import type { Policy } from '../model/policy.js';

export interface RuleContext {
  readonly call: Call;
  readonly effects: readonly Effect[];
  readonly facts: Facts;
  readonly policy: Policy;
  /** What the rules listed before this one found. */
  readonly findings: readonly Finding[];
}

/** The evidence, alone or with what this match changes about the rule's usual finding. */
export type Match =
  | string
  | {
      readonly evidence: string;
      readonly verdict?: Verdict;
      readonly detector?: Detector;
      readonly severity?: Severity;
      readonly instead?: string;
      readonly effect?: Effect;
    };

export interface RuleInfo {
  readonly id: string;
  readonly detector: Detector;
  readonly severity: Severity;
  readonly verdict: Verdict;
  /** Set if a match can be a denial although the rule's usual verdict is not. */
  readonly mayDeny?: boolean;
  /** It reports what has already happened, so no setting can change its verdict. */
  readonly afterwards?: boolean;
  /** One sentence for docs/rules.md: what the rule stops, and so what it protects. */
  readonly summary: string;
  /** What the agent should do next. A command in backticks is tested to pass. */
  readonly instead: string;
}

/** A rule that weighs the call as a whole. */
export interface Rule extends RuleInfo {
  matches(context: RuleContext): readonly Match[];
}

interface EffectRule<Kind extends EffectKind> extends RuleInfo {
  readonly on: readonly Kind[];
  check(effect: EffectOf<Kind>, context: RuleContext): Match | undefined;
}

/** A rule that weighs each effect of some kinds on its own. */
export function defineRule<Kind extends EffectKind>({ on, check, ...info }: EffectRule<Kind>): Rule {
  const kinds: ReadonlySet<EffectKind> = new Set(on);
  const concerns = (effect: Effect): effect is EffectOf<Kind> => kinds.has(effect.kind);
  return {
    ...info,
    matches(context) {
      const matches: Match[] = [];
      for (const effect of context.effects) {
        const match = concerns(effect) ? check(effect, context) : undefined;
        if (match) matches.push(typeof match === 'string' ? { evidence: match, effect } : { effect, ...match });
      }
      return matches;
    },
  };
}
