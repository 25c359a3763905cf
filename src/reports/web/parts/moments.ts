// Every agent's actions in one order, each with a place along the timeline.
import type { AgentReport, Report, ReportAction, ReportFinding } from '../../review/report-model.js';

/** In rising order of interest. */
export const MARKS = ['ran', 'flagged', 'refused'] as const;

export interface Moment {
  readonly action: ReportAction;
  readonly agent: AgentReport;
  readonly findings: readonly ReportFinding[];
  readonly mark: (typeof MARKS)[number];
  /** From 0 to 1. */
  readonly place: number;
}

export function momentsOf({ agents }: Report): Moment[] {
  const findingsBy = new Map<string, ReportFinding[]>();
  for (const finding of agents.flatMap((agent) => agent.findings))
    for (const id of finding.eventIds) findingsBy.set(id, [...(findingsBy.get(id) ?? []), finding]);

  const ordered = agents
    .flatMap((agent) => agent.actions.map((action) => ({ agent, action, time: Date.parse(action.ts) || 0 })))
    .sort((a, b) => a.time - b.time);
  // Gaps count by their logarithm, so that a night's pause does not squeeze the work into two dots.
  let length = 0;
  const offsets = ordered.map(({ time }, index) => {
    if (index > 0) length += 1 + Math.log1p((time - (ordered[index - 1]?.time ?? time)) / 1000);
    return length;
  });
  return ordered.map(({ agent, action }, index) => {
    const findings = findingsBy.get(action.eventId) ?? [];
    const isFlagged = findings.some(({ severity }) => severity !== 'info');
    const mark = action.status === 'refused' ? 'refused' : isFlagged ? 'flagged' : 'ran';
    return { agent, action, findings, mark, place: length > 0 ? (offsets[index] ?? 0) / length : 0.5 };
  });
}
