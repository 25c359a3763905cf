// Narrows down where patterns can match. Each is tried only near the words of whichever of its slots is rarest in the text.
import { addTo } from '../../base/lists.js';
import type { Pattern, Slot } from './pattern.js';
import type { Passage } from './words.js';

export class PatternIndex {
  private readonly slotsByKeyWord = new Map<string, Slot[]>();

  constructor(patterns: readonly Pattern[]) {
    for (const slot of new Set(patterns.flatMap(({ required }) => required)))
      for (const word of slot.keyWords) addTo(this.slotsByKeyWord, word, slot);
  }

  /** Gives, for a pattern, the indices of the words at which a match could begin. */
  startsIn(passage: Passage): (pattern: Pattern) => Iterable<number> {
    const places = new Map<string, number[]>();
    passage.words.forEach(({ text }, at) => {
      if (this.slotsByKeyWord.has(text)) addTo(places, text, at);
    });
    const counts = new Map<Slot, number>();
    const countOf = (slot: Slot): number => counts.get(slot) ?? 0;
    for (const [word, { length }] of places)
      for (const slot of this.slotsByKeyWord.get(word) ?? []) counts.set(slot, countOf(slot) + length);

    return (pattern) => {
      if (!pattern.required.every(countOf)) return [];
      const rarest = pattern.required.reduce((a, b) => (countOf(b) < countOf(a) ? b : a));
      const reach = pattern.reachOf(rarest);
      const starts = new Set<number>();
      for (const word of rarest.keyWords)
        for (const place of places.get(word) ?? [])
          for (let at = Math.max(0, place - reach); at <= place; at++) starts.add(at);
      return starts;
    };
  }
}
