// The two lists of events across sessions. They take the same filters.
import type { ComponentChildren } from 'preact';
import { withinProject } from '../../../review/phrases.js';
import { SEVERITIES } from '../../../review/report-model.js';
import type { EventRow, Page } from '../../api.js';
import { Card, Empty, lastName, StatusLabel } from '../../parts/basics.js';
import { Finding } from '../../parts/finding.js';
import { Ago, Applied, Choice, Heading, Loaded, MachineChoice, Pager, SearchField } from '../controls.js';
import { href, type Params, type Route } from '../route.js';
import { useAnswer, useMachineName } from '../server.js';
import { VERDICT_NAMES } from './chart.js';

const VERDICTS = [['', 'Any verdict'] as const, ...Object.entries(VERDICT_NAMES)];
const LEVELS = [['', 'Any severity'] as const, ...SEVERITIES.map((severity) => [severity, severity] as const)];

/** The log's own events belong to no session. */
const linkTo = ({ machine, session, seq }: EventRow): string =>
  session ? href('session', { machine, session, at: String(seq) }) : href('machines');

function EventList(props: {
  title: string;
  route: Route;
  /** The server's list, if not all events. */
  list?: string;
  always?: Params;
  beside?: ComponentChildren;
  about?: string;
  children: (rows: readonly EventRow[]) => ComponentChildren;
}) {
  const { params } = props.route;
  const answer = useAnswer<Page<EventRow>>(props.list ?? 'events', { ...params, ...props.always });
  return (
    <>
      <Heading title={props.title}>{props.beside}</Heading>
      {props.about && <small>{props.about}</small>}
      <search class="filters">
        <SearchField label="Search commands, paths, hosts and prompts" value={params.q} />
        <Applied name="rule" params={params} />
        <Applied name="session" params={params} text={params.session?.slice(0, 8)} />
        <MachineChoice params={params} />
        <Choice label="Verdict" name="verdict" params={params} choices={VERDICTS} />
        <Choice label="Severity" name="severity" params={params} choices={LEVELS} />
      </search>
      <Loaded answer={answer}>
        {({ rows, next }) => (
          <>
            <Card>
              {rows.length > 0 ? (
                props.children(rows)
              ) : (
                <Empty>{next || params.before ? 'Nothing on this page fits.' : 'Nothing in the log fits.'}</Empty>
              )}
            </Card>
            <Pager route={props.route} next={next} />
          </>
        )}
      </Loaded>
    </>
  );
}

export function Search(route: Route) {
  const nameOf = useMachineName();
  return (
    <EventList title="Search" route={route}>
      {(rows) => (
        <ul class="rows">
          {rows.map((row) => (
            <li key={`${row.machine} ${row.seq}`} class="action">
              <a class="row" href={linkTo(row)} data-row>
                <Ago ts={row.ts} />
                <span class="agent" title={row.project}>
                  {lastName(row.project)}
                </span>
                <b class="tool">{row.tool}</b>
                <code class="subject">{withinProject(row.subject, row.project)}</code>
                <span class="badges">
                  {row.findings[0] && <small>{row.findings[0].rule}</small>}
                  {row.status && row.status !== 'started' && <StatusLabel action={{ ...row, status: row.status }} />}
                  {row.machine && <span class="agent">{nameOf(row.machine)}</span>}
                </span>
              </a>
            </li>
          ))}
        </ul>
      )}
    </EventList>
  );
}

const AT_THE_TIME = {
  label: 'At the time',
  list: 'events',
  about:
    'What the rules found as each call was made. Refusals by the client or by confinement, refused calls that ran, repeats and off-task searches are under Afterwards.',
};
const AFTERWARDS = {
  label: 'Afterwards',
  list: 'afterwards',
  about:
    'What a review of each session adds: refusals by the client or by confinement, refused calls that ran, repeats and off-task searches. Each page covers a few sessions, latest first.',
};

export function Findings(route: Route) {
  const nameOf = useMachineName();
  const shown = route.params.when === 'afterwards' ? AFTERWARDS : AT_THE_TIME;
  const choice = (
    <nav class="segments" aria-label="When found">
      {[AT_THE_TIME, AFTERWARDS].map((kind) => (
        <a
          key={kind.list}
          href={href('findings', { ...route.params, before: '', when: kind === AFTERWARDS ? 'afterwards' : '' })}
          aria-current={kind === shown}
        >
          {kind.label}
        </a>
      ))}
    </nav>
  );
  return (
    <EventList
      title="Findings"
      route={route}
      list={shown.list}
      always={{ flagged: '1' }}
      beside={choice}
      about={shown.about}
    >
      {(rows) =>
        rows.flatMap((row) =>
          row.findings.map((finding) => (
            <Finding
              key={[row.machine, row.seq, finding.rule, finding.evidence].join()}
              finding={finding}
              action={row}
              project={row.project}
            >
              <Ago ts={row.ts} />
              {row.project && (
                <a href={href('sessions', { project: row.project })} title="Sessions in this project">
                  {lastName(row.project)}
                </a>
              )}
              {row.machine && <span>{nameOf(row.machine)}</span>}
              <a href={linkTo(row)} data-row>
                Show in its session
              </a>
            </Finding>
          )),
        )
      }
    </EventList>
  );
}
