// Where a secret stands in a text.
import { isReference } from './values.js';

export interface SecretSpan {
  readonly start: number;
  readonly end: number;
  /**
   * A `token`, `key` or `url` is secret by its own shape, a `named` value by the name before it, and an `argument` by
   * the program that takes it. A `guess` only looks random, in a place where a secret might stand.
   */
  readonly kind: 'token' | 'key' | 'url' | 'named' | 'argument' | 'guess';
  readonly name?: string;
}

/** Hiding a switch, or a variable that names a secret, would only cost the reader. */
const NO_SECRET = /^(?:\[redacted\]|\[masked(?: by Curfew\])?|[[{]|true|false|null|none|undefined)?$/;

export const hidesNothing = (text: string, start: number, end: number): boolean => {
  const value = text.slice(start, end);
  return NO_SECRET.test(value) || (value.startsWith('$') && text[start - 1] !== "'" && isReference(value));
};

/** The first group that took part in a match with indices. */
export function spanOf(match: RegExpExecArray, kind: SecretSpan['kind'], name?: string): SecretSpan | undefined {
  const [start = 0, end = 0] = match.indices?.slice(1).find(Boolean) ?? [];
  return hidesNothing(match.input, start, end) ? undefined : { start, end, kind, name };
}

export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** In order, with overlapping spans made one. */
export function joined<Span extends Pick<SecretSpan, 'start' | 'end'>>(found: readonly Span[]): Span[] {
  const spans: Span[] = [];
  for (const span of found.toSorted((a, b) => a.start - b.start)) {
    const last = spans.at(-1);
    if (!last || span.start >= last.end) spans.push(span);
    else spans[spans.length - 1] = { ...last, end: Math.max(last.end, span.end) };
  }
  return spans;
}

/** The text with `standIn` for each of the spans, which are in order and do not overlap. */
export function replaced(text: string, spans: readonly Pick<SecretSpan, 'start' | 'end'>[], standIn: string): string {
  let kept = '';
  let at = 0;
  for (const { start, end } of spans) {
    kept += text.slice(at, start) + standIn;
    at = end;
  }
  return kept + text.slice(at);
}
