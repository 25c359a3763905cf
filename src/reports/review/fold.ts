// Folds an agent's findings, so that fifty of a kind take one entry.
import { posix } from 'node:path';
import type { EventOf, RecordedFinding } from '../../core/model/event.js';
import { type ReportAction, type ReportFinding, SEVERITIES } from './report-model.js';
import { type Step, wentAhead } from './steps.js';

export function actionOf({ eventId, ts, tool, subject, status, effects, call, byProcess }: Step): ReportAction {
  const { verdict, outcome, undoId, approvalId } = call ?? {};
  return { eventId, ts, tool, subject, status, verdict, outcome, effects, undoId, approvalId, byProcess };
}

/** The folder, for a read outside the project that needed no stopping. */
const outsideFolder = ({ detector, severity, verdict, effect }: RecordedFinding): string | undefined =>
  detector === 'out_of_scope' &&
  verdict === 'pass' &&
  severity !== 'critical' &&
  effect?.kind === 'read' &&
  !effect.unresolved
    ? effect.how === 'names'
      ? effect.target
      : posix.dirname(effect.target)
    : undefined;

type Occurrence = readonly [RecordedFinding, Step];

export function foldFindings(
  steps: readonly Step[],
  judgements: ReadonlyMap<string, EventOf<'judgement'>>,
  approved: ReadonlySet<string>,
): ReportFinding[] {
  const groups = new Map<string, Occurrence[]>();
  for (const step of steps) {
    for (const finding of step.findings) {
      const what = outsideFolder(finding) ?? [finding.evidence, finding.effect ? '' : step.subject];
      // A call that ran is never folded into one that was stopped.
      const key = JSON.stringify([finding.rule, finding.severity, wentAhead(step), what]);
      const group = groups.get(key) ?? [];
      groups.set(key, group);
      group.push([finding, step]);
    }
  }

  const folded = [...groups.values()].map((group): ReportFinding => {
    const [finding, step] = group.at(-1) as Occurrence;
    const { verdict: _, effects: __, undoId: ___, ...action } = actionOf(step);
    const eventIds = [...new Set(group.map(([, { eventId }]) => eventId))];
    const judged =
      finding.detector === 'off_task' ? eventIds.map((id) => judgements.get(id)).findLast(Boolean) : undefined;
    const judgement = judged && { opinion: judged.opinion, reason: judged.reason, model: judged.model };
    const approvalId = approved.has(action.approvalId ?? '') ? undefined : action.approvalId;
    return {
      ...finding,
      ...action,
      approvalId,
      evidence: evidenceOf(finding, group),
      count: group.length,
      eventIds,
      judgement,
    };
  });
  return folded.sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
}

function evidenceOf(finding: RecordedFinding, group: readonly Occurrence[]): string {
  const folder = outsideFolder(finding);
  const files = folder
    ? group.flatMap(([{ effect }]) => (effect && effect.target !== folder ? effect.target : []))
    : [];
  const names = [...new Set(files.map((path) => posix.basename(path)))];
  if (names.length < 2) return finding.evidence;
  return `reads ${names.length} files in ${folder}, outside the project: ${names.slice(0, 5).join(', ')}${names.length > 5 ? ', …' : ''}`;
}
