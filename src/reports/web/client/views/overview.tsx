import { counted } from '../../../../base/text.js';
import type { Verdict } from '../../../../core/model/decision.js';
import type { Activity, Page, SessionEntry } from '../../api.js';
import { Card, Empty, number, Prose, Stat } from '../../parts/basics.js';
import { Heading, Loaded, MachineChoice } from '../controls.js';
import { href, type Params, type Route } from '../route.js';
import { useAnswer } from '../server.js';
import { VerdictChart, VerdictLegend } from './chart.js';
import { SessionRows } from './sessions.js';

const RANGES = { '24h': '24 hours', '7d': '7 days', '30d': '30 days', '90d': '90 days' };
const RECENT_SESSIONS = 6;

function Totals({ periods }: Activity) {
  const total = (verdict: Verdict) => periods.reduce((sum, period) => sum + period[verdict], 0);
  const pass = total('pass');
  const ask = total('ask');
  const deny = total('deny');
  const calls = pass + ask + deny;
  return (
    <dl class="stats">
      <Stat label="Calls judged" value={number(calls)} />
      <Stat label="Passed" value={calls > 0 ? `${Math.floor((pass / calls) * 1000) / 10}%` : '–'} />
      <Stat label="Asked" value={number(ask)} tone={ask > 0 ? 'warn' : 'plain'} />
      <Stat label="Denied" value={number(deny)} tone={deny > 0 ? 'bad' : 'plain'} />
    </dl>
  );
}

function NoisiestRules({ rules, params }: { rules: Activity['rules']; params: Params }) {
  const most = Math.max(...rules.map(({ count }) => count));
  return (
    <Card title="Noisiest rules" aside={<small>and the line in policy.yaml that would quiet each</small>}>
      {rules.length === 0 && <Empty>No rule found anything in this period.</Empty>}
      <ul class="rows">
        {rules.map(({ rule, count, stopped, summary, quieting }) => (
          <li key={rule} class="rule">
            <div>
              <a href={href('findings', { rule, machine: params.machine })} data-row>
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
              <small>{`${counted(count, 'finding')}, ${stopped === 0 ? 'none' : stopped === count ? 'all' : number(stopped)} asked or denied`}</small>
            </div>
            <div>
              {quieting.line && <code class="chip">{quieting.line}</code>}
              <small>{quieting.note}</small>
            </div>
          </li>
        ))}
      </ul>
    </Card>
  );
}

export function Overview({ params }: Route) {
  const { machine, range = '30d' } = params;
  const activity = useAnswer<Activity>('activity', { machine, range });
  const sessions = useAnswer<Page<SessionEntry>>('sessions', { machine });
  return (
    <>
      <Heading title="Overview">
        <MachineChoice params={params} />
        <nav class="segments" aria-label="Period">
          {Object.entries(RANGES).map(([value, label]) => (
            <a key={value} href={href('overview', { ...params, range: value })} aria-current={value === range}>
              {label}
            </a>
          ))}
        </nav>
      </Heading>
      <Loaded answer={activity}>
        {(data) => (
          <>
            <Totals {...data} />
            <Card title="Verdicts over time" aside={<VerdictLegend />}>
              <VerdictChart periods={data.periods} />
            </Card>
            <Card title="Latest sessions" aside={<a href={href('sessions', { machine })}>All sessions</a>}>
              <Loaded answer={sessions}>{({ rows }) => <SessionRows rows={rows.slice(0, RECENT_SESSIONS)} />}</Loaded>
            </Card>
            <NoisiestRules rules={data.rules} params={params} />
          </>
        )}
      </Loaded>
    </>
  );
}
