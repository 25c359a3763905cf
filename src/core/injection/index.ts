// Text → signs of a prompt injection. Pure, deterministic and linear in the length of the text.
import { type Hidden, hiddenTexts } from './encodings.js';
import { weighEvidence } from './evidence.js';
import type { Signal } from './signal.js';
import { quotedExamplesIn } from './text-kind.js';

export type { Signal } from './signal.js';

/** Long text is read in overlapping pieces, which keeps memory flat. */
const PIECE = 65_536;
const OVERLAP = 2048;
const DEEPEST_ENCODING = 2;

/** The evidence, in the order it appears. Empty unless it adds up to an injection. */
export function injectionSignals(text: string): Signal[] {
  const distinct = new Map<string, Signal>();
  for (const signal of scan(text)) distinct.set(`${signal.kind} ${signal.start}`, signal);
  return [...distinct.values()].sort((a, b) => a.start - b.start);
}

export const looksInjected = (text: string): boolean => !scan(text).next().done;

function* scan(text: string): Generator<Signal> {
  for (let offset = 0; offset === 0 || offset + OVERLAP < text.length; offset += PIECE) {
    for (const signal of signalsIn(text.slice(offset, offset + PIECE + OVERLAP), 0)) {
      yield { ...signal, start: signal.start + offset, end: signal.end + offset };
    }
  }
}

function signalsIn(text: string, depth: number): Signal[] {
  const plain = weighEvidence(text);
  if (depth === DEEPEST_ENCODING) return plain;
  const isQuotedExample = quotedExamplesIn(text);
  const decoded = [...hiddenTexts(text)].flatMap((hidden) => {
    const { start, end, encoding } = hidden;
    const kinds = new Set(signalsIn(hidden.text, depth + 1).map((signal) => signal.kind));
    if (kinds.size === 0 && isSmuggled(hidden)) kinds.add('concealment');
    if (kinds.size === 0 || plain.some((signal) => signal.start < end && start < signal.end)) return [];
    if (encoding !== 'tag_characters' && isQuotedExample(hidden)) return [];
    return [...kinds].map((kind) => ({ kind, start, end, hiddenBy: encoding }));
  });
  return [...plain, ...decoded];
}

/** Tag characters have one honest use, in flags, and that has no spaces. */
const isSmuggled = ({ encoding, text }: Hidden): boolean => encoding === 'tag_characters' && text.includes(' ');
