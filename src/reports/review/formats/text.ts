// The report for a terminal.

import { fit, type Style, wrap } from '../../../base/terminal.js';
import { printable } from '../../../base/text.js';
import { badge } from '../badge.js';
import {
  abridged,
  actionCount,
  clockTime,
  fileList,
  footnotesOf,
  peaksLine,
  sentenceOf,
  sessionLine,
  shownFindings,
  statusText,
  withinProject,
} from '../phrases.js';
import type { AgentReport, Format, Report, ReportFinding, View } from '../report-model.js';

const LEVEL_STYLES: Record<Report['level'], Style> = {
  clean: ['bold', 'green'],
  minor: ['bold', 'green'],
  held: ['bold', 'yellow'],
  attention: ['bold', 'red'],
};
const EXCERPT = 300;
const LABEL_WIDTH = 7;
const MAX_CALLS = 5;

class Page {
  readonly lines: string[] = [];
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

  field(label: string, text: string): void {
    this.write(text, { lead: this.view.terminal.paint('dim', label.padEnd(LABEL_WIDTH)), leadWidth: LABEL_WIDTH });
  }

  /** One to a line, with the label beside the first. */
  fields(label: string, texts: readonly string[]): void {
    for (const [at, text] of texts.entries()) this.field(at === 0 ? label : '', text);
  }

  excerpt(text: string): string {
    return this.view.verbose ? text : fit(printable(text), EXCERPT);
  }
}

export const text: Format = (report, view) => {
  const page = new Page(view);
  page.write(report.headline, { style: LEVEL_STYLES[report.level] });
  page.write(sessionLine(report), { style: 'dim' });
  if (report.caveat) page.write(report.caveat, { style: 'dim' });
  if (report.session.command) page.field('Ran', page.excerpt(report.session.command));
  if (report.peaks) page.write(peaksLine(report.peaks), { style: 'dim' });
  for (const warning of abridged(report.warnings, view.verbose)) page.write(warning, { style: 'yellow', lead: '! ' });
  for (const agent of report.agents) writeAgent(page, agent, report.session.project);
  const undoable = report.agents.flatMap((agent) => agent.undoable).filter(({ undone }) => !undone);
  if (undoable.length > 1) {
    page.lines.push('');
    page.indent = 0;
    page.write(`To put back all that it overwrote or deleted: curfew undo --session ${report.session.id}`, {
      style: 'dim',
    });
  }
  return page.lines.join('\n');
};

function writeAgent(page: Page, agent: AgentReport, project: string | undefined): void {
  const { verbose, listsActions } = page.view;
  page.lines.push('');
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
  if (agent.files.length > 0) page.field('Files', fileList(agent, project, verbose).join(', '));
  page.fields(
    'Pushed',
    abridged(
      agent.pushes.map((command) => page.excerpt(command)),
      verbose,
      MAX_CALLS,
    ),
  );
  if (agent.hosts.length > 0) page.field('Hosts', abridged(agent.hosts, verbose).join(', '));
  const undoable = agent.undoable.toReversed().map(({ undoId, tool, subject, undone }) => {
    return `curfew undo ${undoId}  ${undone ? '(undone) ' : ''}${tool} ${fit(printable(withinProject(subject, project)), 80)}`;
  });
  page.fields('Undo', abridged(undoable, verbose, MAX_CALLS));
  if (!listsActions) return;
  for (const action of agent.actions) {
    const what = `${action.tool} ${page.excerpt(withinProject(action.subject, project))} (${statusText(action)})`;
    page.write(what, { lead: page.view.terminal.paint('dim', `${clockTime(action.ts)} `), leadWidth: 9 });
  }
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
  for (const note of footnotesOf(finding, page.view.verbose)) page.write(note, { style: 'dim' });
  page.indent -= 2;
}
