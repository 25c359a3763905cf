// One session: the same report as `curfew report`, and its actions, or a part of them when it is very long.
import type { StoredEvent } from '../../../core/model/event.js';
import { ORIGIN } from '../../../state/log/chain.js';
import { buildReport } from '../../review/report.js';
import type { ReportAction } from '../../review/report-model.js';
import type { SessionEntry, SessionPage } from '../api.js';
import type { Source } from '../sources/source.js';
import type { Reviews } from './reviews.js';

const MAX_EVENTS = 10_000;
const END = Number.MAX_SAFE_INTEGER;

/** The whole session if it fits; else the events on both sides of `at`, or the latest. */
async function eventsAround(source: Source, entry: SessionEntry, at = END): Promise<StoredEvent[]> {
  if (entry.events <= MAX_EVENTS) return source.sessionEvents(entry, 'through', END, MAX_EVENTS);
  const later = await source.sessionEvents(entry, 'after', at, MAX_EVENTS / 2);
  return [...(await source.sessionEvents(entry, 'through', at, MAX_EVENTS - later.length)), ...later];
}

export async function sessionPage(reviews: Reviews, entry: SessionEntry, at: number | undefined): Promise<SessionPage> {
  const report = await reviews.report(entry);
  const events = await eventsAround(reviews.source, entry, at);
  const shown = buildReport(events, reviews.policyAt(entry.project)).agents;
  const agents = report.agents.map((agent) => ({
    ...agent,
    actions: shown.find(({ id }) => id === agent.id)?.actions ?? [],
  }));
  const asked = events.find(({ seq }) => seq === at);
  return {
    report: { ...report, agents },
    usage: events.flatMap((event) => {
      if (event.kind !== 'usage') return [];
      const { ts, cpuPercent, memoryMb, diskMb, processes } = event;
      return { ts, cpuPercent, memoryMb, diskMb, processes };
    }),
    focus:
      asked &&
      focusOn(
        asked,
        events,
        agents.flatMap(({ actions }) => actions),
      ),
    part: entry.events > MAX_EVENTS ? partOf(entry, events, at) : undefined,
  };
}

/** What shows an event: a prompt has a place of its own, and anything else is part of an action or lies next to one. */
function focusOn(
  event: StoredEvent,
  events: readonly StoredEvent[],
  all: readonly ReportAction[],
): SessionPage['focus'] {
  if (event.kind === 'prompt' || event.kind === 'subagent')
    return { agent: event.agent ?? 'main', text: event.kind === 'prompt' ? event.text : undefined };
  const actions = all.toSorted((a, b) => (a.seq ?? 0) - (b.seq ?? 0));
  const earlier = actions.filter(({ seq = 0 }) => seq <= event.seq);
  const callId = 'callId' in event ? event.callId : undefined;
  const call = callId && events.findLast((one) => one.kind === 'call' && one.callId === callId && one.seq <= event.seq);
  const own = earlier.findLast(({ eventId, undoId, approvalId }) => {
    if (event.kind === 'undo') return undoId === event.undoId;
    if (event.kind === 'approval') return approvalId === event.approvalId;
    return eventId === (event.kind === 'judgement' ? event.about : (call || event).id);
  });
  return { action: (own ?? earlier.at(-1) ?? actions[0])?.eventId };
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
