// Events that fit a search. A call is shown with what became of it, which only the events around it can tell.
import type { StoredEvent } from '../../../core/model/event.js';
import { findingsOf } from '../../../state/log/derived.js';
import { type EventFilter, hasNoWords } from '../../../state/log/read/queries.js';
import { actionOf } from '../../review/fold.js';
import { warningOf } from '../../review/session-notes.js';
import { isOpen, type Step, Steps } from '../../review/steps.js';
import type { EventRow, Page } from '../api.js';
import type { FoundEvent, Scope, Source } from '../sources/source.js';
import { MAX_SUBJECT, PAGE } from './lists.js';

/** How far to look on each side of an event. A result nearly always follows its call at once. */
const REACHES = [8, 200, 4000];

export async function eventPage(source: Source, filter: Omit<EventFilter, 'limit'> & Scope): Promise<Page<EventRow>> {
  const found = hasNoWords(filter.text) ? [] : await source.events({ ...filter, notable: true, limit: PAGE + 1 });
  const rows = new Map<string, EventRow>();
  for (const one of found.slice(0, PAGE)) {
    const row = await eventRow(source, one);
    // A call and its changes may both fit.
    const key = `${row.machine} ${row.seq}`;
    if (!rows.has(key)) rows.set(key, row);
  }
  return { rows: [...rows.values()], next: found.length > PAGE ? found[PAGE - 1]?.cursor : undefined };
}

async function eventRow(source: Source, found: FoundEvent): Promise<EventRow> {
  const { machine, event, project } = found;
  const place = { machine, project, session: String(event.session), seq: event.seq, ts: String(event.ts) };
  try {
    const step = await stepOf(source, found);
    if (!step) return { ...place, tool: event.kind, subject: textOf(event).slice(0, MAX_SUBJECT) };
    const { seq = event.seq, tool, subject, status, outcome, rejectedBy } = actionOf(step);
    const rule = [step.call, event].flatMap((part) => (part ? findingsOf(part) : []))[0]?.rule;
    return { ...place, seq, tool, subject: subject.slice(0, MAX_SUBJECT), status, outcome, rejectedBy, rule };
  } catch {
    // One machine's malformed event must not hide everybody else's.
    return { ...place, tool: event.kind, subject: 'This event is malformed.' };
  }
}

async function stepOf(source: Source, { machine, event }: FoundEvent): Promise<Step | undefined> {
  if (!['call', 'result', 'changes', 'refusal'].includes(event.kind)) return new Steps().add(event);
  const session = { machine, id: event.session };
  let step: Step | undefined;
  for (const reach of REACHES) {
    const before = event.kind === 'call' ? [] : await source.sessionEvents(session, 'through', event.seq - 1, reach);
    const after = await source.sessionEvents(session, 'after', event.seq, reach);
    const steps = new Steps();
    for (const earlier of before) steps.add(earlier);
    step = steps.add(event);
    for (const later of after) steps.add(later);
    const lacksCall = !step?.call && before.length === reach;
    const lacksEnd = step !== undefined && isOpen(step) && after.length === reach;
    if (!lacksCall && !lacksEnd) break;
  }
  return step;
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
