// The two lists of events across sessions. They take the same filters.
import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { SEVERITIES } from '../../../../core/model/decision.js';
import { footnotesOf, withinProject } from '../../../review/phrases.js';
import type { EventRow, FindingRow, Page } from '../../api.js';
import { Card, Empty, lastName, StatusLabel } from '../../parts/basics.js';
import { Finding } from '../../parts/finding.js';
import { Ago, Applied, Choice, Heading, Loaded, MachineChoice, Pager, Reviewing, SearchField } from '../controls.js';
import { focusLink } from '../keys.js';
import { href, queryString, type Route } from '../route.js';
import { useAnswer, useMachineName } from '../server.js';
import { VERDICT_NAMES } from './chart.js';
import { BrokenChain } from './machines.js';

const VERDICTS = [['', 'Any verdict'] as const, ...Object.entries(VERDICT_NAMES)];
const LEVELS = [['', 'Any severity'] as const, ...SEVERITIES.map((severity) => [severity, severity] as const)];

/** The log's own events belong to no session. */
const linkTo = ({ machine, session, seq }: Pick<EventRow, 'machine' | 'session'> & { seq?: number }): string =>
  session ? href('session', { machine, session, at: String(seq) }) : href('machines');

function whyEmpty({ q = '', before }: Route['params'], next: number | undefined): string {
  if (q.trim() && !/[\p{L}\p{N}]/u.test(q)) return 'Search goes by words. Add a letter or a digit.';
  return next || before ? 'Nothing on this page fits.' : 'Nothing in the log fits.';
}

function EventList<Row>(props: {
  title: string;
  route: Route;
  list: 'events' | 'findings';
  children: (rows: readonly Row[], isStale: boolean) => ComponentChildren;
}) {
  const { params } = props.route;
  const answer = useAnswer<Page<Row>>(props.list, params);
  return (
    <>
      <Heading title={props.title} />
      <BrokenChain machine={params.machine} />
      <search class="filters">
        <SearchField label="Search commands, paths, hosts and prompts" value={params.q} />
        <Applied name="rule" params={params} />
        <Applied name="session" params={params} text={params.session?.slice(0, 8)} />
        <MachineChoice params={params} />
        <Choice label="Verdict" name="verdict" params={params} choices={VERDICTS} />
        {props.list === 'findings' && <Choice label="Severity" name="severity" params={params} choices={LEVELS} />}
      </search>
      <Loaded answer={answer}>
        {({ rows, next, pending }) => (
          <>
            {(rows.length > 0 || !pending) && (
              <Card>
                {rows.length > 0 ? props.children(rows, answer.stale) : <Empty>{whyEmpty(params, next)}</Empty>}
              </Card>
            )}
            <Reviewing pending={pending} />
            <Pager route={props.route} next={next} />
          </>
        )}
      </Loaded>
    </>
  );
}

/** The row with the focus keeps it: also when it moves, and when new events would push it off the page. */
function Hits({ rows, query }: { rows: readonly EventRow[]; query?: string }) {
  const nameOf = useMachineName();
  const drawn = useRef<{ rows: readonly EventRow[]; query?: string }>({ rows, query });
  const active = document.activeElement;
  const focused = active?.closest('.hits') ? active.getAttribute('href') : undefined;
  const isFocused = (row: EventRow): boolean => linkTo(row) === focused;
  const pushedOff = query === drawn.current.query && !rows.some(isFocused) ? drawn.current.rows.filter(isFocused) : [];
  drawn.current = { rows: [...rows, ...pushedOff], query };
  useLayoutEffect(() => {
    if (!focused || document.activeElement !== document.body) return;
    const [first] = rows;
    focusLink(drawn.current.rows.some(isFocused) ? focused : first && linkTo(first));
  });
  return (
    <ul class="rows hits">
      {drawn.current.rows.map((row) => (
        <li key={`${row.machine} ${row.seq}`} class="action">
          <a class="row" href={linkTo(row)} data-row>
            <Ago ts={row.ts} />
            <span class="agent" title={row.project}>
              {lastName(row.project)}
            </span>
            <b class="tool">{row.tool}</b>
            <code class="subject">{withinProject(row.subject, row.project)}</code>
            <span class="badges">
              {row.rule && <small>{row.rule}</small>}
              {row.status && <StatusLabel action={{ ...row, status: row.status }} />}
              {row.machine && <span class="agent">{nameOf(row.machine)}</span>}
            </span>
          </a>
        </li>
      ))}
    </ul>
  );
}

export const Search = (route: Route) => (
  <EventList<EventRow> title="Search" route={route} list="events">
    {(rows, isStale) => <Hits rows={rows} query={isStale ? undefined : queryString(route.params)} />}
  </EventList>
);

export function Findings(route: Route) {
  const nameOf = useMachineName();
  return (
    <EventList<FindingRow> title="Findings" route={route} list="findings">
      {(rows) =>
        rows.map(({ machine, session, project, finding }) => (
          <Finding
            key={[machine, finding.seq, finding.rule, finding.evidence].join()}
            finding={finding}
            action={finding}
            project={project}
            notes={footnotesOf(finding, false)}
          >
            <Ago ts={finding.ts} />
            {finding.count > 1 && <span>{`${finding.count} times`}</span>}
            {project && (
              <a href={href('sessions', { project })} title="Sessions in this project">
                {lastName(project)}
              </a>
            )}
            {machine && <span>{nameOf(machine)}</span>}
            <a href={linkTo({ machine, session, seq: finding.seq })} data-row>
              Show in its session
            </a>
          </Finding>
        ))
      }
    </EventList>
  );
}
