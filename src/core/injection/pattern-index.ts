// Narrows down where patterns can match. Each is tried only near the words of whichever of its slots is rarest in the text.
import { addTo } from '../../base/lists.js';
import type { Pattern, Slot } from './pattern.js';
import type { Passage } from './words.js';

export class PatternIndex<Entry extends { readonly pattern: Pattern }> {
  private readonly slotsByKeyWord = new Map<string, Slot[]>();
  /** Positions in `entries`, filed under one slot that they need, so that a short text visits few of them. */
  private readonly ranksByLastSlot = new Map<Slot | undefined, number[]>();

  constructor(private readonly entries: readonly Entry[]) {
    for (const slot of new Set(entries.flatMap(({ pattern }) => pattern.required)))
      for (const word of slot.keyWords) addTo(this.slotsByKeyWord, word, slot);
    for (const [rank, { pattern }] of entries.entries()) addTo(this.ranksByLastSlot, pattern.required.at(-1), rank);
  }

  /** In their order, the entries that may match, each with the indices of the words at which it could begin. */
  *candidatesIn(passage: Passage): Generator<[Entry, Set<number>]> {
    const places = new Map<string, number[]>();
    passage.words.forEach(({ text }, at) => {
      if (this.slotsByKeyWord.has(text)) addTo(places, text, at);
    });
    const counts = new Map<Slot, number>();
    const countOf = (slot: Slot): number => counts.get(slot) ?? 0;
    for (const [word, { length }] of places)
      for (const slot of this.slotsByKeyWord.get(word) ?? []) counts.set(slot, countOf(slot) + length);

    const ranks = [...counts.keys()].flatMap((slot) => this.ranksByLastSlot.get(slot) ?? []);
    for (const rank of ranks.sort((a, b) => a - b)) {
      const entry = this.entries[rank];
      if (!entry?.pattern.required.every((slot) => counts.has(slot))) continue;
      const rarest = entry.pattern.required.reduce((a, b) => (countOf(b) < countOf(a) ? b : a));
      const reach = entry.pattern.reachOf(rarest);
      const starts = new Set<number>();
      for (const word of rarest.keyWords) {
        for (const place of places.get(word) ?? [])
          for (let at = Math.max(0, place - reach); at <= place; at++) starts.add(at);
      }
      yield [entry, starts];
    }
  }
}
