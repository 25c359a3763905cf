// The findings that only a review of a session makes. No index holds them, so a page reviews the next few sessions.

import type { RecordedFinding, StoredEvent } from '../../../core/model/event.js';
import { findingsOf } from '../../../state/log/derived.js';
import { type EventFilter, severitiesToFind, wordsToFind } from '../../../state/log/read/queries.js';
import type { ReviewPolicy } from '../../review/detectors/detector.js';
import { Review } from '../../review/review.js';
import { Roster } from '../../review/roster.js';
import type { EventRow, Page, SessionEntry } from '../api.js';
import type { Scope, Source } from '../sources/source.js';
import { MAX_SUBJECT, PAGE } from './lists.js';
import { eventsAround, MAX_EVENTS } from './session.js';

type Filter = Omit<EventFilter, 'limit'> & Scope;

/** A page ends after so many rows or events, so it may be empty and still have a next one. */
export async function findingsAfterwards(
  source: Source,
  filter: Filter,
  policyAt: (project: string | null) => ReviewPolicy,
): Promise<Page<EventRow>> {
  const { machine, session, before } = filter;
  const rowsIn = async (entry: SessionEntry) =>
    rowsOf(entry, await eventsAround(source, entry), policyAt(entry.project), filter);
  if (session !== undefined) {
    const entry = await source.session({ machine: machine ?? '', id: session });
    return { rows: entry ? await rowsIn(entry) : [] };
  }

  const entries = await source.sessions({ machine, before, limit: PAGE + 1 });
  const rows: EventRow[] = [];
  let reviewed = 0;
  for (const [at, entry] of entries.entries()) {
    if (at === PAGE || rows.length >= PAGE || reviewed >= MAX_EVENTS) return { rows, next: entries[at - 1]?.cursor };
    rows.push(...(await rowsIn(entry)));
    reviewed += entry.events;
  }
  return { rows };
}

/** Newest first, and of repeats only the latest. */
function rowsOf(entry: SessionEntry, events: readonly StoredEvent[], policy: ReviewPolicy, filter: Filter): EventRow[] {
  const place = { machine: entry.machine, session: entry.id, project: entry.project ?? undefined };
  try {
    const roster = new Roster();
    for (const event of events) roster.add(event);
    const review = new Review(policy, roster);
    const found = events.flatMap((event) => {
      const { step, findings = [] } = review.add(event) ?? {};
      const added = findings.filter((finding) => !findingsOf(event).includes(finding));
      return step ? added.map((finding) => ({ event, step, finding })) : [];
    });
    const rows = new Map<string, EventRow>();
    for (const { event, step, finding } of found.reverse()) {
      const key = JSON.stringify([finding.rule, finding.evidence, step.subject]);
      if (rows.has(key) || !fits(finding, `${step.tool} ${step.subject}`, filter)) continue;
      const { tool, status, call } = step;
      const action = { tool, status, subject: step.subject.slice(0, MAX_SUBJECT), outcome: call?.outcome };
      rows.set(key, { ...place, ...action, seq: event.seq, ts: String(event.ts), findings: [finding] });
    }
    return [...rows.values()];
  } catch {
    // One machine's malformed event must not hide everybody else's.
    return [];
  }
}

function fits(finding: RecordedFinding, action: string, filter: Filter): boolean {
  const { rule = finding.rule, verdict = finding.verdict } = filter;
  const severities = severitiesToFind(filter);
  const words = `${action} ${finding.rule} ${finding.evidence}`.toLowerCase().split(/[^\p{L}\p{N}]+/u);
  return (
    rule === finding.rule &&
    verdict === finding.verdict &&
    (severities.length === 0 || severities.includes(finding.severity)) &&
    wordsToFind(filter.text).every((start) => words.some((word) => word.startsWith(start)))
  );
}
