import { useContext } from 'preact/hooks';
import { counted } from '../../../../base/text.js';
import { LEVEL_NAMES } from '../../../review/phrases.js';
import type { ListedSession, Page, Range } from '../../api.js';
import { Badge, Card, Empty, LEVEL_TONES, lastName } from '../../parts/basics.js';
import { Ago, Applied, Choice, Heading, Loaded, MachineChoice, Pager, Reviewing } from '../controls.js';
import { href, type Route } from '../route.js';
import { StatusContext, useAnswer, useMachineName } from '../server.js';
import { BrokenChain } from './machines.js';

export const RANGE_NAMES: Record<Range, string> = {
  '24h': '24 hours',
  '7d': '7 days',
  '30d': '30 days',
  '90d': '90 days',
};

function factsOf({ totals: { actions, stopped, files, commits, sent } }: ListedSession): (string | false)[] {
  return [
    counted(actions, 'action'),
    stopped > 0 && `${stopped} stopped`,
    files > 0 && counted(files, 'file'),
    commits > 0 && counted(commits, 'commit'),
    sent > 0 && `${sent} sent`,
  ];
}

export function SessionRows(props: { rows: readonly ListedSession[]; whenEmpty?: string; withHeadlines?: boolean }) {
  const { rows, whenEmpty, withHeadlines } = props;
  const nameOf = useMachineName();
  const { machines } = useContext(StatusContext);
  if (rows.length === 0 && machines.some(({ lastSeq }) => lastSeq > 0)) return <Empty>{whenEmpty}</Empty>;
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
              {withHeadlines && <span class="headline">{row.headline}</span>}
              <small>
                {[lastName(row.project), nameOf(row.machine), row.client, ...factsOf(row)].filter(Boolean).join(' · ')}
              </small>
            </span>
            <span class="badges" title={row.headline}>
              <small>{row.gist}</small>
              <Badge tone={row.level === 'held' && row.totals.waiting > 0 ? 'warn' : LEVEL_TONES[row.level]}>
                {LEVEL_NAMES[row.level]}
              </Badge>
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
  ['attention', 'Need a look'],
  ['waiting', 'Waiting for you'],
  ['stopped', 'With stopped calls'],
] as const;

export function Sessions(route: Route) {
  const { params } = route;
  const { machine, show, range, project, before } = params;
  const answer = useAnswer<Page<ListedSession>>('sessions', { machine, show, range, project, before });
  return (
    <>
      <Heading title="Sessions">
        <Applied name="project" params={params} text={lastName(project)} />
        <Applied name="range" params={params} text={RANGE_NAMES[range as Range]} />
        <MachineChoice params={params} />
        <Choice label="Which sessions" name="show" params={params} choices={WHICH} />
      </Heading>
      <BrokenChain machine={machine} />
      <Loaded answer={answer}>
        {({ rows, next, pending }) => (
          <>
            {(rows.length > 0 || !pending) && (
              <Card>
                <SessionRows rows={rows} whenEmpty="No session fits these filters." />
              </Card>
            )}
            <Reviewing pending={pending} />
            <Pager route={route} next={next} />
          </>
        )}
      </Loaded>
    </>
  );
}
