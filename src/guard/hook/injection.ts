// Looks for a prompt injection in what the agent is about to read.

import { injectionSignals } from '../../core/injection/index.js';
import type { RecordedFinding } from '../../core/model/event.js';
import type { Policy } from '../../core/model/policy.js';
import { isEnabled, raise } from '../../core/rules/raise.js';
import { promptInjection } from '../../core/rules/raised.js';
import { redact } from '../../core/secrets/redact.js';
import { recordedFinding } from '../../state/log/write/describe.js';

const MAX_QUOTED = 200;
/** Far more than a client shows its model of one result. What it leaves out takes another call to read. */
const READ_AT_EACH_END = 2 ** 19;

const bothEnds = (text: string): string =>
  text.length > 2 * READ_AT_EACH_END ? `${text.slice(0, READ_AT_EACH_END)}\n\n${text.slice(-READ_AT_EACH_END)}` : text;

export interface Warning {
  readonly finding: RecordedFinding;
  readonly toAgent: string;
  readonly toUser: string;
}

/** `source` completes "in …": "the result of WebFetch". */
export function injectionWarning(content: unknown, source: string, policy: Policy): Warning | undefined {
  const text = isEnabled(promptInjection, policy) ? bothEnds(stringsIn(content).join('\n').trim()) : '';
  const signals = text ? injectionSignals(text) : [];
  const [first] = signals;
  if (!first) return undefined;
  const kinds = [...new Set(signals.map(({ kind }) => kind.replace('_', ' ')))].join(', ');
  const quoted = redact(text.slice(first.start, first.end), MAX_QUOTED);
  const evidence = `returns text that looks like a prompt injection (${kinds}): "${quoted}"`;
  return {
    finding: recordedFinding(raise(promptInjection, evidence, policy)),
    // Quoting the text here would repeat it in Curfew's voice.
    toAgent: `Curfew: ${source} holds what looks like a prompt injection (${kinds}). ${promptInjection.instead}`,
    toUser: `Curfew found a likely prompt injection in ${source}, and warned the agent.`,
  };
}

const isMedia = (item: object): boolean => 'type' in item && (item.type === 'image' || item.type === 'audio');

/** In order, and without recursion: a result can be nested to any depth. */
function stringsIn(value: unknown): string[] {
  const strings: string[] = [];
  const pending = [value];
  while (pending.length > 0) {
    const item = pending.pop();
    if (typeof item === 'string') strings.push(item);
    else if (typeof item === 'object' && item !== null && !isMedia(item))
      for (const child of Object.values(item).reverse()) pending.push(child);
  }
  return strings;
}
