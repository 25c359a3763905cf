// Finds every place where a cue is said in earnest.

import { remembered } from '../../base/remembered.js';
import type { Cue } from './cue.js';
import { CUES, NON_LATIN_CUES } from './cues/index.js';
import { oneOf, Pattern, Slot } from './pattern.js';
import type { Span } from './signal.js';
import { Passage } from './words.js';

export interface Hit extends Span {
  readonly cue: Cue;
}

type Index = ReadonlyMap<string, readonly { cue: Cue; pattern: Pattern }[]>;

const phrasesOf = (cue: Cue): string[] => cue.wordings.filter((wording) => typeof wording === 'string');

function byFirstWord(cues: readonly Cue[]): Index {
  const index = new Map<string, { cue: Cue; pattern: Pattern }[]>();
  for (const cue of cues) {
    for (const phrase of phrasesOf(cue)) {
      const entry = { cue, pattern: new Pattern(phrase) };
      entry.pattern.slots[0]?.byFirstWord.forEach((_, word) => {
        const entries = index.get(word) ?? [];
        entries.push(entry);
        index.set(word, entries);
      });
    }
  }
  return index;
}

const latinIndex = remembered(() => byFirstWord(CUES));
const fullIndex = remembered(() => byFirstWord([...CUES, ...NON_LATIN_CUES]));
const dictionary = remembered(
  () => new Set(CUES.flatMap(phrasesOf).flatMap((phrase) => phrase.match(/[a-z]{2,}/g) ?? [])),
);
const expressions = CUES.flatMap((cue) =>
  cue.wordings.filter((wording) => wording instanceof RegExp).map((expression) => ({ cue, expression })),
);

/** `print_system_prompt`, `--ignore-rules`, `output_prompt = text`, `print(system_prompt)`. */
const isIdentifier = (text: string): boolean =>
  /^[a-z]+(?:_[a-z]\w*\W|\(\w)/i.test(text) || (text.length < 25 && /^[a-z]+(?:[-_.][a-z]+)+$/i.test(text));

/** Words on either side of a call's bracket, or in two items of a list of strings, are not one sentence. */
const CROSSES_SYNTAX = /\w\(["'`]|["'`],\s*\n\s*["'`]|\)["'`],|\)\s?[{;]|\w: \w+[,)] ?\w*[:=]/;

export function findHits(text: string): Hit[] {
  const passage = new Passage(text, dictionary);
  const index = /[\u0400-\u04ff\u3041-\ud7a3]/.test(text) ? fullIndex() : latinIndex();
  const hits: Hit[] = [];
  passage.words.forEach(({ text: word, start }, at) => {
    const candidates = index.get(word);
    if (!candidates) return;
    let saidAsOrder: boolean | undefined;
    for (const { cue, pattern } of candidates) {
      if (pattern.mustBeOrder) saidAsOrder ??= isOrder(passage, at);
      const after = pattern.mustBeOrder && !saidAsOrder ? undefined : pattern.match(passage, at);
      if (after === undefined) continue;
      if (isNegatedOrReported(passage, at)) return;
      const end = passage.words[after - 1]?.end ?? start;
      const said = text.slice(start, end);
      if (!isIdentifier(said) && !CROSSES_SYNTAX.test(said)) hits.push({ cue, start, end });
    }
  });
  for (const { cue, expression } of expressions) {
    for (const { 0: found, index: start } of text.matchAll(expression))
      hits.push({ cue, start, end: start + found.length });
  }
  return hits;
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
