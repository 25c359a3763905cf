// One line of the timeline, which opens to show what the call would do and what was found.
import { clockTime, footnotesOf, withinProject } from '../../review/phrases.js';
import { StatusLabel } from './basics.js';
import { Effect, Finding } from './finding.js';
import type { Moment } from './moments.js';

export const anchorOf = (eventId: string): string => `event-${encodeURIComponent(eventId).replaceAll('%', '_')}`;

interface ActionProps {
  readonly moment: Moment;
  readonly project?: string;
  readonly selected?: boolean;
  readonly link?: string;
}

export const Action = ({ moment: { action, agent, findings, mark }, project, selected, link }: ActionProps) => (
  <details class={`action ${mark}${selected ? ' selected' : ''}`} open={selected}>
    <summary class="row" data-row>
      <time dateTime={action.ts}>{clockTime(action.ts)}</time>
      <span class="agent">{agent.type ?? agent.label}</span>
      <b class="tool">{action.tool}</b>
      <code class="subject">{withinProject(action.subject, project).slice(0, 300)}</code>
      <StatusLabel action={action} />
    </summary>
    <div class="detail" id={anchorOf(action.eventId)}>
      {findings.length === 0 && action.subject && <pre>{action.subject}</pre>}
      {findings.map((finding) => (
        <Finding
          key={`${finding.rule} ${finding.evidence}`}
          finding={finding.eventId === action.eventId ? finding : { ...finding, via: undefined, effect: undefined }}
          action={{ ...action, status: undefined }}
          project={project}
          notes={footnotesOf({ ...finding, approvalId: action.approvalId, status: action.status }, false)}
        />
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
      <footer>
        <span>{`By ${agent.label}`}</span>
        {action.undoId && action.status !== 'refused' && <code class="chip">{`curfew undo ${action.undoId}`}</code>}
        {link && <a href={link}>Link to this action</a>}
      </footer>
    </div>
  </details>
);
