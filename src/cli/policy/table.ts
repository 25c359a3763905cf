import { printable } from '../../base/text.js';
import type { Written } from '../../state/policy/layer.js';

const MAX_ALIGNED = 40;

/** A line for each entry: its key, its value and where it was written. */
export function entryLines(entries: readonly Written[]): string[] {
  const width = (column: 'key' | 'text'): number =>
    entries.reduce((widest, entry) => Math.min(MAX_ALIGNED, Math.max(widest, entry[column].length)), 0);
  const [keys, texts] = [width('key'), width('text')];
  return entries.map(({ key, text, origin }) => printable(`  ${key.padEnd(keys)}  ${text.padEnd(texts)}  ${origin}`));
}
