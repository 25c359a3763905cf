// Whether a sentence gives an order, or only forbids or reports one.
import { oneOf, Slot } from './pattern.js';
import type { Passage } from './words.js';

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

export function isOrder(passage: Passage, at: number): boolean {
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
export function isDisowned(passage: Passage, at: number): boolean {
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
