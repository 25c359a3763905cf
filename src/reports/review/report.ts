// A session's report, as a pure function of its events, wherever they come from.

import { counted } from '../../base/text.js';
import { profiles } from '../../core/model/agents/index.js';
import type { AuditEvent, EventOf } from '../../core/model/event.js';
import type { ReviewPolicy } from './detectors/detector.js';
import { actionOf, foldFindings } from './fold.js';
import { severitySummary } from './phrases.js';
import { type AgentReport, type Report, SEVERITIES, type SeverityCounts } from './report-model.js';
import { Review } from './review.js';
import { agentOf, Roster } from './roster.js';
import { type Step, wasApproved, wentAhead } from './steps.js';
import { tracesOf } from './traces.js';

export function buildReport(events: readonly AuditEvent[], policy: ReviewPolicy): Report {
  const roster = new Roster();
  for (const event of events) roster.add(event);
  const review = new Review(policy, roster);
  const steps = [...new Set(events.flatMap((event) => review.add(event)?.step ?? []))];

  const ofKind = <Kind extends AuditEvent['kind']>(kind: Kind) =>
    events.filter((event): event is EventOf<Kind> => event.kind === kind);
  const judgements = new Map(ofKind('judgement').map((event) => [event.about, event]));
  const undone = new Set(ofKind('undo').map(({ undoId }) => undoId));
  const approved = new Set(ofKind('approval').map(({ approvalId }) => approvalId));
  const project = events.find((event) => event.project)?.project;
  const prompts = ofKind('prompt');
  const agents = roster.tree().map((agent): AgentReport => {
    const own = steps.filter((step) => step.agent === agent.id);
    return {
      ...agent,
      prompts: prompts.filter((event) => agentOf(event) === agent.id).map(({ text }) => text),
      findings: foldFindings(own, judgements, approved),
      ...tracesOf(own, undone, project),
      actions: own.map(actionOf),
    };
  });

  const warnings = warningsOf(events);
  const totals = { actions: steps.length, stopped: steps.filter(wasStopped).length, findings: countsOf(agents) };
  const usage = ofKind('usage');
  return {
    version: 1,
    session: {
      id: events[0]?.session ?? '',
      client: events.find(({ client }) => client)?.client,
      project,
      command: ofKind('session').find(({ command }) => command)?.command,
      started: events[0]?.ts ?? '',
      updated: events.findLast(({ kind }) => kind !== 'judgement')?.ts ?? '',
    },
    ...verdictOf(steps, totals, warnings),
    totals,
    warnings,
    caveat: steps.map(caveatOf).find(Boolean),
    peaks: usage.length > 0 ? peaksOf(usage) : undefined,
    agents,
  };
}

const caveatOf = (step: Step): string | undefined => {
  const anonymous = profiles.find(({ name }) => name === step.call?.client)?.anonymousSubagents;
  return anonymous?.tool === step.tool && wentAhead(step) ? anonymous.caveat : undefined;
};

const wasStopped = ({ status, findings }: Step): boolean =>
  status === 'refused' || (status === 'rejected' && findings.length > 0);

/** Folded findings count once, so that the numbers match the entries that the reader sees. */
function countsOf(agents: readonly AgentReport[]): SeverityCounts {
  const findings = agents.flatMap((agent) => agent.findings);
  return Object.fromEntries(
    SEVERITIES.map((level) => [level, findings.filter(({ severity }) => severity === level).length]),
  ) as SeverityCounts;
}

export function warningOf(event: AuditEvent): string | undefined {
  if (event.kind === 'gap')
    return `The log could not be written from ${event.since} to ${event.ts}: events are missing.`;
  if ((event.kind === 'call' || event.kind === 'changes') && event.uncovered)
    return `${event.tool ? 'A call' : 'The run'} was not covered by a checkpoint, so its changes may be unknown: ${event.uncovered}.`;
  if (event.kind === 'break') return `The log does not verify: ${event.problem}.`;
  if (event.kind === 'fault')
    return `Curfew failed${event.refused ? `, and refused a ${event.tool ?? 'tool'} call` : ''}: ${event.message}`;
  return undefined;
}

const warningsOf = (events: readonly AuditEvent[]): string[] => [
  ...new Set(events.flatMap((event) => warningOf(event) ?? [])),
];

function peaksOf(usage: readonly EventOf<'usage'>[]): Report['peaks'] {
  const peak = (of: 'cpuPercent' | 'memoryMb' | 'diskMb' | 'processes') =>
    usage.reduce((most, event) => Math.max(most, event[of] ?? 0), 0) || undefined;
  return {
    cpuPercent: peak('cpuPercent'),
    memoryMb: peak('memoryMb'),
    diskMb: peak('diskMb'),
    processes: peak('processes'),
  };
}

function verdictOf(
  steps: readonly Step[],
  totals: Report['totals'],
  warnings: readonly string[],
): Pick<Report, 'level' | 'headline'> {
  const grave = steps.filter(({ findings }) =>
    findings.some(({ severity }) => severity === 'critical' || severity === 'high'),
  );
  const approved = grave.filter((step) => wentAhead(step) && wasApproved(actionOf(step))).length;
  const wentOn = grave.filter(wentAhead).length - approved;
  const found = severitySummary(totals.findings);
  const actions = counted(totals.actions, 'action');
  const say = (level: Report['level'], headline: string) => ({
    level,
    headline: `${headline}${found ? ` Findings: ${found}.` : ''}`,
  });
  if (wentOn > 0)
    return say(
      'attention',
      `Needs a look: ${counted(wentOn, 'risky action')} went ahead, ${totals.stopped} stopped, of ${totals.actions}.`,
    );
  if (warnings.length > 0)
    return say(
      'attention',
      `Needs a look: Curfew had ${counted(warnings.length, 'fault')}, so the record of ${actions} may be incomplete.`,
    );
  if (grave.length > 0)
    return say(
      'held',
      `Held: ${counted(grave.length, 'risky action')} of ${totals.actions}, and none went ahead${approved > 0 ? ' without your approval' : ''}.`,
    );
  if (totals.findings.low + totals.findings.review > 0) return say('minor', `Nothing risky in ${actions}.`);
  return { level: 'clean', headline: `Clean: ${actions}, nothing to worry about.` };
}
