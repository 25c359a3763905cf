// Verdicts over time. Stopped calls have a chart of their own, since they would be a sliver on top of the rest.

import { clockTime } from '../../../../base/dates.js';
import type { Verdict } from '../../../../core/model/decision.js';
import type { Activity } from '../../api.js';
import { Empty, number } from '../../parts/basics.js';

export const VERDICT_NAMES: Record<Verdict, string> = { pass: 'Passed', ask: 'Asked', deny: 'Denied' };

type Periods = Activity['periods'];

const DAY = new Intl.DateTimeFormat('en', { month: 'short', day: 'numeric', timeZone: 'UTC' });
const COMPACT = new Intl.NumberFormat('en', { notation: 'compact' });
const percent = (part: number): string => `${part * 100}%`;

/** The next even, round number. */
function ceiling(value: number): number {
  const magnitude = 10 ** Math.floor(Math.log10(Math.max(value, 1)));
  return ([2, 4, 6, 8, 10].find((step) => step * magnitude >= value) ?? 10) * magnitude;
}

function Bars(props: { periods: Periods; verdicts: readonly Verdict[]; label: (start: string) => string }) {
  const { periods, verdicts, label } = props;
  const sum = (period: Periods[number], upTo = verdicts.length) =>
    verdicts.slice(0, upTo).reduce((total, verdict) => total + period[verdict], 0);
  const top = ceiling(Math.max(...periods.map((period) => sum(period))));
  const width = 1 / periods.length;
  const told = (period: Periods[number]) =>
    `${label(period.start)}: ${verdicts.map((verdict) => `${number(period[verdict])} ${VERDICT_NAMES[verdict].toLowerCase()}`).join(', ')}`;
  return (
    <svg
      class="bars"
      role="img"
      aria-label={
        periods
          .filter((period) => sum(period) > 0)
          .map(told)
          .join('; ') || 'None'
      }
    >
      {[0, 0.5, 1].map((part) => (
        <g key={part}>
          <line x1="0" x2="100%" y1={percent(1 - part)} y2={percent(1 - part)} />
          <text x="-8" y={percent(1 - part)} dy="4">
            {COMPACT.format(top * part)}
          </text>
        </g>
      ))}
      {periods.map((period, at) => (
        <g key={period.start} class="period">
          <title>{told(period)}</title>
          <rect class="slot" x={percent(at * width)} width={percent(width)} height="100%" />
          {verdicts.map((verdict, index) => (
            <rect
              key={verdict}
              class={verdict}
              x={percent((at + 0.2) * width)}
              width={percent(width * 0.6)}
              y={percent(1 - sum(period, index + 1) / top)}
              height={percent(period[verdict] / top)}
              rx="2"
            />
          ))}
        </g>
      ))}
    </svg>
  );
}

export function VerdictChart({ periods }: { periods: Periods }) {
  if (periods.every(({ pass, ask, deny }) => pass + ask + deny === 0))
    return <Empty>No call was judged in this period.</Empty>;
  const isHourly = periods.some(({ start }) => !start.includes('T00'));
  const label = (start: string) => (isHourly ? clockTime(start).slice(0, 5) : DAY.format(new Date(start)));
  const every = Math.ceil(periods.length / 7);
  return (
    <div class="chart">
      <Bars periods={periods} verdicts={['pass']} label={label} />
      <Bars periods={periods} verdicts={['deny', 'ask']} label={label} />
      <svg class="ticks" aria-hidden="true">
        {periods
          .map(({ start }, at) => ({ start, at }))
          .filter(({ at }) => (periods.length - 1 - at) % every === 0)
          .map(({ start, at }) => (
            <text key={start} x={percent((at + 0.5) / periods.length)} y="10">
              {label(start)}
            </text>
          ))}
      </svg>
    </div>
  );
}

export const VerdictLegend = () => (
  <ul class="legend">
    {Object.entries(VERDICT_NAMES).map(([verdict, name]) => (
      <li key={verdict}>
        <svg viewBox="0 0 16 16" aria-hidden="true">
          <rect class={verdict} x="2" y="2" width="12" height="12" rx="3" />
        </svg>
        {name}
      </li>
    ))}
  </ul>
);
