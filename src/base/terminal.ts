// Colour and column arithmetic. Give it text that is already `printable`.
import { styleText } from 'node:util';
import { columnsOf, startWithin } from './text-width.js';

export type Style = Parameters<typeof styleText>[0];

export interface Terminal {
  /** Infinite in a pipe, where nothing is cut or wrapped to fit. */
  readonly width: number;
  paint(style: Style, text: string): string;
}

export function terminalOf(stream: NodeJS.WriteStream): Terminal {
  const coloured = stream.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
  return {
    get width() {
      return stream.isTTY ? stream.columns || 80 : Number.POSITIVE_INFINITY;
    },
    paint: (style, text) => (coloured && text ? styleText(style, text, { validateStream: false }) : text),
  };
}

/** Text in which each character takes one column: ASCII, and the marks that Curfew itself prints. */
const NARROW = /^[ -~·…→─█░]*$/;

export const widthOf = (text: string): number => (NARROW.test(text) ? text.length : columnsOf(text));

function head(text: string, width: number): string {
  const start = text.slice(0, width * 12 + 12);
  return NARROW.test(start) ? start.slice(0, width) : startWithin(start, width);
}

export function fit(text: string, width: number): string {
  if (width === Number.POSITIVE_INFINITY || (text.length <= width * 12 && widthOf(text) <= width)) return text;
  return width < 1 ? '' : `${head(text, width - 1)}…`;
}

export const padded = (text: string, width: number): string => text + ' '.repeat(Math.max(0, width - widthOf(text)));

/** Breaks at spaces where there are any. */
export function wrap(text: string, width: number): string[] {
  if (width === Number.POSITIVE_INFINITY) return [text];
  const lines: string[] = [];
  for (let rest = text; rest !== ''; ) {
    const start = head(rest, Math.max(2, width)) || rest.charAt(0);
    const space = start === rest ? -1 : rest.lastIndexOf(' ', start.length);
    const line = space > start.length / 2 ? start.slice(0, space) : start;
    lines.push(line);
    rest = rest.slice(line.length).trimStart();
  }
  return lines;
}
