// One session: the same report as `curfew report`, or a part of it when the session is very long.

import type { StoredEvent } from '../../../core/model/event.js';
import { ORIGIN } from '../../../state/log/chain.js';
import type { ReviewPolicy } from '../../review/detectors/detector.js';
import { buildReport } from '../../review/report.js';
import type { SessionEntry, SessionPage } from '../api.js';
import type { Source } from '../sources/source.js';

export const MAX_EVENTS = 10_000;
const END = Number.MAX_SAFE_INTEGER;

/** The whole session if it fits; else the events on both sides of `at`, or the latest. */
export async function eventsAround(source: Source, entry: SessionEntry, at = END): Promise<StoredEvent[]> {
  if (entry.events <= MAX_EVENTS) return source.sessionEvents(entry, 'through', END, MAX_EVENTS);
  const later = await source.sessionEvents(entry, 'after', at, MAX_EVENTS / 2);
  return [...(await source.sessionEvents(entry, 'through', at, MAX_EVENTS - later.length)), ...later];
}

export function sessionPage(
  entry: SessionEntry,
  events: readonly StoredEvent[],
  policy: ReviewPolicy,
  at: number | undefined,
): SessionPage {
  const report = buildReport(events, policy);
  // A part may lack the event that names these.
  const { id, client, project } = entry;
  const session = { ...report.session, id, client: client ?? undefined, project: project ?? undefined };
  return {
    report: { ...report, session },
    usage: events.flatMap((event) => {
      if (event.kind !== 'usage') return [];
      const { ts, cpuPercent, memoryMb, diskMb, processes } = event;
      return { ts, cpuPercent, memoryMb, diskMb, processes };
    }),
    focus: actionAt(events, at),
    part: entry.events > MAX_EVENTS ? partOf(entry, events, at) : undefined,
  };
}

/** A result or a refusal is shown as part of its call. */
function actionAt(events: readonly StoredEvent[], at: number | undefined): string | undefined {
  const asked = events.find(({ seq }) => seq === at);
  const callId = asked && 'callId' in asked ? asked.callId : undefined;
  const call =
    callId && events.findLast((event) => event.kind === 'call' && event.callId === callId && event.seq <= (at ?? 0));
  return (call || asked)?.id;
}

function partOf(entry: SessionEntry, events: readonly StoredEvent[], at = END): SessionPage['part'] {
  const [first] = events;
  const goesOn = events.filter(({ seq }) => seq > at).length === MAX_EVENTS / 2;
  return {
    events: events.length,
    of: entry.events,
    earlier: events.length === MAX_EVENTS && first?.sessionPrev !== ORIGIN ? first?.seq : undefined,
    later: goesOn ? events.at(-1)?.seq : undefined,
  };
}
