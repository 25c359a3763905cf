// The lists across sessions, a page at a time.

import type { RecordedFinding, StoredEvent } from '../../../core/model/event.js';
import { defaultPolicy } from '../../../core/model/policy.js';
import { findingsOf } from '../../../state/log/derived.js';
import type { EventFilter } from '../../../state/log/read/queries.js';
import { warningOf } from '../../review/report.js';
import { Review } from '../../review/review.js';
import type { EventRow, Page, SessionEntry } from '../api.js';
import type { FoundEvent, Positioned, Scope, SessionFilter, Source } from '../sources/source.js';

export const PAGE = 50;
export const MAX_SUBJECT = 600;

/** `found` was asked for one row more than a page holds. */
function pageOf<Found extends Positioned, Row>(found: readonly Found[], rowOf: (found: Found) => Row): Page<Row> {
  return { rows: found.slice(0, PAGE).map(rowOf), next: found.length > PAGE ? found[PAGE - 1]?.cursor : undefined };
}

export const sessionList = async (source: Source, filter: Omit<SessionFilter, 'limit'>): Promise<Page<SessionEntry>> =>
  pageOf(await source.sessions({ ...filter, limit: PAGE + 1 }), (entry) => entry);

export const eventPage = async (source: Source, filter: Omit<EventFilter, 'limit'> & Scope): Promise<Page<EventRow>> =>
  pageOf(await source.events({ ...filter, notable: true, limit: PAGE + 1 }), (found) => eventRow(found, filter));

function eventRow({ machine, event, project }: FoundEvent, { rule, severity }: Partial<EventFilter>): EventRow {
  const place = { machine, project, session: String(event.session), seq: event.seq, ts: String(event.ts) };
  const isAskedFor = (found: RecordedFinding) => (rule ? found.rule === rule : found.severity === severity);
  try {
    // What needs hindsight finds nothing in one event, so these are the findings made at the time.
    const { step, findings = [] } = new Review(defaultPolicy).add(event) ?? {};
    const subject = (step?.subject ?? textOf(event)).slice(0, MAX_SUBJECT);
    return {
      ...place,
      tool: step?.tool ?? event.kind,
      subject,
      status: step?.status,
      outcome: step?.call?.outcome,
      // A review leaves out a finding that a graver one covers, but the reader may have asked for that very one.
      findings: rule || severity ? findingsOf(event).filter(isAskedFor) : findings,
    };
  } catch {
    // One machine's malformed event must not hide everybody else's.
    return { ...place, tool: event.kind, subject: 'This event is malformed.', findings: [] };
  }
}

function textOf(event: StoredEvent): string {
  switch (event.kind) {
    case 'prompt':
      return event.text;
    case 'session':
      return [event.phase, event.command ?? event.reason].filter(Boolean).join(': ');
    case 'subagent':
      return [event.phase, event.type, event.description ?? event.brief].filter(Boolean).join(': ');
    case 'approval':
      return `curfew approve ${event.approvalId}`;
    case 'undo':
      return `curfew undo ${event.undoId}`;
    case 'judgement':
      return `${event.opinion}: ${event.reason}`;
    case 'prune':
      return `events up to ${event.through}`;
    default:
      return warningOf(event) ?? '';
  }
}
