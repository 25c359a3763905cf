// What a session left behind: files changed, calls that can be undone, and hosts contacted.
import type { ComponentChildren } from 'preact';
import { withinProject } from '../../review/phrases.js';
import type { AgentReport, Report } from '../../review/report-model.js';
import { Badge, Card, Empty } from './basics.js';

function byName(report: Report, namesOf: (agent: AgentReport) => readonly string[]): [string, AgentReport[]][] {
  const agentsBy = new Map<string, AgentReport[]>();
  for (const agent of report.agents)
    for (const name of namesOf(agent)) agentsBy.set(name, [...(agentsBy.get(name) ?? []), agent]);
  return [...agentsBy].sort(([a], [b]) => a.localeCompare(b));
}

export const filesOf = (report: Report) => byName(report, ({ files }) => files.map(({ path }) => path));
export const hostsOf = (report: Report) => byName(report, ({ hosts }) => hosts);

const labels = (agents: readonly AgentReport[]): string => agents.map(({ label }) => label).join(', ');

/** `around` wraps each file's line, to offer its diff. An export passes none. */
export function Files(props: {
  report: Report;
  around?: (path: string, line: ComponentChildren) => ComponentChildren;
}) {
  const { report, around = (_, line) => <div class="row">{line}</div> } = props;
  const changes = new Map(report.agents.flatMap(({ files }) => files.map(({ path, change }) => [path, change])));
  return (
    <Card title="Files changed">
      {changes.size === 0 && <Empty>No call that ran wrote or deleted a file, as far as Curfew could tell.</Empty>}
      <ul class="rows traces">
        {filesOf(report).map(([path, agents]) => (
          <li key={path}>
            {around(
              path,
              <>
                <code class="grow">{withinProject(path, report.session.project)}</code>
                <small>{labels(agents)}</small>
                <Badge tone={changes.get(path) === 'written' ? 'note' : 'warn'}>{changes.get(path)}</Badge>
              </>,
            )}
          </li>
        ))}
      </ul>
    </Card>
  );
}

export function Undoable({ report }: { report: Report }) {
  const calls = report.agents.flatMap(({ undoable }) => undoable);
  if (calls.length === 0) return null;
  return (
    <Card title="Calls that can be undone">
      <ul class="rows traces">
        {calls.map(({ undoId, tool, subject, undone }) => (
          <li key={undoId} class="row">
            <b class="tool">{tool}</b>
            <code class="grow">{withinProject(subject, report.session.project).slice(0, 300)}</code>
            {undone ? <Badge tone="good">undone</Badge> : <code class="chip">{`curfew undo ${undoId}`}</code>}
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
            <small>{labels(agents)}</small>
          </li>
        ))}
      </ul>
    </Card>
  );
}
