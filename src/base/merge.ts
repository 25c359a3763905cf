// Merges two sets of edits to one text. Unlike git's merge, it lets edits to neighbouring lines both stand.
import { diffArrays } from 'diff';

const MAX_EDITED_LINES = 10_000;

/** The lines from `start` up to `end` of the base give way to `lines`. */
interface Edit {
  readonly start: number;
  end: number;
  readonly lines: string[];
}

export const isBinary = (bytes: Buffer): boolean => bytes.includes(0);

/** Each byte is one character, so that any encoding comes back as it was. */
export const linesOf = (bytes: Buffer): string[] => bytes.toString('latin1').match(/[^\n]*\n|[^\n]+/g) ?? [];

function editsOf(base: string[], changed: string[]): Edit[] | undefined {
  const parts = diffArrays(base, changed, { maxEditLength: MAX_EDITED_LINES });
  if (!parts) return undefined;
  const edits: Edit[] = [];
  let edit: Edit | undefined;
  let at = 0;
  for (const { added, removed, value } of parts) {
    if (!added && !removed) edit = undefined;
    else if (!edit) {
      edit = { start: at, end: at, lines: [] };
      edits.push(edit);
    }
    if (!added) at += value.length;
    if (edit) edit.end = at;
    if (added) for (const line of value) edit?.lines.push(line);
  }
  return edits;
}

/** Undefined if the two change the same lines, or add lines at the same place, or one is not text. */
export function mergeTexts(base: Buffer, one: Buffer, other: Buffer): Buffer | undefined {
  if (base.equals(one) || one.equals(other)) return other;
  if (base.equals(other)) return one;
  if ([base, one, other].some(isBinary)) return undefined;
  const lines = linesOf(base);
  const [first, second] = [editsOf(lines, linesOf(one)), editsOf(lines, linesOf(other))];
  if (!first || !second) return undefined;

  const parts: string[] = [];
  let last: Edit | undefined;
  for (const edit of [...first, ...second].sort((a, b) => a.start - b.start || a.end - b.end)) {
    const isSamePlace = last?.start === edit.start && last.end === edit.end;
    if (isSamePlace && last?.lines.join('') === edit.lines.join('')) continue;
    if (isSamePlace || edit.start < (last?.end ?? 0)) return undefined;
    parts.push(lines.slice(last?.end ?? 0, edit.start).join(''), edit.lines.join(''));
    last = edit;
  }
  const merged = [...parts, lines.slice(last?.end ?? 0).join('')].filter(Boolean);
  // A last line without its newline must not run into one that was added after it.
  if (merged.slice(0, -1).some((part) => !part.endsWith('\n'))) return undefined;
  return Buffer.from(merged.join(''), 'latin1');
}
