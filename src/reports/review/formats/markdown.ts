// The report for a pull request or a ticket. Logged text cannot become a link, an image or a heading.
import { printable } from '../../../base/text.js';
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
import type { AgentReport, Format, ReportFinding, View } from '../report-model.js';

/** The second half defuses what GitHub would link of its own accord. */
const prose = (text: string): string =>
  printable(text).replace(/[\\`*[\]<>|&#!~$@]|(?<![a-z\d])_|_(?![a-z\d])|:(?=\/\/)|(?<=www)\./gi, '\\$&');

function code(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const fence = '`'.repeat(longest + 1);
  return text === '' ? '' : longest > 0 ? `${fence} ${printable(text)} ${fence}` : fence + printable(text) + fence;
}

const section = (title: string, items: readonly string[]): string[] =>
  items.length === 0 ? [] : [`### ${title}`, items.map((item) => `- ${item}`).join('\n')];

export const markdown: Format = (report, view) =>
  [
    `# ${report.headline}`,
    prose(sessionLine(report)),
    report.session.command && `Ran ${code(report.session.command)}`,
    report.peaks && peaksLine(report.peaks),
    ...(report.caveat ? [prose(report.caveat)] : []),
    ...report.warnings.map((warning) => `> **Warning:** ${prose(warning)}`),
    ...report.agents.flatMap((agent) => agentBlocks(agent, report.session.project, view)),
  ]
    .filter(Boolean)
    .join('\n\n');

function agentBlocks(agent: AgentReport, project: string | undefined, { verbose, listsActions }: View): string[] {
  const call = ({ tool, subject }: { tool: string; subject: string }) =>
    `${code(tool)} ${code(withinProject(subject, project))}`;
  const { shown, rest } = shownFindings(agent, verbose);
  const findingItem = (finding: ReportFinding): string =>
    [
      `**${finding.severity}** ${finding.detector} (${prose(finding.rule)}), ${statusText(finding)}${finding.count > 1 ? `, ${finding.count} times` : ''}`,
      call(finding),
      prose(sentenceOf(finding)),
      ...footnotesOf(finding, verbose).map(prose),
    ].join('\n  - ');
  return [
    `## Agent ${prose(agent.label)} (${actionCount(agent)})`,
    agent.brief ? `> Brief: ${prose(agent.brief.replace(/\s+/g, ' '))}` : '',
    ...section('Findings', shown.map(findingItem).concat(rest ?? [])),
    ...section('Files changed', fileList(agent, project, verbose, code)),
    ...section('Pushed', agent.pushes.map(code)),
    ...section('Hosts contacted', abridged(agent.hosts.map(code), verbose)),
    ...section(
      'Undoable calls',
      agent.undoable.map(
        (undo) => `${code(`curfew undo ${undo.undoId}`)} ${call(undo)}${undo.undone ? ' (undone)' : ''}`,
      ),
    ),
    ...section(
      'Actions',
      listsActions
        ? agent.actions.map((action) => `${clockTime(action.ts)} ${call(action)} (${statusText(action)})`)
        : [],
    ),
  ];
}
