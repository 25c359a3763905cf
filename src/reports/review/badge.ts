// Pieces that the report and the live feed draw alike in a terminal.
import { type Style, type Terminal, widthOf, wrap } from '../../base/terminal.js';
import { printable } from '../../base/text.js';
import type { Severity } from '../../core/model/decision.js';
import type { Note } from './phrases.js';

const STYLES: Record<Severity, Style> = {
  critical: ['bgRed', 'whiteBright', 'bold'],
  high: ['bgYellow', 'black'],
  low: 'inverse',
  review: ['bgBlue', 'whiteBright'],
  info: 'dim',
};

/** Two columns wider than the word, with or without colour. */
export function badge(severity: Severity, { paint }: Terminal): string {
  const word = ` ${severity.toUpperCase()} `;
  const painted = paint(STYLES[severity], word);
  return painted === word ? `[${word.trim()}]` : painted;
}

/** A command is never broken into lines, since it could then not be pasted. */
export function noteLines({ text, command }: Note, width: number): string[] {
  if (!command) return wrap(printable(text), width);
  const whole = printable(`${text}: ${command}`);
  return widthOf(whole) <= width ? [whole] : [...wrap(printable(`${text}:`), width), `  ${printable(command)}`];
}
