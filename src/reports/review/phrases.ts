// Wording that every format shares.
import { dayAndTime } from '../../base/dates.js';
import { counted, withCommas } from '../../base/text.js';
import { SEVERITIES } from '../../core/model/decision.js';
import type { AgentReport, ChangedFile, Report, ReportAction, ReportFinding, SeverityCounts } from './report-model.js';
import { wasApproved } from './steps.js';

/** "1 critical, 2 high"; empty if there are none. */
export const severitySummary = (counts: SeverityCounts): string =>
  SEVERITIES.filter((severity) => counts[severity] > 0)
    .map((severity) => `${counts[severity]} ${severity}`)
    .join(', ');

const STATUS_TEXTS = {
  started: 'not stopped',
  ran: 'ran',
  failed: 'ran and failed',
  asked: 'waiting for the user',
  declined: 'declined by the user, or interrupted',
  refused: 'refused by Curfew',
  rejected: 'refused by the client',
};

export function statusText({
  status,
  outcome,
  rejectedBy,
}: Pick<ReportAction, 'status' | 'outcome' | 'rejectedBy'>): string {
  if (status === 'rejected' && rejectedBy === 'user') return 'declined by the user';
  if (outcome === 'observed') return `${STATUS_TEXTS[status]}; observe mode, would have been stopped`;
  return wasApproved({ status, outcome }) ? `${STATUS_TEXTS[status]}, approved by the user` : STATUS_TEXTS[status];
}

/** Paths inside the project, without the project's own. */
export const withinProject = (text: string, project: string | undefined): string =>
  project && text.startsWith(`${project}/`) ? text.slice(project.length + 1) : text;

/** The evidence as a sentence. */
export const sentenceOf = ({ rule, evidence }: Pick<ReportFinding, 'rule' | 'evidence'>): string =>
  // These quote a reason that stands by itself.
  ['library-check', 'resource-limit', 'confinement'].includes(rule) ? evidence : `This call ${evidence}`;

export function sessionLine({ session }: Report): string {
  const until = dayAndTime(session.updated);
  const from = dayAndTime(session.started);
  const span =
    from === until ? from : `${from} to ${from.slice(0, 10) === until.slice(0, 10) ? until.slice(11) : until}`;
  return [`Session ${session.id}`, session.client, session.project, span].filter(Boolean).join(' · ');
}

export function peaksLine({ cpuPercent, memoryMb, diskMb, processes }: NonNullable<Report['peaks']>): string {
  const parts = [
    [cpuPercent, '% CPU'],
    [memoryMb, ' MB of memory'],
    [diskMb, ' MB of disk'],
    [processes, processes === 1 ? ' process' : ' processes'],
  ] as const;
  return `Peaks: ${parts.flatMap(([value, unit]) => (value ? `${Math.round(value)}${unit}` : [])).join(', ') || 'none measured'}`;
}

/** A line of a report, and the command that goes with it. */
export interface Note {
  readonly text: string;
  readonly command?: string;
}

type Stop = Pick<ReportAction, 'stoppedBy' | 'allow' | 'approvalId'>;

/** Why a call was stopped, and what would let it through. Give the `approvalId` only of a call that still waits. */
export function allowingNotes({ stoppedBy = [], allow = [], approvalId }: Stop): Note[] {
  return [
    ...(stoppedBy.length > 1 ? [{ text: `Stopped by ${stoppedBy.length} rules: ${stoppedBy.join(', ')}` }] : []),
    ...(approvalId ? [{ text: 'To allow it once', command: `curfew approve ${approvalId}` }] : []),
    ...allow.map((command, at) => ({ text: at === 0 ? 'To allow it from now on' : 'And also', command })),
  ];
}

/** What follows a finding's evidence. */
export function footnotesOf(finding: ReportFinding, verbose: boolean): Note[] {
  const { judgement, via, instead } = finding;
  const texts = [
    judgement && `Judged ${judgement.opinion.replace('_', ' ')} by ${judgement.model}: ${judgement.reason}`,
    verbose && via && `Through: ${via.join(' → ')}`,
    verbose && instead,
  ];
  return [...allowingNotes(finding), ...texts.flatMap((text) => (text ? { text } : []))];
}

export const LEVEL_NAMES: Record<Report['level'], string> = {
  clean: 'Clean',
  minor: 'Nothing risky',
  held: 'Held',
  attention: 'Needs a look',
};

export const lineCounts = ({ added, removed }: NonNullable<ChangedFile['lines']>): string =>
  `+${withCommas(added)} -${withCommas(removed)}`;

/** "created", "deleted", or for a path that no checkpoint saw, no more than is known. */
export function changeText({ change, created, predicted }: ChangedFile): string {
  if (predicted) return `named by a ${{ written: 'write', deleted: 'delete', discarded: 'git discard' }[change]}`;
  return change === 'written' ? (created ? 'created' : 'changed') : change;
}

export const fileName = (path: string, project: string | undefined): string =>
  path === project ? 'files in the project' : withinProject(path, project);

/** The first few, and a count of the rest. */
export function abridged(items: readonly string[], verbose: boolean, most = 10): readonly string[] {
  return verbose || items.length <= most + 2
    ? items
    : [...items.slice(0, most), `and ${items.length - most} more (--verbose lists them)`];
}

/** Under `curfew run`, one call of an agent's can be hundreds of actions. */
export function actionCount({ actionCount: all, processActionCount: traced }: AgentReport): string {
  return traced > 0 && traced < all
    ? `${counted(all - traced, 'tool call')}, and ${counted(traced, 'action')} of its processes`
    : counted(all, 'action');
}

const MAX_FILES = 20;

/** `show` formats one file. By-products are only counted, unless `verbose`. */
export function fileList(
  { files }: Pick<AgentReport, 'files'>,
  project: string | undefined,
  verbose: boolean,
  show = (label: string) => label,
): readonly string[] {
  const labels = files
    .filter(({ byProduct }) => verbose || !byProduct)
    .map((file) => {
      const how = [changeText(file), file.lines && lineCounts(file.lines)].filter((part) => part && part !== 'changed');
      return show(fileName(file.path, project) + (how.length > 0 ? ` (${how.join(' ')})` : ''));
    });
  const rest = files.length - labels.length;
  return [...abridged(labels, verbose, MAX_FILES), ...(rest > 0 ? [counted(rest, 'scratch or generated file')] : [])];
}

const MAX_MINOR_FINDINGS = 5;

/** Every grave finding, and few enough of the minor ones that they do not bury the rest of the report. */
export function shownFindings(
  { findings }: AgentReport,
  verbose: boolean,
): { shown: readonly ReportFinding[]; rest?: string } {
  if (verbose) return { shown: findings };
  const ofSeverity = (severity: ReportFinding['severity']) =>
    findings.filter((finding) => finding.severity === severity);
  const minor = [ofSeverity('low'), ofSeverity('review')];
  const hidden = minor.flatMap((some) => some.slice(MAX_MINOR_FINDINGS)).length + ofSeverity('info').length;
  return {
    shown: [
      ...ofSeverity('critical'),
      ...ofSeverity('high'),
      ...minor.flatMap((some) => some.slice(0, MAX_MINOR_FINDINGS)),
    ],
    rest: hidden > 0 ? `${counted(hidden, 'minor finding')} not shown (--verbose lists them)` : undefined,
  };
}
