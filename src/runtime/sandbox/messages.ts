// What `curfew run` itself prints, as far as CURFEW_LOG_LEVEL lets it.
import { writeSync } from 'node:fs';
import { printable } from '../../base/text.js';
import type { LogLevel, Policy } from '../../core/model/policy.js';

export type MessageLevel = Exclude<LogLevel, 'silent'>;

const RANKS: Record<LogLevel, number> = { debug: 0, info: 1, warn: 2, error: 3, silent: 4 };

export const isShown = (level: MessageLevel, { logLevel }: Policy): boolean => RANKS[level] >= RANKS[logLevel];

/** Not through `process.stderr`, which would make the command's shared pipe non-blocking. */
export function say(level: MessageLevel, text: string, policy: Policy): void {
  try {
    if (isShown(level, policy)) writeSync(2, `curfew: ${printable(text)}\n`);
  } catch {
    // Nobody is reading.
  }
}
