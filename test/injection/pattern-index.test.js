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

test('the index passes over no place where a pattern matches', () => {
  let matches = 0;
  const property = fc.property(fc.array(pattern, { minLength: 1, maxLength: 4 }), text, (patterns, words) => {
    const passage = new Passage(words.join(' '), () => new Set());
    const startsOf = new PatternIndex(patterns).startsIn(passage);
    for (const one of patterns) {
      const matching = [...passage.words.keys()].filter((at) => one.match(passage, at) !== undefined);
      matches += matching.length;
      expect([...startsOf(one)]).toEqual(expect.arrayContaining(matching));
    }
  });
  fc.assert(property, { seed: 24, numRuns: 1000 });
  expect(matches).toBeGreaterThan(1000);
});

test('a pattern is not tried in a text that lacks one of its slots', () => {
  const one = new Pattern('go ~2 red|blue yellow');
  const startsIn = (words) => [...new PatternIndex([one]).startsIn(new Passage(words, () => new Set()))(one)];
  expect(startsIn('go red go blue')).toEqual([]);
  expect(startsIn('go red go red go red go blue yellow')).toEqual([4, 5, 6, 7, 8]);
});
