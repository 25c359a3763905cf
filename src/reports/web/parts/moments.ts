// Every agent's actions in one order, each with a place along the timeline.
import { allowingNotes, footnotesOf, type Note } from '../../review/phrases.js';
import type { AgentReport, Report, ReportAction, UndoableCall } from '../../review/report-model.js';

/** In rising order of interest. */
export const MARKS = ['ran', 'flagged', 'refused'] as const;

export interface Moment {
  readonly action: ReportAction;
  readonly agent: AgentReport;
  /** What would let it through. An approval is offered only while the call waits. */
  readonly notes: readonly Note[];
  readonly undo?: UndoableCall;
  readonly mark: (typeof MARKS)[number];
  /** From 0 to 1. */
  readonly place: number;
}

export function momentsOf({ agents, approvable }: Report): Moment[] {
  const undoable = new Map(agents.flatMap((agent) => agent.undoable).map((call) => [call.undoId, call]));
  const opinions = new Map<string, Note[]>();
  for (const finding of agents.flatMap(({ findings }) => findings).filter(({ judgement }) => judgement))
    for (const id of finding.eventIds) opinions.set(id, footnotesOf(finding, false));

  const ordered = agents
    .flatMap((agent) => agent.actions.map((action) => ({ agent, action, time: Date.parse(action.ts) || 0 })))
    .sort((a, b) => (a.action.seq ?? 0) - (b.action.seq ?? 0) || a.time - b.time);
  // Gaps count by their logarithm, so that a night's pause does not squeeze the work into two dots.
  let length = 0;
  const offsets = ordered.map(({ time }, index) => {
    if (index > 0) length += 1 + Math.log1p(Math.max(0, time - (ordered[index - 1]?.time ?? time)) / 1000);
    return length;
  });
  return ordered.map(({ agent, action }, index) => {
    const approvalId =
      action.status === 'refused' && approvable.includes(action.approvalId ?? '') ? action.approvalId : undefined;
    const notes = opinions.get(action.eventId) ?? allowingNotes({ ...action, approvalId });
    const undo = undoable.get(action.undoId ?? '');
    const isFlagged = action.findings.some(({ severity }) => severity !== 'info');
    const mark = action.status === 'refused' ? 'refused' : isFlagged ? 'flagged' : 'ran';
    return { agent, action, notes, undo, mark, place: length > 0 ? (offsets[index] ?? 0) / length : 0.5 };
  });
}
