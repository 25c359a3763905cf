// The one way in: every event passes through here before it is stored or reviewed.
import { randomUUID } from 'node:crypto';
import type { AuditEvent, NewEvent, OwnEvent } from '../../core/model/event.js';
import { redactJson, secretsIn } from '../../core/secrets/redact.js';
import { withoutFileContents } from './contents.js';

/** Matched exactly against other events and the clients' own ids, so they are bounded but never redacted. */
const IDENTIFIERS = new Set([
  'id',
  'ts',
  'kind',
  'session',
  'agent',
  'parent',
  'callId',
  'about',
  'fingerprint',
  'throughHash',
]);
/** Only here are known values looked for: an agent that chooses a password must not get to hide a tool or a verdict. */
const QUOTING = new Set('input findings effects searches text brief description message reason metadata'.split(' '));
const CHAIN_FIELDS = new Set(['hash', 'v', 'seq', 'prev', 'sessionPrev']);

/** Text that SQLite gives back unchanged. */
export const storable = (text: string, maxLength: number): string =>
  text.slice(0, maxLength).replace(/[\ud800-\udfff\0]/gu, '\ufffd');

/** `around` are the values of secrets that the event might quote. */
export function prepareEvent(event: NewEvent | OwnEvent, around: readonly string[] = []): AuditEvent {
  const known = 'input' in event ? [...secretsIn(event.input), ...around] : around;
  const prepared: Record<string, unknown> = {
    id: event.id ?? randomUUID(),
    ts: event.ts ?? new Date().toISOString(),
    kind: event.kind,
    session: '',
  };
  for (const [field, value] of Object.entries(event)) {
    if (value === undefined || value === null || CHAIN_FIELDS.has(field)) continue;
    if (IDENTIFIERS.has(field)) prepared[field] = storable(String(value), 400);
    else
      prepared[field] = redactJson(
        value,
        QUOTING.has(field) ? known : [],
        field === 'input' ? withoutFileContents : undefined,
      );
  }
  return prepared as unknown as AuditEvent;
}
