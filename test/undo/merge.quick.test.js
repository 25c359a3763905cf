import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bytesOf, pathOf } from '../../src/base/file-names.ts';
import { mergeTexts } from '../../src/base/merge.ts';

const merged = (...texts) => mergeTexts(...texts.map((text) => Buffer.from(text)))?.toString();

test('edits to different lines all stand, whichever side made them', () => {
  const edits = fc.array(fc.tuple(fc.constantFrom('keep', 'change', 'delete'), fc.boolean()), {
    minLength: 1,
    maxLength: 12,
  });
  const property = fc.property(edits, (lines) => {
    const text = (isMade) =>
      lines
        .map(
          ([edit, side], at) =>
            `${at}\n${edit === 'keep' || !isMade(side) ? `old ${at}\n` : edit === 'change' ? `new ${at}\n` : ''}`,
        )
        .join('');
    expect(
      merged(
        text(() => false),
        text((side) => side),
        text((side) => !side),
      ),
    ).toBe(text(() => true));
  });
  fc.assert(property, { seed: 1 });
});

test.each([
  ['neighbouring lines', ['a\nb\n', 'A\nb\n', 'a\nB\n'], 'A\nB\n'],
  ['a line and one after it', ['a\n', 'a\nb\n', 'A\n'], 'A\nb\n'],
  ['the same line', ['a\n', 'b\n', 'c\n'], undefined],
  ['the same place', ['a\n', 'a\nb\n', 'a\nc\n'], undefined],
  ['a last line without its newline', ['a\n', 'a\nb\n', 'A'], undefined],
  ['bytes that are not text', ['\0a\nb\n', '\0A\nb\n', '\0a\nB\n'], undefined],
])('merging edits to %s', (_, texts, expected) => expect(merged(...texts)).toBe(expected));

test('any bytes survive being spelled as a path', () => {
  const bytes = fc.oneof(fc.uint8Array(), fc.constant(Buffer.from('a\uef80/\ufffd')));
  fc.assert(
    fc.property(bytes, (name) => bytesOf(pathOf(Buffer.from(name))).equals(name)),
    { seed: 1 },
  );
});
