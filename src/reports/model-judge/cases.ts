// Gathers a session's `off_task` findings into one case for each agent.
import type { AuditEvent } from '../../core/model/event.js';
import type { Policy } from '../../core/model/policy.js';
import { Review } from '../review/review.js';
import { agentOf, MAIN, Roster } from '../review/roster.js';

export interface Search {
  readonly terms: string;
  /** The call events that made it: a repeated search is asked about once. */
  readonly eventIds: string[];
}

export interface Case {
  readonly session: string;
  /** Absent for the main agent. */
  readonly agent?: string;
  readonly label: string;
  readonly brief: string;
  readonly searches: readonly Search[];
}

/** `open` leaves out the findings that this model has judged before; `judged` counts those. */
export function casesIn(
  events: readonly AuditEvent[],
  policy: Policy,
  model: string,
): { open: Case[]; judged: number } {
  const roster = new Roster();
  for (const event of events) roster.add(event);
  const review = new Review(policy, roster);
  const answered = new Set(
    events.flatMap((event) => (event.kind === 'judgement' && event.model === model ? event.about : [])),
  );
  const searches = new Map<string, Map<string, Search>>();
  let judged = 0;

  for (const event of events) {
    const isOffTask = review.add(event)?.findings.some(({ detector }) => detector === 'off_task');
    if (event.kind !== 'call' || !isOffTask) continue;
    if (answered.has(event.id)) {
      judged++;
      continue;
    }
    const own = searches.get(agentOf(event)) ?? new Map<string, Search>();
    const terms = event.searches?.join('; ') ?? '';
    const search = own.get(terms) ?? { terms, eventIds: [] };
    search.eventIds.push(event.id);
    searches.set(agentOf(event), own.set(terms, search));
  }

  const open = [...searches].map(([id, own]): Case => {
    const { label, description, brief } = roster.get(id);
    const prompts = events.flatMap((event) => (event.kind === 'prompt' && agentOf(event) === id ? event.text : []));
    return {
      session: events[0]?.session ?? '',
      agent: id === MAIN ? undefined : id,
      label,
      brief: [...new Set([description, brief, ...prompts])].filter(Boolean).join('\n\n'),
      searches: [...own.values()],
    };
  });
  return { open, judged };
}
