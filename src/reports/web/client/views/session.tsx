// One session, under five tabs.
import { useContext } from 'preact/hooks';
import type { SessionPage } from '../../api.js';
import { number } from '../../parts/basics.js';
import { SessionFindings } from '../../parts/finding.js';
import { Resources } from '../../parts/resources.js';
import { Briefs, SessionSummary } from '../../parts/summary.js';
import { Files, filesOf, Hosts, hostsOf, Undoable } from '../../parts/traces.js';
import { Loaded } from '../controls.js';
import { href, type Params, type Route } from '../route.js';
import { StatusContext, useAnswer, useMachineName } from '../server.js';
import { FileChanges } from './diff.js';
import { Timeline } from './timeline.js';

interface TabProps {
  readonly page: SessionPage;
  readonly params: Params;
  /** What names the session, and the part of it that is shown. */
  readonly place: Params;
}

function Tab({ page, params, place }: TabProps) {
  const { team } = useContext(StatusContext);
  const { report } = page;
  switch (params.tab) {
    case 'findings':
      return <SessionFindings report={report} linkTo={(event) => href('session', { ...place, event })} />;
    case 'files':
      return (
        <>
          <Files
            report={report}
            around={
              team
                ? undefined
                : (path, line) => <FileChanges path={path} line={line} place={place} project={report.session.project} />
            }
          />
          <Undoable report={report} />
        </>
      );
    case 'hosts':
      return <Hosts report={report} />;
    case 'resources':
      return <Resources report={report} usage={page.usage} />;
    default:
      return (
        <>
          <Timeline report={report} params={params} place={place} selected={params.event ?? page.focus} />
          <Briefs report={report} />
        </>
      );
  }
}

function Tabs({ page: { report }, params, place }: TabProps) {
  const tabs = [
    ['', 'Timeline', report.totals.actions],
    ['findings', 'Findings', report.agents.flatMap(({ findings }) => findings).length],
    ['files', 'Files', filesOf(report).length],
    ['hosts', 'Hosts', hostsOf(report).length],
    ['resources', 'Resources', 0],
  ] as const;
  return (
    <nav class="tabs" aria-label="Parts of the session">
      {tabs.map(([tab, title, count]) => (
        <a key={tab} href={href('session', { ...place, tab })} aria-current={tab === (params.tab ?? '')}>
          {title} {count > 0 && <small>{number(count)}</small>}
        </a>
      ))}
    </nav>
  );
}

const Part = ({ page: { part }, params: { tab }, place }: TabProps) =>
  part ? (
    <p class="banner note facts">
      <span>{`This session is long. All of this page is about ${number(part.events)} of its ${number(part.of)} events.`}</span>
      {part.earlier && <a href={href('session', { ...place, tab, at: String(part.earlier) })}>← Earlier</a>}
      {part.later && <a href={href('session', { ...place, tab, at: String(part.later) })}>Later →</a>}
    </p>
  ) : null;

function BrokenChain({ machine = '' }: { machine?: string }) {
  const { machines } = useContext(StatusContext);
  return machines.some(({ id, chain }) => id === machine && chain === 'broken') ? (
    <p class="banner bad">
      The log that holds this session was altered or cut, so this page may be incomplete or untrue.{' '}
      <a href={href('machines')}>See why</a>
    </p>
  ) : null;
}

export function Session({ params }: Route) {
  const { machine, session, at } = params;
  const place = { machine, session, at };
  const nameOf = useMachineName();
  return (
    <Loaded answer={useAnswer<SessionPage>('session', place)}>
      {(page) => (
        <>
          <SessionSummary report={page.report} machine={nameOf(machine ?? '')} />
          <BrokenChain machine={machine} />
          <Part page={page} params={params} place={place} />
          <Tabs page={page} params={params} place={place} />
          <Tab page={page} params={params} place={place} />
        </>
      )}
    </Loaded>
  );
}
