// The report for a terminal.

import { clockTime } from '../../../base/dates.js';
import { fit, type Style, wrap } from '../../../base/terminal.js';
import { printable } from '../../../base/text.js';
import { badge, noteLines } from '../badge.js';
import { alteredWarning, happeningsOf } from '../happenings.js';
import {
  abridged,
  actionCount,
  fileList,
  footnotesOf,
  type Note,
  peaksLine,
  sentenceOf,
  sessionLine,
  shownFindings,
  statusText,
  withinProject,
} from '../phrases.js';
import type { AgentReport, Format, Report, ReportFinding, View } from '../report-model.js';

export const LEVEL_STYLES: Record<Report['level'], Style> = {
  clean: ['bold', 'green'],
  minor: ['bold', 'green'],
  held: ['bold', 'yellow'],
  attention: ['bold', 'red'],
};
const EXCERPT = 300;
const LABEL_WIDTH = 8;
const MAX_CALLS = 5;

class Page {
  private readonly lines: string[] = [];
  indent = 0;

  constructor(readonly view: View) {}

  /** Wraps under itself, beside a `lead` that is `leadWidth` columns wide. */
  write(
    text: string,
    { style, lead = '', leadWidth = lead.length }: { style?: Style; lead?: string; leadWidth?: number } = {},
  ): void {
    const { terminal } = this.view;
    wrap(printable(text), terminal.width - this.indent - leadWidth).forEach((line, at) => {
      const margin = ' '.repeat(this.indent) + (at === 0 ? lead : ' '.repeat(leadWidth));
      this.lines.push(margin + (style ? terminal.paint(style, line) : line));
    });
  }

  /** What has been written since the last time. */
  take(): string[] {
    return this.lines.splice(0);
  }

  field(label: string, text: string): void {
    this.write(text, { lead: this.view.terminal.paint('dim', label.padEnd(LABEL_WIDTH)), leadWidth: LABEL_WIDTH });
  }

  /** One to a line, with the label beside the first. */
  fields(label: string, texts: readonly string[]): void {
    for (const [at, text] of texts.entries()) this.field(at === 0 ? label : '', text);
  }

  notes(notes: readonly Note[], label?: string): void {
    const { width, paint } = this.view.terminal;
    const labelWidth = label ? LABEL_WIDTH : 0;
    for (const [at, line] of notes.flatMap((note) => noteLines(note, width - this.indent - labelWidth)).entries()) {
      const labelled = label && paint('dim', (at === 0 ? label : '').padEnd(labelWidth)) + line;
      this.lines.push(' '.repeat(this.indent) + (labelled ?? paint('dim', line)));
    }
  }

  excerpt(text: string): string {
    return this.view.verbose ? text : fit(printable(text), EXCERPT);
  }
}

export const text: Format = function* (report, view) {
  const page = new Page(view);
  page.write(report.headline, { style: LEVEL_STYLES[report.level] });
  page.write(sessionLine(report), { style: 'dim' });
  for (const warning of alteredWarning(report)) page.write(warning, { style: ['bold', 'red'], lead: '! ' });
  for (const warning of abridged(report.warnings, view.verbose)) page.write(warning, { style: 'yellow', lead: '! ' });
  yield* page.take();

  if (report.session.command) page.field('Ran', page.excerpt(report.session.command));
  for (const { label, notes } of happeningsOf(report, view.verbose ? 'verbose' : 'short')) page.notes(notes, label);
  if (report.peaks) page.write(peaksLine(report.peaks), { style: 'dim' });
  const happened = page.take();
  if (happened.length > 0) yield* ['', ...happened];

  for (const agent of report.agents) {
    writeAgent(page, agent, report);
    yield* ['', ...page.take()];
    for (const action of view.listsActions ? (view.actionsOf?.(agent.id) ?? agent.actions) : []) {
      const subject = page.excerpt(withinProject(action.subject, report.session.project));
      const lead = view.terminal.paint('dim', `${clockTime(action.ts)} `);
      page.write(`${action.tool} ${subject} (${statusText(action)})`, { lead, leadWidth: 9 });
      yield* page.take();
    }
  }
};

function writeAgent(page: Page, agent: AgentReport, report: Report): void {
  const { verbose, listsActions } = page.view;
  const { project } = report.session;
  page.indent = 2 * Math.min(3, agent.depth);
  page.write(`${agent.label} · ${actionCount(agent)}`, { style: 'bold' });
  page.indent += 2;
  if (agent.brief) page.field('Brief', page.excerpt(agent.brief.replace(/\s+/g, ' ')));
  const later = agent.prompts.filter((prompt) => prompt !== agent.brief);
  for (const prompt of verbose ? later : later.slice(-1))
    page.field(verbose ? 'Then' : 'Last', page.excerpt(prompt.replace(/\s+/g, ' ')));
  const { shown, rest } = shownFindings(agent, verbose);
  for (const finding of shown) writeFinding(page, finding, project);
  if (rest) page.write(rest, { style: 'dim' });
  // Those of a lone agent are at the top already.
  if (agent.files.length > 0 && (report.agents.length > 1 || listsActions))
    page.field('Files', fileList(agent, project, verbose).join(', '));
  if (agent.hosts.length > 0) page.field('Hosts', abridged(agent.hosts, verbose).join(', '));
  const undoable = agent.undoable.toReversed().map(({ undoId, tool, subject, undone }) => {
    return `${undone ? '(undone)' : `curfew undo ${undoId}`}  ${tool} ${fit(printable(withinProject(subject, project)), 80)}`;
  });
  page.fields('Undo', abridged(undoable, verbose, MAX_CALLS));
}

function writeFinding(page: Page, finding: ReportFinding, project: string | undefined): void {
  const { severity, detector, rule, count, tool, subject } = finding;
  const title = [`${detector} (${rule})`, statusText(finding), count > 1 && `${count} times`]
    .filter(Boolean)
    .join(' · ');
  page.write(title, { lead: `${badge(severity, page.view.terminal)} `, leadWidth: severity.length + 3 });
  page.indent += 2;
  page.write(`${tool}: ${page.excerpt(withinProject(subject, project))}`, { style: 'cyan' });
  page.write(sentenceOf(finding));
  page.notes(footnotesOf(finding, page.view.verbose));
  page.indent -= 2;
}
