// One session, under five tabs.
import { useEffect } from 'preact/hooks';
import type { SessionPage } from '../../api.js';
import { number } from '../../parts/basics.js';
import { SessionFindings } from '../../parts/finding.js';
import { Resources } from '../../parts/resources.js';
import { Briefs, SessionSummary } from '../../parts/summary.js';
import { Hosts, hostsOf } from '../../parts/traces.js';
import { Loaded } from '../controls.js';
import { href, type Params, type Route } from '../route.js';
import { useAnswer, useMachineName } from '../server.js';
import { Changes } from './diff.js';
import { BrokenChain } from './machines.js';
import { Timeline } from './timeline.js';

interface TabProps {
  readonly page: SessionPage;
  readonly params: Params;
  /** What names the session, and the part of it that is shown. */
  readonly place: Params;
}

function Tab({ page, params, place }: TabProps) {
  const { report, focus, part } = page;
  const brief = params.event ? undefined : focus;
  useEffect(() => document.querySelector<HTMLElement>('.briefs .selected')?.focus(), [brief?.agent, brief?.text]);
  switch (params.tab) {
    case 'findings':
      return (
        <SessionFindings
          report={report}
          linkTo={({ eventId, seq }) =>
            href('session', { ...place, at: part ? String(seq) : place.at, event: eventId })
          }
        />
      );
    case 'files':
      return <Changes report={report} session={{ machine: place.machine, session: place.session }} />;
    case 'hosts':
      return <Hosts report={report} />;
    case 'resources':
      return <Resources report={report} usage={page.usage} />;
    default:
      return (
        <>
          <Timeline report={report} params={params} place={place} selected={params.event ?? focus?.action} />
          <Briefs report={report} focus={brief} />
        </>
      );
  }
}

function Tabs({ page: { report }, params, place }: TabProps) {
  const tabs = [
    ['', 'Timeline', report.totals.actions],
    ['findings', 'Findings', report.agents.flatMap(({ findings }) => findings).length],
    ['files', 'Changes', report.totals.files],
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
      <span>{`This session is long. The timeline shows ${number(part.events)} of its ${number(part.of)} events. The rest of this page is about all of them.`}</span>
      {part.earlier && <a href={href('session', { ...place, tab, at: String(part.earlier) })}>← Earlier</a>}
      {part.later && <a href={href('session', { ...place, tab, at: String(part.later) })}>Later →</a>}
    </p>
  ) : null;

export function Session({ params }: Route) {
  const { machine, session, at } = params;
  const place = { machine, session, at };
  const nameOf = useMachineName();
  return (
    <Loaded answer={useAnswer<SessionPage>('session', place)}>
      {(page) => (
        <>
          <SessionSummary report={page.report} machine={nameOf(machine ?? '')} />
          {page.report.altered.length === 0 && <BrokenChain machine={machine} />}
          <Part page={page} params={params} place={place} />
          <Tabs page={page} params={params} place={place} />
          <Tab page={page} params={params} place={place} />
        </>
      )}
    </Loaded>
  );
}
