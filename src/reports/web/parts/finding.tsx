// A finding: its evidence, and the chain from the command through the effect to the rule.
import type { ComponentChildren } from 'preact';
import { SEVERITIES } from '../../../core/model/decision.js';
import type { EffectSummary, RecordedFinding } from '../../../core/model/event.js';
import { footnotesOf, type Note, sentenceOf, withinProject } from '../../review/phrases.js';
import type { Report, ReportAction, ReportFinding } from '../../review/report-model.js';
import { Card, Empty, NoteText, Prose, SeverityBadge, StatusLabel } from './basics.js';

export const Effect = ({ effect, project }: { effect: EffectSummary; project?: string }) => (
  <span class="effect">
    <b>{effect.kind}</b>{' '}
    <code>
      {effect.remote && `${effect.remote}:`}
      {withinProject(effect.target, project)}
    </code>{' '}
    <small>{[effect.how, effect.unresolved && 'unresolved'].filter(Boolean).join(', ')}</small>
  </span>
);

const Link = ({ label, children }: { label: string; children: ComponentChildren }) => (
  <li>
    <span class="label">{label}</span>
    <div>{children}</div>
  </li>
);

interface FindingProps {
  readonly finding: RecordedFinding;
  readonly action: Pick<ReportAction, 'tool' | 'subject' | 'outcome' | 'rejectedBy'> &
    Partial<Pick<ReportAction, 'status'>>;
  readonly project?: string;
  readonly notes?: readonly Note[];
  /** Where and when it happened. */
  readonly children?: ComponentChildren;
}

export const Finding = ({ finding, action, project, notes = [], children }: FindingProps) => (
  <article class="finding">
    <header>
      <SeverityBadge severity={finding.severity} />
      <h3>{sentenceOf(finding)}</h3>
      {action.status && <StatusLabel action={{ ...action, status: action.status }} />}
    </header>
    <ol class="chain">
      <Link label={action.tool}>
        <code>{withinProject(action.subject, project)}</code>
      </Link>
      {finding.via
        ?.filter((command) => command !== action.subject)
        .map((command) => (
          <Link key={command} label="through">
            <code>{command}</code>
          </Link>
        ))}
      {finding.effect && (
        <Link label="effect">
          <Effect effect={finding.effect} project={project} />
        </Link>
      )}
      <Link label="rule">
        <b>{finding.rule}</b> <small>{`${finding.detector}, verdict ${finding.verdict}`}</small>
      </Link>
    </ol>
    {notes.map((note) => (
      <p key={note.command ?? note.text} class="advice">
        <NoteText note={note} />
      </p>
    ))}
    {finding.verdict !== 'pass' && finding.instead && (
      <p>
        Advice for the agent: <Prose text={finding.instead} />
      </p>
    )}
    {children && <footer>{children}</footer>}
  </article>
);

export function SessionFindings({ report, linkTo }: { report: Report; linkTo: (finding: ReportFinding) => string }) {
  const findings = report.agents
    .flatMap((agent) => agent.findings.map((finding): [ReportFinding, string] => [finding, agent.label]))
    .sort(([a], [b]) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  return (
    <Card title="Findings">
      {findings.length === 0 && <Empty>No rule found anything in this session.</Empty>}
      {findings.map(([finding, agent]) => (
        <Finding
          key={`${finding.eventId} ${finding.rule} ${finding.evidence}`}
          finding={finding}
          action={finding}
          project={report.session.project}
          notes={footnotesOf(finding, false)}
        >
          <span>{agent}</span>
          {finding.count > 1 && <span>{`${finding.count} times`}</span>}
          <a href={linkTo(finding)} data-row>
            Show in the timeline
          </a>
        </Finding>
      ))}
    </Card>
  );
}
