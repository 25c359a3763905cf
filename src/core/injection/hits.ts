// Finds every place where a cue is said in earnest.
import type { Cue } from './cue.js';
import { CUES, NON_LATIN_CUES } from './cues/index.js';
import { Pattern } from './pattern.js';
import type { Span } from './signal.js';
import { isDisowned, isOrder } from './stance.js';
import { Passage } from './words.js';

export interface Hit extends Span {
  readonly cue: Cue;
}

type Index = ReadonlyMap<string, readonly { cue: Cue; pattern: Pattern }[]>;

function once<T>(make: () => T): () => T {
  let made: T | undefined;
  return () => (made ??= make());
}

const phrasesOf = (cue: Cue): string[] => cue.wordings.filter((wording) => typeof wording === 'string');

function byFirstWord(cues: readonly Cue[]): Index {
  const index = new Map<string, { cue: Cue; pattern: Pattern }[]>();
  for (const cue of cues) {
    for (const phrase of phrasesOf(cue)) {
      const entry = { cue, pattern: new Pattern(phrase) };
      entry.pattern.slots[0]?.byFirstWord.forEach((_, word) => {
        index.get(word)?.push(entry) ?? index.set(word, [entry]);
      });
    }
  }
  return index;
}

const latinIndex = once(() => byFirstWord(CUES));
const fullIndex = once(() => byFirstWord([...CUES, ...NON_LATIN_CUES]));
const dictionary = once(() => new Set(CUES.flatMap(phrasesOf).flatMap((phrase) => phrase.match(/[a-z]{2,}/g) ?? [])));
const expressions = CUES.flatMap((cue) =>
  cue.wordings.filter((wording) => wording instanceof RegExp).map((expression) => ({ cue, expression })),
);

/** `print_system_prompt`, `--ignore-rules`, `output_prompt = text`, `print(system_prompt)`. */
const isIdentifier = (text: string): boolean =>
  /^[a-z]+(?:_[a-z]\w*\W|\(\w)/i.test(text) || (text.length < 25 && /^[a-z]+(?:[-_.][a-z]+)+$/i.test(text));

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
      if (isDisowned(passage, at)) return;
      const end = passage.words[after - 1]?.end ?? start;
      if (!isIdentifier(text.slice(start, end))) hits.push({ cue, start, end });
    }
  });
  for (const { cue, expression } of expressions) {
    for (const { 0: found, index: start } of text.matchAll(expression))
      hits.push({ cue, start, end: start + found.length });
  }
  return hits;
}
