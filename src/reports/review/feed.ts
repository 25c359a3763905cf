// Turns events into the lines of `curfew watch`, and keeps its tally.

import { clockTime } from '../../base/dates.js';
import { fit, padded, type Style, type Terminal, widthOf, wrap } from '../../base/terminal.js';
import { counted, printable } from '../../base/text.js';
import type { AuditEvent } from '../../core/model/event.js';
import { badge, noteLines } from './badge.js';
import { actionOf } from './fold.js';
import { allowingNotes, sentenceOf, severitySummary, statusText, withinProject } from './phrases.js';
import type { SessionReview } from './report.js';
import { severityCounts, type Totals, type WaitingCall } from './report-model.js';
import type { Reviewed } from './review.js';
import { agentOf } from './roster.js';
import { warningOf } from './session-notes.js';

/** Red and yellow are left to the badges. */
const COLOURS = [
  'cyan',
  'magenta',
  'green',
  'blueBright',
  'magentaBright',
  'cyanBright',
  'greenBright',
  'blue',
] as const;
/** Below this, the time of day gives way to the command. */
const NARROW = 60;
const MAX_EXCERPT = 400;

export interface FeedOptions {
  readonly findingsOnly?: boolean;
  readonly verbose?: boolean;
  /** Several sessions are interleaved, so each line names its own. */
  readonly all?: boolean;
  /** A replay must not offer an approval that has been used. */
  isWaiting?(call: WaitingCall): boolean;
}

/** The last line of the feed, over every session that it has shown. */
export function tallyText(all: readonly Totals[]): string {
  const sum = (count: (totals: Totals) => number): number => all.reduce((total, one) => total + count(one), 0);
  const findings = severityCounts((severity) => (severity === 'info' ? 0 : sum(({ findings }) => findings[severity])));
  const some = (count: number, what: string) => (count > 0 ? [`${count} ${what}`] : []);
  return [
    counted(
      sum(({ actions }) => actions),
      'action',
    ),
    `${sum(({ stopped }) => stopped)} stopped`,
    ...some(
      sum(({ wentAhead }) => wentAhead),
      'risky went ahead',
    ),
    ...some(
      sum(({ waiting }) => waiting),
      'waiting',
    ),
    severitySummary(findings) || 'no findings',
  ].join(' · ');
}

export class SessionFeed {
  private readonly colours = new Map<string, Style>();
  private readonly introduced = new Set<string>();
  private project: string | undefined;
  private isHooked = false;
  /** The step that the last line was about. */
  private lastShown: string | undefined;

  constructor(
    private readonly session: string,
    readonly review: SessionReview,
    private readonly terminal: Terminal,
    private readonly options: FeedOptions,
  ) {}

  /** For events from before the feed began: they are not shown, but later ones are judged in their light. */
  recall(event: AuditEvent): Reviewed | undefined {
    this.project ??= event.project;
    this.isHooked ||= event.kind === 'prompt' || event.kind === 'call';
    const agent = agentOf(event);
    const offset = this.options.all ? this.session.charCodeAt(0) || 0 : 0;
    if (!this.colours.has(agent))
      this.colours.set(agent, COLOURS[(offset + this.colours.size) % COLOURS.length] ?? 'cyan');
    return this.review.add(event);
  }

  show(event: AuditEvent): string[] {
    const reviewed = this.recall(event);
    const warning = warningOf(event);
    const warned = warning ? this.wrapped(`! ${warning}`, 0).map((line) => this.terminal.paint('yellow', line)) : [];
    if (warning || reviewed) return [...(reviewed ? this.step(event, reviewed) : []), ...warned];
    if (this.options.findingsOnly) return [];
    const agent = agentOf(event);
    if (event.kind === 'prompt') return this.banner(agent, event.text);
    if (event.kind === 'subagent' && event.phase === 'stop' && this.introduced.has(agent))
      return this.line(event, 'finished', 'dim');
    if (event.kind === 'session' && event.phase === 'end') return this.line(event, 'session ended', 'dim');
    if (event.kind === 'permission') return this.line(event, `needs permission for ${event.tool}`, 'yellow');
    if (event.kind === 'approval') return this.line(event, `the user approved ${event.approvalId}`, 'dim');
    return [];
  }

