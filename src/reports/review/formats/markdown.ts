// The report for a pull request or a ticket. Logged text cannot become a link, an image or a heading.

import { clockTime } from '../../../base/dates.js';
import { printable } from '../../../base/text.js';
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
import type { AgentReport, CallName, Format, ReportFinding, View } from '../report-model.js';

/** The second half defuses what GitHub would link of its own accord. */
const prose = (text: string): string =>
  printable(text).replace(/[\\`*[\]<>|&#!~$@]|(?<![a-z\d])_|_(?![a-z\d])|:(?=\/\/)|(?<=www)\./gi, '\\$&');

function code(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const fence = '`'.repeat(longest + 1);
  return text === '' ? '' : longest > 0 ? `${fence} ${printable(text)} ${fence}` : fence + printable(text) + fence;
}

const section = (title: string, items: readonly string[], level = '###'): string[] =>
  items.length === 0 ? [] : [`${level} ${title}`, items.map((item) => `- ${item}`).join('\n')];

const noted = ({ text, command }: Note): string => prose(text) + (command ? `: ${code(command)}` : '');

const call = ({ tool, subject }: CallName, project: string | undefined): string =>
  `${code(tool)} ${code(withinProject(subject, project))}`;

export const markdown: Format = function* (report, view) {
  const { project, command } = report.session;
  const paragraphs = (blocks: readonly (string | undefined)[]) => blocks.flatMap((block) => (block ? ['', block] : []));
  yield `# ${report.headline}`;
  yield* paragraphs([
    prose(sessionLine(report)),
    ...[...alteredWarning(report), ...report.warnings].map((warning) => `> **Warning:** ${prose(warning)}`),
    command && `Ran ${code(command)}`,
    ...happeningsOf(report, view.verbose ? 'verbose' : 'short').flatMap(({ label, notes }) =>
      section(label, notes.map(noted), '##'),
    ),
    report.peaks && peaksLine(report.peaks),
  ]);
  for (const agent of report.agents) {
    yield* paragraphs(agentBlocks(agent, project, view));
    if (!view.listsActions || agent.actionCount === 0) continue;
    yield* ['', '### Actions', ''];
    for (const action of view.actionsOf?.(agent.id) ?? agent.actions)
      yield `- ${clockTime(action.ts)} ${call(action, project)} (${statusText(action)})`;
  }
};

function agentBlocks(agent: AgentReport, project: string | undefined, { verbose }: View): string[] {
  const { shown, rest } = shownFindings(agent, verbose);
  const findingItem = (finding: ReportFinding): string =>
    [
      `**${finding.severity}** ${finding.detector} (${prose(finding.rule)}), ${statusText(finding)}${finding.count > 1 ? `, ${finding.count} times` : ''}`,
      call(finding, project),
      prose(sentenceOf(finding)),
      ...footnotesOf(finding, verbose).map(noted),
    ].join('\n  - ');
  return [
    `## Agent ${prose(agent.label)} (${actionCount(agent)})`,
    agent.brief ? `> Brief: ${prose(agent.brief.replace(/\s+/g, ' '))}` : '',
    ...section('Findings', shown.map(findingItem).concat(rest ?? [])),
    ...section('Files changed', fileList(agent, project, verbose, code)),
    ...section('Hosts contacted', abridged(agent.hosts.map(code), verbose)),
    ...section(
      'Undoable calls',
      agent.undoable.map(
        (undo) => `${undo.undone ? '(undone)' : code(`curfew undo ${undo.undoId}`)} ${call(undo, project)}`,
      ),
    ),
  ];
}
