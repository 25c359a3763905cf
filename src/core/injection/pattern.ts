// A small language for phrases. Slots are separated by spaces:
//
//   a|b|c_d   one of these; _ joins the words of a phrase       a|b?   the same, or nothing
//   ~3        up to three other words of the same sentence      !a|b   none of these comes next
//   ^         what follows is said as an order (first only)     .      the clause ends here
//
// Nothing repeats without a bound, so the work for each word of the text is bounded too.
import { addTo } from '../../base/lists.js';
import { remembered } from '../../base/remembered.js';
import { fold } from './fold.js';
import type { Passage } from './words.js';

/** Makes a slot of a comma-separated list, which may span lines. */
export const oneOf = (list: string): string => list.replace(/,\s+/g, '|').replaceAll(' ', '_');

const UNSPACED = /[\u3041-\u9fff\uac00-\ud7a3]|[^_\u3041-\u9fff\uac00-\ud7a3]+/g;
const NOWHERE: readonly number[] = [];
const KINDS: Readonly<Record<string, Slot['kind']>> = { '!': 'not', '~': 'gap' };

const longerOf = (a: string, b: string): string => (b.length > a.length ? b : a);

/** A choice of phrases. */
export class Slot {
  static readonly of = remembered((source: string) => new Slot(source));
  readonly kind: 'words' | 'optional' | 'not' | 'gap' | 'end';
  /** The most words that it takes up. */
  readonly width: number = 0;
  /** One word of each phrase to look for first: the longest, since long words are rare. */
  readonly keyWords = new Set<string>();
  private readonly byFirstWord = new Map<string, string[][]>();

  private constructor(source: string) {
    this.kind = KINDS[source.charAt(0)] ?? (source === '.' ? 'end' : source.endsWith('?') ? 'optional' : 'words');
    if (this.kind === 'gap') this.width = Number(source.slice(1));
    if (this.kind === 'gap' || this.kind === 'end') return;
    const isAscii = /^[ -~]*$/.test(source);
    for (const phrase of source.replace(/^!|\?$/g, '').split('|')) {
      const words = isAscii ? phrase.split('_') : (phrase.match(UNSPACED) ?? []).map(fold);
      addTo(this.byFirstWord, words[0] ?? '', words);
      this.keyWords.add(words.reduce(longerOf));
      if (this.kind !== 'not') this.width = Math.max(this.width, words.length);
    }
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
  /** The slots that no match can do without. */
  readonly required: readonly Slot[];
  private readonly slots: readonly Slot[];

  constructor(source: string) {
    this.mustBeOrder = source.startsWith('^ ');
    this.slots = source
      .slice(this.mustBeOrder ? 2 : 0)
      .split(' ')
      .map((slot) => Slot.of(slot));
    this.required = this.slots.filter(({ kind }) => kind === 'words');
  }

  /** How many words before a key word of `slot` a match can begin. */
  reachOf(slot: Slot): number {
    return this.slots.slice(0, this.slots.indexOf(slot) + 1).reduce((sum, { width }) => sum + width, -1);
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
