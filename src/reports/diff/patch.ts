// A file's diff in the form that `git apply` takes. In these texts each character stands for one byte.
import { deflateSync } from 'node:zlib';
import { structuredPatch } from 'diff';
import { bytesOf } from '../../base/file-names.js';
import { isBinary, linesOf } from '../../base/merge.js';
import { idOfBytes } from '../../state/checkpoints/version.js';
import type { FileDiff, Side } from './file-diffs.js';

/** Past this, finding the smallest diff takes too long, and the whole file is replaced. */
const MAX_EDITED_LINES = 5000;
const BASE85 = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~';
const BYTES_A_LINE = 52;
const NOTHING = Buffer.alloc(0);

export interface Hunk {
  readonly oldStart: number;
  readonly oldLines: number;
  readonly newStart: number;
  readonly newLines: number;
  /** Each starts with `+`, `-`, a space, or a backslash for a missing newline. */
  readonly lines: readonly string[];
}

export function hunksOf(before: Buffer = NOTHING, after: Buffer = NOTHING): Hunk[] {
  const options = { context: 3, maxEditLength: MAX_EDITED_LINES };
  const canShare = before.length > 0 && after.length > 0;
  const patch = canShare
    ? structuredPatch('', '', before.toString('latin1'), after.toString('latin1'), '', '', options)
    : undefined;
  if (patch) return patch.hunks;
  const [old, made] = [linesOf(before), linesOf(after)];
  const marked = (sign: string) => (line: string) =>
    line.endsWith('\n') ? [sign + line.slice(0, -1)] : [sign + line, '\\ No newline at end of file'];
  const lines = [...old.flatMap(marked('-')), ...made.flatMap(marked('+'))];
  return lines.length > 0 ? [{ oldStart: 1, oldLines: old.length, newStart: 1, newLines: made.length, lines }] : [];
}

export const hasBinarySide = ({ before, after }: FileDiff): boolean =>
  [before, after].some((side) => side && isBinary(side.bytes));

/** As git quotes an unusual name. */
function quoted(name: string): string {
  const text = bytesOf(name).toString('latin1');
  const escaped = text.replace(/[^ -~]|["\\]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`);
  return escaped === text ? text : `"${escaped}"`;
}

/** `nameOf` gives a path as the patch spells it. Without `withBinary`, a binary file's bytes are left out. */
export function patchLines(diff: FileDiff, nameOf: (path: string) => string, withBinary: boolean): string[] {
  const { path, from = path, before, after } = diff;
  // Git has no patch that turns a file into a link.
  if (before && after && before.mode.slice(0, 2) !== after.mode.slice(0, 2))
    return [
      { ...diff, after: undefined },
      { ...diff, before: undefined },
    ].flatMap((half) => patchLines(half, nameOf, withBinary));
  const [old, made] = [quoted(`a/${nameOf(from)}`), quoted(`b/${nameOf(path)}`)];
  const title = `diff --git ${old} ${made}`;
  if (from !== path)
    return [title, 'similarity index 100%', `rename from ${quoted(nameOf(from))}`, `rename to ${quoted(nameOf(path))}`];

  const header = [title, ...modeLines(before, after)];
  if (before && after && before.bytes.equals(after.bytes)) return header;
  if (hasBinarySide(diff)) {
    if (!withBinary) return [...header, `Binary files ${old} and ${made} differ`];
    const id = (side: Side | undefined): string => (side ? idOfBytes(side.bytes) : '0'.repeat(40));
    return [
      ...header,
      `index ${id(before)}..${id(after)}`,
      'GIT binary patch',
      ...literal(after?.bytes),
      ...literal(before?.bytes),
    ];
  }
  const hunks = hunksOf(before?.bytes, after?.bytes);
  if (hunks.length === 0) return header;
  // A tab ends a name that has a space in it.
  const named = (name: string, side: Side | undefined): string =>
    side ? name + (name.includes(' ') ? '\t' : '') : '/dev/null';
  const range = (start: number, count: number): string => `${count === 0 ? start - 1 : start},${count}`;
  const body = hunks.flatMap((hunk) => [
    `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`,
    ...hunk.lines,
  ]);
  return [...header, `--- ${named(old, before)}`, `+++ ${named(made, after)}`, ...body];
}

function modeLines(before: Side | undefined, after: Side | undefined): string[] {
  if (!before) return [`new file mode ${after?.mode}`];
  if (!after) return [`deleted file mode ${before.mode}`];
  return before.mode === after.mode ? [] : [`old mode ${before.mode}`, `new mode ${after.mode}`];
}

/** Deflated, in git's base 85. Each line starts with a letter that counts its bytes. */
function literal(bytes: Buffer = NOTHING): string[] {
  const packed = deflateSync(bytes);
  const lines = [`literal ${bytes.length}`];
  for (let at = 0; at < packed.length; at += BYTES_A_LINE) {
    const part = packed.subarray(at, at + BYTES_A_LINE);
    const padded = Buffer.concat([part], Math.ceil(part.length / 4) * 4);
    let line = BASE85.charAt(9 + part.length);
    for (let word = 0; word < padded.length; word += 4)
      for (let power = 4; power >= 0; power--)
        line += BASE85.charAt(Math.floor(padded.readUInt32BE(word) / 85 ** power) % 85);
    lines.push(line);
  }
  return [...lines, ''];
}
