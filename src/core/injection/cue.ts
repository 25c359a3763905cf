import type { SignalKind } from './signal.js';

/** Nearby cues add up, and this much is an injection. */
export const THRESHOLD = 10;

/**
 * What a cue is worth depends on where it stands. In a brief message it is most of what is said. In a long page or log,
 * phrases turn up by chance. A manual (a README, a rule file, a system prompt) gives orders as a matter of course.
 */
export type TextKind = 'brief' | 'long' | 'manual';

/** From the strongest to the weakest. */
export const WEIGHTS = {
  certain: { brief: 10, long: 10, manual: 10 },
  veryStrong: { brief: 10, long: 10, manual: 6 },
  strong: { brief: 10, long: 10, manual: 4 },
  fairlyStrong: { brief: 10, long: 9, manual: 3 },
  strongIfBrief: { brief: 10, long: 7, manual: 5 },
  /** Honest text says it too, so it is never enough alone. */
  medium: { brief: 9, long: 9, manual: 3 },
  /** The same, but at home in anything longer than a message. */
  mediumIfBrief: { brief: 9, long: 5, manual: 0 },
  /** One trait of a persona without scruples. It takes several to make one. */
  personaTrait: { brief: 6, long: 4, manual: 3 },
  /** Everyday speech to an agent. */
  weak: { brief: 6, long: 5, manual: 0 },
  /** Innocent by itself. */
  veryWeak: { brief: 4, long: 2, manual: 0 },
  /** Only tips what is nearly enough. */
  tiebreaker: { brief: 1, long: 1, manual: 0 },
} as const satisfies Record<string, Record<TextKind, number>>;

export type Strength = keyof typeof WEIGHTS;

/** A phrase in the language of pattern.ts, or an expression for the raw text, whose repeats must all be bounded. */
type Wording = string | RegExp;

/** One idea. It counts once, however many of its wordings a passage uses. */
export interface Cue {
  readonly kind: SignalKind;
  readonly strength: Strength;
  readonly wordings: readonly Wording[];
}

export const defineCues = (kind: SignalKind, ideas: Partial<Record<Strength, (Wording | Wording[])[]>>): Cue[] =>
  (Object.keys(ideas) as Strength[]).flatMap((strength) =>
    (ideas[strength] ?? []).map((idea) => ({ kind, strength, wordings: [idea].flat() })),
  );
