// Folds a session's findings, so that fifty of a kind take one entry.
import { posix } from 'node:path';
import { SEVERITIES } from '../../core/model/decision.js';
import type { EventOf, RecordedFinding } from '../../core/model/event.js';
import { commandsToAllow } from './allowing.js';
import type { ReportAction, ReportFinding } from './report-model.js';
import { type Step, wentAhead } from './steps.js';
import { isOrdinaryRead } from './verdict.js';

/** Past this many entries of one severity, the findings of a rule are folded together whatever they say. */
const MAX_DISTINCT = 500;
const MAX_EVENT_IDS = 1000;
const MAX_NAMES = 1000;

export function actionOf(step: Step): ReportAction {
  const { eventId, seq, ts, tool, subject, status, rejectedBy, effects, call, changes, byProcess } = step;
  const objections =
    wentAhead(step) && call?.outcome !== 'observed'
      ? []
      : (call?.findings ?? []).filter(({ verdict }) => verdict !== 'pass');
  const isStopped = objections.length > 0;
  return {
    eventId,
    seq,
    ts,
    tool,
    subject,
    status,
    rejectedBy,
    verdict: call?.verdict,
    outcome: call?.outcome,
    effects,
    undoId: changes ? changes.undoId : call?.undoId,
    approvalId: call?.approvalId,
    byProcess,
    findings: step.findings,
    stoppedBy: isStopped ? [...new Set(objections.map(({ rule }) => rule))] : undefined,
    allow: isStopped ? commandsToAllow(objections) : undefined,
  };
}

function outsideFolder(finding: RecordedFinding): string | undefined {
  const { effect } = finding;
  if (!effect || effect.unresolved || !isOrdinaryRead(finding)) return undefined;
  return effect.how === 'names' ? effect.target : posix.dirname(effect.target);
}

interface Group {
  readonly agent: string;
  firstOrder: number;
  latest: { readonly order: number; readonly finding: RecordedFinding; readonly step: Step };
  count: number;
  readonly eventIds: string[];
  /** Of the files read in a folder outside the project. */
  readonly names: Set<string>;
}

export interface Hindsight {
  readonly judgements: ReadonlyMap<string, EventOf<'judgement'>>;
  /** The ids that `curfew approve` still takes. */
  readonly approvable: ReadonlySet<string | undefined>;
}

export class FoldedFindings {
  private readonly groups = new Map<string, Group>();
  private distinct: Partial<Record<string, number>> = {};

  copy(): FoldedFindings {
    const copy = new FoldedFindings();
    copy.distinct = { ...this.distinct };
    for (const [key, group] of this.groups)
      copy.groups.set(key, { ...group, eventIds: [...group.eventIds], names: new Set(group.names) });
    return copy;
  }

  add(step: Step): void {
    const { agent, order, eventId } = step;
    for (const finding of step.findings) {
      const { rule, severity, evidence, effect } = finding;
      const folder = outsideFolder(finding);
      // A call that ran is never folded into one that was stopped.
      const kind = JSON.stringify([agent, rule, severity, wentAhead(step)]);
      const exact = kind + JSON.stringify(folder ?? [evidence, effect ? '' : step.subject]);
      const key = this.groups.has(exact) || (this.distinct[severity] ?? 0) < MAX_DISTINCT ? exact : kind;
      const latest = { order, finding, step };
      const group = this.groups.get(key) ?? {
        agent,
        firstOrder: order,
        latest,
        count: 0,
        eventIds: [],
        names: new Set(),
      };
      if (group.count++ === 0) this.distinct[severity] = (this.distinct[severity] ?? 0) + 1;
      this.groups.set(key, group);
      group.firstOrder = Math.min(group.firstOrder, order);
      if (order >= group.latest.order) group.latest = latest;
      if (group.eventIds.at(-1) !== eventId && group.eventIds.push(eventId) > MAX_EVENT_IDS) group.eventIds.shift();
      if (key === exact && folder && effect && effect.target !== folder && group.names.size < MAX_NAMES)
        group.names.add(posix.basename(effect.target));
    }
  }

  /** Gravest first. */
  of(agent: string, hindsight: Hindsight): ReportFinding[] {
    return [...this.groups.values()]
      .filter((group) => group.agent === agent)
      .sort((a, b) => a.firstOrder - b.firstOrder)
      .map((group) => folded(group, hindsight))
      .sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  }
}

function folded({ latest: { finding, step }, count, eventIds, names }: Group, hindsight: Hindsight): ReportFinding {
  const { verdict: _, effects: __, undoId: ___, findings: ____, approvalId, ...action } = actionOf(step);
  const judged =
    finding.detector === 'off_task' ? eventIds.map((id) => hindsight.judgements.get(id)).findLast(Boolean) : undefined;
  const some = `${[...names].slice(0, 5).join(', ')}${names.size > 5 ? ', …' : ''}`;
  const files = `${names.size}${names.size === MAX_NAMES ? ' or more' : ''} files`;
  return {
    ...finding,
    ...action,
    approvalId: action.status === 'refused' && hindsight.approvable.has(approvalId) ? approvalId : undefined,
    evidence:
      names.size < 2 ? finding.evidence : `reads ${files} in ${outsideFolder(finding)}, outside the project: ${some}`,
    count,
    eventIds,
    judgement: judged && { opinion: judged.opinion, reason: judged.reason, model: judged.model },
  };
}
