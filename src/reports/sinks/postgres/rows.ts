// What `curfew.append` is told about each event. PostgreSQL cannot parse every valid JSON string, so it is done here.
import { matchesItsHash, parseLine } from '../../../state/log/chain.js';
import { decisionOf, findingsOf, sessionAfter } from '../../../state/log/derived.js';
import { storable } from '../../../state/log/prepare.js';
import type { LogLine } from '../../../state/log/read/reader.js';

const UNSEARCHED = new Set('hash prev sessionPrev id ts session callId fingerprint sha256 instead kind how'.split(' '));
const MOST_WORDS = 2000;

/** The same for the index and for searches. */
export const wordsIn = (text: string): string[] => [...new Set(text.toLowerCase().match(/[\p{L}\p{N}]{1,64}/gu))];

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return Object.entries(value ?? {}).flatMap(([key, inner]) => (UNSEARCHED.has(key) ? [] : textsIn(inner)));
}

const short = (text: unknown): string => storable(String(text), 400);

/** A damaged line is sent too, so that the server can mark the chain as broken. */
export function rowOf({ seq, hash, session, line }: LogLine): object {
  const stored = { seq, hash: short(hash), session: short(session), line: storable(line, Infinity) };
  const event = matchesItsHash(line) ? parseLine(line) : undefined;
  if (!event) return { ...stored, kind: 'damaged', words: '', findings: [] };
  const { client, project, prompt } = sessionAfter(undefined, event);
  const time = Date.parse(event.ts);
  return {
    ...stored,
    ts: time > 0 ? new Date(Math.min(time, Date.now())).toISOString() : undefined,
    kind: event.kind,
    verdict: decisionOf(event)?.verdict,
    words: wordsIn(textsIn(event).join(' '))
      .slice(0, MOST_WORDS)
      .map((word) => ` ${word}`)
      .join(''),
    client,
    project,
    prompt,
    problem: event.kind === 'break' ? short(event.problem) : undefined,
    findings: findingsOf(event).map(({ rule, severity, verdict }) => ({
      rule: short(rule),
      severity: short(severity),
      verdict: short(verdict),
    })),
  };
}
