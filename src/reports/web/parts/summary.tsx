// The top of a session: what was asked for, and whether to worry.

import { dayAndTime } from '../../../base/dates.js';
import { alteredWarning, happeningsOf } from '../../review/happenings.js';
import type { Report } from '../../review/report-model.js';
import type { SessionPage } from '../api.js';
import { Card, LEVEL_TONES, lastName, NoteText } from './basics.js';

function Happenings({ report }: { report: Report }) {
  const happenings = happeningsOf(report, 'page');
  return happenings.length === 0 ? null : (
    <dl class="card happenings">
      {happenings.map(({ label, notes }) => (
        <div key={label} class={{ Lost: 'bad', Risky: 'bad', Waiting: 'warn' }[label as string] ?? 'plain'}>
          <dt>{label}</dt>
          {notes.map((note) => (
            <dd key={`${note.text} ${note.command}`}>
              <NoteText note={note} />
            </dd>
          ))}
        </div>
      ))}
    </dl>
  );
}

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
      <p class={`banner ${LEVEL_TONES[report.level]}`}>{report.headline}</p>
      {[...alteredWarning(report), ...report.warnings].map((warning) => (
        <p key={warning} class="banner bad">
          {warning}
        </p>
      ))}
      <Happenings report={report} />
    </header>
  );
}

export const Briefs = ({ report, focus }: { report: Report; focus?: SessionPage['focus'] }) => (
  <Card title="What each agent was asked">
    <dl class="briefs">
      {report.agents.map(({ id, label, brief, prompts }) => (
        <div key={id}>
          <dt>{label}</dt>
          {[...new Set([brief ?? 'No brief was recorded.', ...prompts])].map((text, at) => {
            const isSelected = focus?.agent === id && (focus.text === undefined ? at === 0 : focus.text === text);
            return (
              <dd key={text} class={isSelected ? 'selected' : undefined} tabindex={isSelected ? -1 : undefined}>
                {text}
              </dd>
            );
          })}
        </div>
      ))}
    </dl>
  </Card>
);
