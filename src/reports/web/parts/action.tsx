// One line of the timeline, which opens to show what the call would do and what was found.
import type { ComponentChildren } from 'preact';
import { clockTime } from '../../../base/dates.js';
import { withinProject } from '../../review/phrases.js';
import { NoteText, StatusLabel } from './basics.js';
import { Effect, Finding } from './finding.js';
import type { Moment } from './moments.js';
import { UndoOffer } from './traces.js';

export const anchorOf = (eventId: string): string => `event-${encodeURIComponent(eventId).replaceAll('%', '_')}`;

interface ActionProps {
  readonly moment: Moment;
  readonly project?: string;
  readonly selected?: boolean;
  readonly link?: string;
  /** Its diff. */
  readonly children?: ComponentChildren;
}

export const Action = ({
  moment: { action, agent, notes, undo, mark },
  project,
  selected,
  link,
  children,
}: ActionProps) => (
  <details class={`action ${mark}${selected ? ' selected' : ''}`} open={selected}>
    <summary class="row" data-row>
      <time dateTime={action.ts}>{clockTime(action.ts)}</time>
      <span class="agent">{agent.type ?? agent.label}</span>
      <b class="tool">{action.tool}</b>
      <code class="subject">{withinProject(action.subject, project).slice(0, 300)}</code>
      <StatusLabel action={action} />
    </summary>
    <div class="detail" id={anchorOf(action.eventId)}>
      {action.findings.length === 0 && action.subject && <pre>{action.subject}</pre>}
      {action.findings.map((finding) => (
        <Finding
          key={`${finding.rule} ${finding.evidence}`}
          finding={finding}
          action={{ ...action, status: undefined }}
          project={project}
        />
      ))}
      {notes.map((note) => (
        <p key={note.command ?? note.text} class="advice">
          <NoteText note={note} />
        </p>
      ))}
      {action.effects.length > 0 && (
        <ul class="effects" aria-label="Effects">
          {action.effects.map((effect) => (
            <li key={Object.values(effect).join()}>
              <Effect effect={effect} project={project} />
            </li>
          ))}
        </ul>
      )}
      {children}
      <footer>
        <span>{`By ${agent.label}`}</span>
        {undo && <UndoOffer call={undo} />}
        {link && <a href={link}>Link to this action</a>}
      </footer>
    </div>
  </details>
);
