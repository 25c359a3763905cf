// Finds a secret again once its value is known, where nothing around it shows that it is one.
import type { SecretSpan } from './span.js';
import { MIN_SECRET_LENGTH as HEAD, isDistinctive } from './values.js';

/** Up to this many, searching for each is quicker than looking up every position. */
const FEW = 32;

/** `toLowerCase` alone can change a text's length. */
const lowerAscii = (text: string): string => text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());

/** Any number of values, by their first characters. */
export class KnownValues {
  private readonly byHead = new Map<string, Set<string>>();
  private count = 0;

  constructor(values: readonly string[] = []) {
    for (const value of values) this.add(value);
  }

  get size(): number {
    return this.count;
  }

  get values(): string[] {
    return [...this.byHead.values()].flatMap((alike) => [...alike]);
  }

  add(value: string): void {
    if (!isDistinctive(value)) return;
    const head = lowerAscii(value.slice(0, HEAD));
    const alike = this.byHead.get(head) ?? new Set();
    if (!alike.has(value)) this.count++;
    this.byHead.set(head, alike.add(value));
  }

  /** In any letter case, as a host's name is changed, and also where the text was cut in the middle of one. */
  occurrencesIn(text: string): SecretSpan[] {
    if (this.count === 0 || text.length < HEAD) return [];
    const lower = lowerAscii(text);
    const spans: SecretSpan[] = [];
    for (const start of this.startsIn(lower)) {
      for (const value of this.byHead.get(lower.slice(start, start + HEAD)) ?? []) {
        let length = HEAD;
        while (length < value.length && lower[start + length] === lowerAscii(value.charAt(length))) length++;
        const isCut = !/\w/.test(text.charAt(start + length)) && isDistinctive(value.slice(0, length));
        if (length === value.length || isCut) spans.push({ start, end: start + length, kind: 'token' });
      }
    }
    return spans;
  }

  private *startsIn(lower: string): Generator<number> {
    if (this.byHead.size > FEW) {
      for (let at = 0; at + HEAD <= lower.length; at++) if (this.byHead.has(lower.slice(at, at + HEAD))) yield at;
      return;
    }
    for (const head of this.byHead.keys())
      for (let at = lower.indexOf(head); at >= 0; at = lower.indexOf(head, at + HEAD)) yield at;
  }
}
