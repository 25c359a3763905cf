// What the database works out from each event, so that lists, charts and searches never scan the log.

import type { Database } from '../../base/sqlite.js';
import type { Severity, Verdict } from '../../core/model/decision.js';
import type { AuditEvent, RecordedFinding, StoredEvent } from '../../core/model/event.js';
import { storable } from './prepare.js';
import { indexNowAndThen } from './search-index.js';

/** The severity counts are of findings made at the time; a report adds those made afterwards. */
export interface SessionRow extends Readonly<Record<Severity, number>> {
  readonly id: string;
  readonly client: string | null;
  readonly project: string | null;
  readonly prompt: string | null;
  readonly started: string;
  readonly updated: string;
  readonly lastSeq: number;
  readonly lastHash: string;
  readonly events: number;
  readonly calls: number;
  readonly stopped: number;
}

/** The session of the log's own events, which has no row in `sessions`. */
export const NO_SESSION = '';

export const findingsOf = (event: AuditEvent): readonly RecordedFinding[] =>
  ('findings' in event && event.findings) || [];

/** The `action` and `verdict` columns, which only decisions have. */
export function decisionOf(event: AuditEvent): { action: string; verdict: Verdict } | undefined {
  if (event.kind === 'call') return { action: storable(String(event.tool), 400), verdict: event.verdict };
  if (event.kind === 'check')
    return { action: storable(String(event.action), 400), verdict: event.safe ? 'pass' : 'deny' };
  return undefined;
}

const column = (text: unknown, maxLength: number): string | null =>
  typeof text === 'string' ? storable(text, maxLength) : null;

export function sessionAfter(before: SessionRow | undefined, event: StoredEvent): SessionRow {
  const verdict = decisionOf(event)?.verdict;
  const findings = findingsOf(event);
  const count = (severity: Severity) =>
    (before?.[severity] ?? 0) + findings.filter((found) => found.severity === severity).length;
  const asked = event.kind === 'prompt' ? event.text : event.kind === 'session' ? event.command : undefined;
  return {
    id: event.session,
    client: before?.client ?? column(event.client, 100),
    project: before?.project ?? column(event.project, 1000),
    prompt: before?.prompt ?? column(asked, 200),
    started: before?.started ?? event.ts,
    updated: event.kind === 'judgement' ? (before?.updated ?? event.ts) : event.ts,
    lastSeq: event.kind === 'judgement' ? (before?.lastSeq ?? event.seq) : event.seq,
    lastHash: event.hash,
    events: (before?.events ?? 0) + 1,
    calls: (before?.calls ?? 0) + Number(verdict !== undefined),
    stopped: (before?.stopped ?? 0) + Number(verdict !== undefined && verdict !== 'pass'),
    critical: count('critical'),
    high: count('high'),
    low: count('low'),
    review: count('review'),
    info: count('info'),
  };
}

export const sessionRow = (db: Database, id: string) => db.get<SessionRow>('SELECT * FROM sessions WHERE id = ?', id);

/** Call it once the event is in `events`, with its session's row as it was before. */
export function derive(db: Database, event: StoredEvent, before: SessionRow | undefined): void {
  if (event.session !== NO_SESSION) {
    const values = Object.values(sessionAfter(before, event));
    db.run(`REPLACE INTO sessions VALUES (${values.map(() => '?').join()})`, ...values);
  }
  const tally = (rule: string, verdict: Verdict) =>
    db.run(
      'INSERT INTO tallies VALUES (?, ?, ?, 1) ON CONFLICT DO UPDATE SET count = count + 1',
      event.ts.slice(0, 13),
      rule,
      verdict,
    );
  const decision = decisionOf(event);
  if (decision) tally('', decision.verdict);
  for (const { rule, severity, verdict } of findingsOf(event)) {
    if (db.run('INSERT OR IGNORE INTO findings VALUES (?, ?, ?)', rule, event.seq, severity) > 0) tally(rule, verdict);
  }
  indexNowAndThen(db, event.seq);
}
