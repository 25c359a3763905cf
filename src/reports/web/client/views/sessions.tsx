import { counted } from '../../../../base/text.js';
import type { Page, SessionEntry } from '../../api.js';
import { Card, Empty, lastName, number, SeverityBadge } from '../../parts/basics.js';
import { Ago, Applied, Choice, Heading, Loaded, MachineChoice, Pager } from '../controls.js';
import { href, type Route } from '../route.js';
import { useAnswer, useMachineName } from '../server.js';

/** It has no count: the session's own page folds repeats together, and so would give another. */
function Gravest({ row }: { row: SessionEntry }) {
  const severity = (['critical', 'high'] as const).find((level) => row[level] > 0);
  return severity ? <SeverityBadge severity={severity} /> : null;
}

export function SessionRows({ rows, isFiltered }: { rows: readonly SessionEntry[]; isFiltered?: boolean }) {
  const nameOf = useMachineName();
  if (rows.length === 0 && isFiltered) return <Empty>No session fits these filters.</Empty>;
  if (rows.length === 0) {
    return (
      <Empty>
        Nothing is recorded yet. Run <code>curfew install-hook</code> and work in your agent as usual: sessions appear
        here as they happen.
      </Empty>
    );
  }
  return (
    <ul class="rows">
      {rows.map((row) => (
        <li key={`${row.machine} ${row.id}`}>
          <a class="row session" href={href('session', { machine: row.machine, session: row.id })} data-row>
            <span class="grow">
              <b>{row.prompt ?? `Session ${row.id.slice(0, 8)}`}</b>
              <small>
                {[lastName(row.project), nameOf(row.machine), row.client, counted(row.calls, 'call')]
                  .filter(Boolean)
                  .join(' · ')}
              </small>
            </span>
            <span class="badges">
              {row.stopped > 0 && <small>{`${number(row.stopped)} asked or denied`}</small>}
              <Gravest row={row} />
            </span>
            <Ago ts={row.updated} />
          </a>
        </li>
      ))}
    </ul>
  );
}

const WHICH = [
  ['', 'All sessions'],
  ['1', 'With asked or denied calls'],
] as const;

export function Sessions(route: Route) {
  const { params } = route;
  const { machine, stopped, project, before } = params;
  const answer = useAnswer<Page<SessionEntry>>('sessions', { machine, stopped, project, before });
  return (
    <>
      <Heading title="Sessions">
        <Applied name="project" params={params} text={lastName(project)} />
        <MachineChoice params={params} />
        <Choice label="Which sessions" name="stopped" params={params} choices={WHICH} />
      </Heading>
      <Loaded answer={answer}>
        {({ rows, next }) => (
          <>
            <Card>
              <SessionRows rows={rows} isFiltered={Boolean(machine || stopped || project || before)} />
            </Card>
            <Pager route={route} next={next} />
          </>
        )}
      </Loaded>
    </>
  );
}
