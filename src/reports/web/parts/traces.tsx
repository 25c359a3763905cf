// What a session left behind: files changed, calls that can be undone, and hosts contacted.
import type { ComponentChildren } from 'preact';
import { changeSummary } from '../../review/happenings.js';
import { changeText, fileName, lineCounts, withinProject } from '../../review/phrases.js';
import type { AgentReport, ChangedFile, Report, UndoableCall } from '../../review/report-model.js';
import { Badge, Card, Command, Empty } from './basics.js';

/** Wraps a line, to offer its diff. An export has none. */
type Around<Item> = (item: Item, line: ComponentChildren) => ComponentChildren;

const plainRow = (_: unknown, line: ComponentChildren) => <div class="row">{line}</div>;

function byName(report: Report, namesOf: (agent: AgentReport) => readonly string[]): Map<string, string> {
  const labels = new Map<string, string>();
  for (const agent of report.agents)
    for (const name of namesOf(agent)) labels.set(name, [labels.get(name), agent.label].filter(Boolean).join(', '));
  return labels;
}

export const hostsOf = (report: Report) => [...byName(report, ({ hosts }) => hosts)].sort();

/** Oldest first. */
export const undoableIn = ({ agents }: Report): UndoableCall[] =>
  agents.flatMap(({ undoable }) => undoable).sort((a, b) => a.turn - b.turn || a.ts.localeCompare(b.ts));

export function Files({ report, around = plainRow }: { report: Report; around?: Around<ChangedFile> }) {
  const { files, agents, unseen, warnings, altered, session } = report;
  const authors = byName(report, (agent) => agent.files.map(({ path }) => path));
  const isWhole = unseen.length + warnings.length + altered.length === 0;
  return (
    <Card title="Files changed" aside={<small>{changeSummary(report)}</small>}>
      {files.length === 0 && (
        <Empty>
          {isWhole
            ? 'No file changed, apart from build output and scratch files.'
            : 'No change is on record, but Curfew did not see everything.'}
        </Empty>
      )}
      <ul class="rows traces">
        {files
          .toSorted((a, b) => a.path.localeCompare(b.path))
          .map((file) => (
            <li key={file.path}>
              {around(
                file,
                <>
                  <code class="grow">{fileName(file.path, session.project)}</code>
                  {agents.length > 1 && <small>{authors.get(file.path)}</small>}
                  {file.lines && <small>{lineCounts(file.lines)}</small>}
                  <Badge tone={file.predicted ? 'plain' : file.change === 'written' ? 'note' : 'warn'}>
                    {changeText(file)}
                  </Badge>
                </>,
              )}
            </li>
          ))}
      </ul>
    </Card>
  );
}

export const UndoOffer = ({ call }: { call: UndoableCall }) =>
  call.undone ? <Badge tone="good">undone</Badge> : <Command text={`curfew undo ${call.undoId}`} />;

export function Undoable({ report, around = plainRow }: { report: Report; around?: Around<UndoableCall> }) {
  const calls = undoableIn(report);
  if (calls.length === 0) return null;
  return (
    <Card title="By call">
      <ul class="rows traces">
        {calls.map((call) => (
          <li key={call.undoId}>
            {around(
              call,
              <>
                <b class="tool">{call.tool}</b>
                <code class="grow">{withinProject(call.subject, report.session.project).slice(0, 300)}</code>
                <UndoOffer call={call} />
              </>,
            )}
          </li>
        ))}
      </ul>
    </Card>
  );
}

export function Hosts({ report }: { report: Report }) {
  const hosts = hostsOf(report);
  return (
    <Card title="Hosts contacted">
      {hosts.length === 0 && <Empty>No call that ran named a host.</Empty>}
      <ul class="rows traces">
        {hosts.map(([host, agents]) => (
          <li key={host} class="row">
            <code class="grow">{host}</code>
            <small>{agents}</small>
          </li>
        ))}
      </ul>
    </Card>
  );
}