  private step(event: AuditEvent, { step, findings }: Reviewed): string[] {
    const { findingsOnly, verbose } = this.options;
    const isNew = step.eventId === event.id;
    const shown = findings.filter(({ severity }) => verbose || severity !== 'info');
    // A confined build writes thousands of files, and where hooks tell of each command its processes only repeat it.
    const notable = this.isHooked ? ['connect'] : ['connect', 'exec'];
    const isRoutine = !isNew || (event.kind === 'confinement' && !notable.includes(event.act));
    if (shown.length === 0 && (findingsOnly || event.kind === 'changes' || (isRoutine && !verbose))) return [];

    const outcome = step.call?.outcome;
    const action = actionOf(step);
    const statusLabel = step.status === 'started' && outcome === 'passed' ? '' : statusText(action);
    const what = `${step.tool} ${withinProject(step.subject, this.project)}`;
    const isAbove = shown.length > 0 && this.lastShown === step.eventId && !this.options.all;
    const approvalId = action.approvalId && this.options.isWaiting?.(action) === false ? undefined : action.approvalId;
    const notes = isNew && step.status === 'refused' ? allowingNotes({ ...action, approvalId }) : [];
    if (event.kind === 'changes' && event.findings && event.undoId)
      notes.push({ text: 'To get it back', command: `curfew undo ${event.undoId}` });
    const indent = this.terminal.width < NARROW ? 2 : 9;
    const title =
      shown.length > 0 || isNew
        ? this.line(event, what)
        : this.line(event, statusLabel ? `${statusLabel}: ${what}` : what, 'dim');
    this.lastShown = step.eventId;
    return [
      ...(this.introduced.has(step.agent) ? [] : this.banner(step.agent, this.review.roster.get(step.agent).brief)),
      ...(isAbove ? [] : title),
      ...shown.flatMap((finding) => {
        const heading = fit(
          printable(`${finding.detector}${statusLabel && ` · ${statusLabel}`}`),
          this.terminal.width - indent - finding.severity.length - 3,
        );
        return [
          `${' '.repeat(indent)}${badge(finding.severity, this.terminal)} ${heading}`,
          ...this.wrapped(sentenceOf(finding), indent),
        ];
      }),
      ...notes.flatMap((note) =>
        noteLines(note, this.terminal.width - indent).map(
          (line) => ' '.repeat(indent) + this.terminal.paint('dim', line),
        ),
      ),
    ];
  }

  private banner(agent: string, brief = ''): string[] {
    this.introduced.add(agent);
    const { label } = this.review.roster.get(agent);
    const text = `── ${this.prefix()}${label}${brief && ` ── ${brief.replace(/\s+/g, ' ')}`}`;
    return [this.terminal.paint('bold', this.inColour(agent, this.fitted(text, this.terminal.width)))];
  }

  private line(event: AuditEvent, text: string, style?: Style): string[] {
    const { width, paint } = this.terminal;
    this.lastShown = undefined;
    const agent = agentOf(event);
    const time = width < NARROW ? '' : `${clockTime(event.ts)} `;
    const { type = 'sub' } = this.review.roster.get(agent);
    const nameWidth = (width < NARROW ? 9 : 13) + this.prefix().length;
    // Two subagents of one type differ by their ids, also where there is no colour.
    const name = event.agent ? `${fit(printable(type), width < NARROW ? 4 : 8)} ${agent.slice(0, 4)}` : agent;
    const who = `${padded(printable(this.prefix() + name), nameWidth)} `;
    const room = width - time.length - widthOf(who);
    const parts = this.options.verbose ? wrap(printable(text), room) : [this.fitted(text, room)];
    return parts.map((part, at) => {
      const margin = at === 0 ? paint('dim', time) + this.inColour(agent, who) : ' '.repeat(time.length + widthOf(who));
      return margin + (style ? paint(style, part) : part);
    });
  }

  private prefix(): string {
    return this.options.all ? `${this.session.slice(0, 6)} ` : '';
  }

  private inColour(agent: string, text: string): string {
    return this.terminal.paint(this.colours.get(agent) ?? 'cyan', text);
  }

  private fitted(text: string, width: number): string {
    return fit(printable(text), Math.min(width, MAX_EXCERPT));
  }

  private wrapped(text: string, indent: number): string[] {
    return wrap(printable(text), this.terminal.width - indent).map((line) => ' '.repeat(indent) + line);
  }
}
