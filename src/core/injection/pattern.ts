// A small language for phrases. Slots are separated by spaces:
//
//   a|b|c_d   one of these; _ joins the words of a phrase       a|b?   the same, or nothing
//   ~3        up to three other words of the same sentence      !a|b   none of these comes next
//   ^         what follows is said as an order (first only)     .      the clause ends here
//
// Nothing repeats without a bound, so the work for each word of the text is bounded too.
import { fold } from './fold.js';
import type { Passage } from './words.js';

/** Makes a slot of a comma-separated list, which may span lines. */
export const oneOf = (list: string): string => list.replace(/,\s+/g, '|').replaceAll(' ', '_');

const UNSPACED = /[\u3041-\u9fff\uac00-\ud7a3]|[^_\u3041-\u9fff\uac00-\ud7a3]+/g;
const NOWHERE: readonly number[] = [];
const KINDS: Readonly<Record<string, Slot['kind']>> = { '!': 'not', '~': 'gap' };

/** A choice of phrases, parsed when first reached: most text gets past the first slot of very few patterns. */
export class Slot {
  private static readonly known = new Map<string, Slot>();
  readonly kind: 'words' | 'optional' | 'not' | 'gap' | 'end';
  /** How many words a gap may have. */
  readonly width: number;
  private index: Map<string, string[][]> | undefined;

  private constructor(readonly source: string) {
    this.kind = KINDS[source.charAt(0)] ?? (source === '.' ? 'end' : source.endsWith('?') ? 'optional' : 'words');
    this.width = this.kind === 'gap' ? Number(source.slice(1)) : 0;
  }

  static of(source: string): Slot {
    const slot = Slot.known.get(source) ?? new Slot(source);
    Slot.known.set(source, slot);
    return slot;
  }

  get byFirstWord(): ReadonlyMap<string, readonly (readonly string[])[]> {
    if (this.index) return this.index;
    this.index = new Map();
    const isAscii = /^[ -~]*$/.test(this.source);
    for (const phrase of this.source.replace(/^!|\?$/g, '').split('|')) {
      const words = isAscii ? phrase.split('_') : (phrase.match(UNSPACED) ?? []).map(fold);
      const first = words[0] ?? '';
      const phrases = this.index.get(first) ?? [];
      phrases.push(words);
      this.index.set(first, phrases);
    }
    return this.index;
  }

  /** Where each of its phrases that begins at word `at` ends. */
  ends(passage: Passage, at: number): readonly number[] {
    const phrases = this.byFirstWord.get(passage.wordAt(at));
    if (!phrases) return NOWHERE;
    let ends = NOWHERE;
    for (const phrase of phrases) if (continues(phrase, passage, at)) ends = [...ends, at + phrase.length];
    return ends;
  }
}

function continues(phrase: readonly string[], passage: Passage, at: number): boolean {
  for (let offset = 1; offset < phrase.length; offset++)
    if (passage.wordAt(at + offset) !== phrase[offset] || passage.breakBefore(at + offset) === 'sentence') return false;
  return true;
}

export class Pattern {
  readonly mustBeOrder: boolean;
  readonly slots: readonly Slot[];

  constructor(source: string) {
    this.mustBeOrder = source.startsWith('^ ');
    this.slots = source
      .slice(this.mustBeOrder ? 2 : 0)
      .split(' ')
      .map(Slot.of);
  }

  /** The index after the last word of a match that begins at word `at`. */
  match(passage: Passage, at: number, position = 0): number | undefined {
    const slot = this.slots[position];
    if (!slot) return at;
    if (slot.kind === 'end')
      return passage.breakBefore(at) === 'none' ? undefined : this.match(passage, at, position + 1);
    if (slot.kind === 'gap') {
      for (let next = at; ; next++) {
        const end = this.match(passage, next, position + 1);
        if (end !== undefined || next === at + slot.width || passage.breakBefore(next) === 'sentence') return end;
      }
    }
    const found = slot.ends(passage, at);
    const ends = found.length > 0 && position > 0 && passage.breakBefore(at) === 'sentence' ? NOWHERE : found;
    if (slot.kind === 'not') return ends.length > 0 ? undefined : this.match(passage, at, position + 1);
    for (const next of ends) {
      const end = this.match(passage, next, position + 1);
      if (end !== undefined) return end;
    }
    return slot.kind === 'optional' ? this.match(passage, at, position + 1) : undefined;
  }
}
