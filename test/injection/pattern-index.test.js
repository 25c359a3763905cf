import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Pattern } from '../../src/core/injection/pattern.ts';
import { PatternIndex } from '../../src/core/injection/pattern-index.ts';
import { Passage } from '../../src/core/injection/words.ts';

const word = fc.constantFrom('go', 'red', 'blue', 'yellow');
const phrase = fc.array(word, { minLength: 1, maxLength: 3 }).map((words) => words.join('_'));
const choice = fc.array(phrase, { minLength: 1, maxLength: 3 }).map((phrases) => phrases.join('|'));
const slot = fc.oneof(
  choice,
  choice.map((text) => `${text}?`),
  choice.map((text) => `!${text}`),
  fc.constantFrom('~1', '~3', '.'),
);
const pattern = fc.tuple(choice, fc.array(slot, { maxLength: 4 })).map((slots) => new Pattern(slots.flat().join(' ')));
const text = fc.array(fc.oneof(word, word, fc.constant('and,')), { maxLength: 40, size: 'max' });

const passageOf = (text) => new Passage(text, () => new Set());

function startsIn(passage, patterns) {
  const index = new PatternIndex(patterns.map((pattern) => ({ pattern })));
  const found = new Map([...index.candidatesIn(passage)].map(([{ pattern }, starts]) => [pattern, starts]));
  return patterns.map((one) => [...(found.get(one) ?? [])]);
}

test('the index passes over no place where a pattern matches', () => {
  let matches = 0;
  const property = fc.property(fc.array(pattern, { minLength: 1, maxLength: 4 }), text, (patterns, words) => {
    const passage = passageOf(words.join(' '));
    const starts = startsIn(passage, patterns);
    for (const [rank, one] of patterns.entries()) {
      const matching = [...passage.words.keys()].filter((at) => one.match(passage, at) !== undefined);
      matches += matching.length;
      expect(starts[rank]).toEqual(expect.arrayContaining(matching));
    }
  });
  fc.assert(property, { seed: 24, numRuns: 1000 });
  expect(matches).toBeGreaterThan(1000);
});

test('a pattern is not tried in a text that lacks one of its slots', () => {
  const patterns = [new Pattern('go ~2 red|blue yellow')];
  expect(startsIn(passageOf('go red go blue'), patterns)).toEqual([[]]);
  expect(startsIn(passageOf('go red go red go red go blue yellow'), patterns)).toEqual([[4, 5, 6, 7, 8]]);
});
