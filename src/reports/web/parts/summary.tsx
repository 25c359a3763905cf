// The top of a session: what was asked for, and whether to worry.
import { dayAndTime } from '../../review/phrases.js';
import type { Report } from '../../review/report-model.js';
import { Card, lastName, type Tone } from './basics.js';

const TONES: Record<Report['level'], Tone> = { clean: 'good', minor: 'good', held: 'note', attention: 'warn' };

export function SessionSummary({ report, machine }: { report: Report; machine?: string }) {
  const { id, client, project, command, started } = report.session;
  const asked = report.agents.find(({ depth }) => depth === 0)?.brief ?? command;
  return (
    <header class="summary">
      <h1 class="clamped">{asked?.slice(0, 400) ?? `Session ${id.slice(0, 8)}`}</h1>
      <p class="facts">
        {project && <b title={project}>{lastName(project)}</b>}
        {machine && <span>{machine}</span>}
        {client && <span>{client}</span>}
        <time dateTime={started}>{dayAndTime(started)}</time>
        <code title={id}>{id.slice(0, 8)}</code>
      </p>
      <p class={`banner ${TONES[report.level]}`}>{report.headline}</p>
      {report.caveat && <p class="facts">{report.caveat}</p>}
      {report.warnings.map((warning) => (
        <p key={warning} class="banner bad">
          {warning}
        </p>
      ))}
    </header>
  );
}

export const Briefs = ({ report }: { report: Report }) => (
  <Card title="What each agent was asked">
    <dl class="briefs">
      {report.agents.map(({ id, label, brief, prompts }) => (
        <div key={id}>
          <dt>{label}</dt>
          {[...new Set([brief ?? 'No brief was recorded.', ...prompts])].map((text) => (
            <dd key={text}>{text}</dd>
          ))}
        </div>
      ))}
    </dl>
  </Card>
);
