// What needs the user comes first. The rest is there to browse.

import { useContext } from 'preact/hooks';
import { counted } from '../../../../base/text.js';
import type { Activity, Overview as Data, Range } from '../../api.js';
import { Card, Command, Empty, number, Prose, type Tone } from '../../parts/basics.js';
import { Heading, Loaded, MachineChoice, Reviewing } from '../controls.js';
import { href, type Params, type Route } from '../route.js';
import { StatusContext, useAnswer } from '../server.js';
import { VerdictChart, VerdictLegend } from './chart.js';
import { BrokenChain } from './machines.js';
import { RANGE_NAMES, SessionRows } from './sessions.js';

function NeedsYou({ data: { needs, counts, pending, isCut }, scope }: { data: Data; scope: Params }) {
  const { machines } = useContext(StatusContext);
  const isSound = machines.every(({ id, chain }) => chain === 'intact' || (scope.machine && id !== scope.machine));
  const period = `the last ${RANGE_NAMES[scope.range as Range]}`;
  const listed = needs.filter(({ level }) => level === 'attention').length;
  return (
    <>
      {needs.length > 0 && (
        <Card
          title="Needs you"
          aside={
            counts.attention > listed && (
              <a href={href('sessions', { ...scope, show: 'attention' })}>{`All ${number(counts.attention)}`}</a>
            )
          }
        >
          <SessionRows rows={needs} withHeadlines />
        </Card>
      )}
      <Reviewing pending={pending} />
      {isCut && (
        <p class="banner warn">{`Only the latest ${number(counts.sessions)} sessions were reviewed. Choose a shorter period.`}</p>
      )}
      {needs.length === 0 && isSound && !pending && !isCut && counts.sessions > 0 && (
        <p class="banner good">{`Nothing needs you in the ${counted(counts.sessions, 'session')} of ${period}.`}</p>
      )}
    </>
  );
}

function Totals({ counts, scope }: { counts: Data['counts']; scope: Params }) {
  const totals: [label: string, count: number, show: string, tone: Tone][] = [
    ['Need a look', counts.attention, 'attention', 'bad'],
    ['Waiting for you', counts.waiting, 'waiting', 'warn'],
    ['With stopped calls', counts.stopped, 'stopped', 'plain'],
    ['All sessions', counts.sessions, '', 'plain'],
  ];
  return (
    <nav class="stats" aria-label="Sessions in this period">
      {totals.map(([label, count, show, tone]) => (
        <a key={label} class={`stat ${count > 0 ? tone : 'plain'}`} href={href('sessions', { ...scope, show })}>
          <small>{label}</small> <b>{number(count)}</b>
        </a>
      ))}
    </nav>
  );
}

function NoisiestRules({ rules, machine }: { rules: Data['rules']; machine?: string }) {
  const most = Math.max(...rules.map(({ count }) => count));
  return (
    <Card title="Noisiest rules">
      {rules.length === 0 && <Empty>No rule found anything in this period.</Empty>}
      <ul class="rows">
        {rules.map(({ rule, count, stopped, summary, allow }) => (
          <li key={rule} class="rule">
            <div>
              <a href={href('findings', { rule, machine })} data-row>
                {rule}
              </a>
              <small>
                <Prose text={summary} />
              </small>
            </div>
            <div>
              <svg class="meter" aria-hidden="true">
                <rect class="pass" width={`${(count / most) * 100}%`} height="100%" rx="3" />
                <rect class="ask" width={`${(stopped / most) * 100}%`} height="100%" rx="3" />
              </svg>
              <small>{`${counted(count, 'time')}, ${stopped === 0 ? 'none' : stopped === count ? 'all' : number(stopped)} stopped`}</small>
            </div>
            <div>
              {allow && <small>To allow the latest case from now on, and nothing else:</small>}
              {allow?.map((command) => (
                <Command key={command} text={command} />
              ))}
            </div>
          </li>
        ))}
      </ul>
    </Card>
  );
}

export function Overview({ params }: Route) {
  const { machine, range = '30d' } = params;
  const scope = { machine, range };
  const overview = useAnswer<Data>('overview', scope);
  const activity = useAnswer<Activity>('activity', scope);
  return (
    <>
      <Heading title="Overview">
        <MachineChoice params={params} />
        <nav class="segments" aria-label="Period">
          {Object.entries(RANGE_NAMES).map(([value, label]) => (
            <a key={value} href={href('overview', { ...params, range: value })} aria-current={value === range}>
              {label}
            </a>
          ))}
        </nav>
      </Heading>
      <BrokenChain machine={machine} />
      <Loaded answer={overview}>
        {(data) => (
          <>
            <NeedsYou data={data} scope={scope} />
            <Totals counts={data.counts} scope={scope} />
            <Card title="Latest sessions" aside={<a href={href('sessions', { machine })}>Every session</a>}>
              <SessionRows rows={data.latest} whenEmpty="No session was active in this period." />
            </Card>
            <Card title="Verdicts over time" aside={<VerdictLegend />}>
              <Loaded answer={activity}>{({ periods }) => <VerdictChart periods={periods} />}</Loaded>
            </Card>
            <NoisiestRules rules={data.rules} machine={machine} />
          </>
        )}
      </Loaded>
    </>
  );
}
