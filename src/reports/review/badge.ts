import type { Style, Terminal } from '../../base/terminal.js';
import type { Severity } from '../../core/model/decision.js';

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
