// Columns for text in any script. Unicode's tables take as long to load as Node does, so the build leaves this until used.
import stringWidth from 'string-width';

const graphemes = new Intl.Segmenter();

export const columnsOf = (text: string): number => stringWidth(text);

/** The longest start that takes at most `width` columns. It never splits a character. */
export function startWithin(text: string, width: number): string {
  let [kept, used] = ['', 0];
  for (const { segment } of graphemes.segment(text)) {
    used += stringWidth(segment);
    if (used > width) break;
    kept += segment;
  }
  return kept;
}
