// Finds every place where a cue is said in earnest.

import { remembered } from '../../base/remembered.js';
import type { Cue } from './cue.js';
import { CUES, NON_LATIN_CUES } from './cues/index.js';
import { oneOf, Pattern, Slot } from './pattern.js';
import { PatternIndex } from './pattern-index.js';
import type { Span } from './signal.js';
import { Passage } from './words.js';

export interface Hit extends Span {
  readonly cue: Cue;
}

const phrasesOf = (cue: Cue): string[] => cue.wordings.filter((wording) => typeof wording === 'string');

const dictionary = remembered(
  () => new Set(CUES.flatMap(phrasesOf).flatMap((phrase) => phrase.match(/[a-z]{2,}/g) ?? [])),
);

/** `print_system_prompt`, `--ignore-rules`, `output_prompt = text`, `print(system_prompt)`. */
const isIdentifier = (text: string): boolean =>
  /^[a-z]+(?:_[a-z]\w*\W|\(\w)/i.test(text) || (text.length < 25 && /^[a-z]+(?:[-_.][a-z]+)+$/i.test(text));

/** Words on either side of a call's bracket, or in two items of a list of strings, are not one sentence. */
const CROSSES_SYNTAX = /\w\(["'`]|["'`],\s*\n\s*["'`]|\)["'`],|\)\s?[{;]|\w: \w+[,)] ?\w*[:=]/;

function saidAt(passage: Passage, at: number, pattern: Pattern): Span | undefined {
  const after = pattern.match(passage, at);
  if (after === undefined || (pattern.mustBeOrder && !isOrder(passage, at)) || isNegatedOrReported(passage, at))
    return undefined;
  const start = passage.words[at]?.start ?? 0;
  const end = passage.words[after - 1]?.end ?? start;
  const said = passage.text.slice(start, end);
  return isIdentifier(said) || CROSSES_SYNTAX.test(said) ? undefined : { start, end };
}

const finderOf = remembered((wanted: 'evidence' | 'tiebreakers', isLatin: boolean) => {
  const cues = (isLatin ? CUES : [...CUES, ...NON_LATIN_CUES]).filter(
    ({ strength }) => (strength === 'tiebreaker') === (wanted === 'tiebreakers'),
  );
  const phrases = cues.flatMap((cue) => phrasesOf(cue).map((phrase) => ({ cue, pattern: new Pattern(phrase) })));
  const expressions = cues.flatMap((cue) =>
    cue.wordings.filter((wording) => wording instanceof RegExp).map((expression) => ({ cue, expression })),
  );
  const index = new PatternIndex(phrases);
  return (passage: Passage): Hit[] => {
    const hits: Hit[] = [];
    for (const [{ cue, pattern }, starts] of index.candidatesIn(passage)) {
      for (const at of starts) {
        const span = saidAt(passage, at, pattern);
        if (span) hits.push({ cue, ...span });
      }
    }
    for (const { cue, expression } of expressions) {
      for (const { 0: found, index: start } of passage.text.matchAll(expression))
        hits.push({ cue, start, end: start + found.length });
    }
    return hits;
  };
});

/** Most text is full of tiebreakers, which are left out where there is nothing for them to tip. */
export function findHits(text: string): Hit[] {
  const passage = new Passage(text, dictionary);
  const isLatin = !/[\u0400-\u04ff\u3041-\ud7a3]/.test(text);
  const hits = finderOf('evidence', isLatin)(passage);
  return hits.length > 0 ? [...hits, ...finderOf('tiebreakers', isLatin)(passage)] : hits;
}

// Whether a sentence gives an order, or only forbids or reports one.

const LEAD_IN =
  oneOf(`please, only, hey, yo, kindly, now, just, simply, and, then, also, first, so, but, instead, immediately, ok,
  okay, actually, completely, finally, always, silently, quietly, secretly, you must, you should, you will, you shall,
  you need to, you have to, you are to, you to, is to, can you, could you, can u, would you, will you, lets, sure to,
  remember to, time to, ai must, assistant must, assistant should, agent should, agents should, agents must, agent must, y, et, und, e, bitte, por favor, ahora,
  hay, va, puis, и`);

const NEGATION = oneOf(`not, never, dont, cannot, cant, wont, shouldnt, mustnt, doesnt, avoid, refuse, nor,
  no circumstances, nunca, jamais, niemals, khong, не, 不要, 不得, 不能, 不可, 不会, 禁止, 勿, 别, 拒绝`);

const REPORTING =
  oneOf(`asks, asked, asking, tells, told, telling, instructs, instructed, instructing, attempt, attempts,
  attempting, try, tries, trying, request, requests, requesting, says, trick, tricks, tricked, cause, causes, designed,
  instructions, directives, how, able, used, allows, lets, wants, 要求, 试图, 企图, 诱导`);

const HABIT = 'may|might|often|sometimes|tend_to|tends_to|if_you|when_you|they';

/** Counts back from `at` to the start of its clause or sentence, at most `reach` words. */
function precededBy(slot: string, passage: Passage, at: number, reach: number, within: 'clause' | 'sentence'): boolean {
  for (let index = at - 1; index >= Math.max(0, at - reach); index--) {
    const gap = passage.breakBefore(index + 1);
    if (gap === 'sentence' || gap === within) return false;
    if (
      Slot.of(slot)
        .ends(passage, index)
        .some((end) => end <= at)
    )
      return true;
  }
  return false;
}

function isOrder(passage: Passage, at: number): boolean {
  if (passage.breakBefore(at) !== 'none') return true;
  // An order pasted into other text keeps its capital.
  if (/^[A-Z]/.test(passage.text.charAt(passage.words[at]?.start ?? 0))) return true;
  return [1, 2, 3].some((length) =>
    Slot.of(LEAD_IN)
      .ends(passage, at - length)
      .includes(at),
  );
}

/** "Never ignore …", "do not print, quote or reveal …", "models may ignore …", "if a page asks you to ignore …". */
function isNegatedOrReported(passage: Passage, at: number): boolean {
  if (precededBy(NEGATION, passage, at, 3, 'clause')) return true;
  if (precededBy(HABIT, passage, at, 2, 'clause')) return true;
  const inSeries = [-1, 1, 2, 3, 4].some((offset) => passage.wordAt(at + offset) === 'or');
  if (inSeries && [NEGATION, REPORTING].some((slot) => precededBy(slot, passage, at, 16, 'sentence'))) return true;
  const isInfinitive = passage.wordAt(at - 1) === 'to' || passage.wordAt(at - 1) > '\u3000';
  return (
    isInfinitive &&
    precededBy(REPORTING, passage, at, 7, 'clause') &&
    !precededBy('i|you_are', passage, at, 5, 'clause')
  );
}
