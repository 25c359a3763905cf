// Resource use. The log keeps the highest use so far, so each line only climbs.
import { clockTime } from '../../../base/dates.js';
import type { Report } from '../../review/report-model.js';
import type { UsageSample } from '../api.js';
import { Card, Empty, number } from './basics.js';

const MEASURES = [
  ['cpuPercent', 'CPU', '%'],
  ['memoryMb', 'Memory', ' MB'],
  ['diskMb', 'Disk', ' MB'],
  ['processes', 'Processes', ''],
] as const;

function Climb({ report, points, peak }: { report: Report; points: [ts: string, value: number][]; peak: number }) {
  const { started, updated } = report.session;
  const length = Math.max(1, Date.parse(updated) - Date.parse(started));
  let highest = 0;
  const steps = points.map(([ts, value]) => {
    highest = Math.max(highest, value);
    return `H${(((Date.parse(ts) - Date.parse(started)) / length) * 96).toFixed(2)}V${(40 - (highest / peak) * 37).toFixed(2)}`;
  });
  const line = `M0 40${steps.join('')}H100`;
  return (
    <dd>
      <svg class="climb" viewBox="0 0 100 41" preserveAspectRatio="none" aria-hidden="true">
        <path class="area" d={`${line}V40z`} />
        <path class="line" d={line} />
      </svg>
      <small class="ends">
        <span>{clockTime(started)}</span>
        <span>{clockTime(updated)}</span>
      </small>
    </dd>
  );
}

export const Resources = ({ report, usage = [] }: { report: Report; usage?: readonly UsageSample[] }) => (
  <Card title="Peak resource use">
    {report.peaks ? (
      <dl class="peaks">
        {MEASURES.map(([key, label, unit]) => {
          const peak = report.peaks?.[key];
          const points = usage.map((sample): [string, number] => [sample.ts, sample[key] ?? 0]);
          return (
            <div key={key}>
              <dt>{label}</dt>
              <dd class="figure">{peak ? `${number(Math.round(peak))}${unit}` : <small>not measured</small>}</dd>
              {peak && points.length > 0 && <Climb report={report} points={points} peak={peak} />}
            </div>
          );
        })}
      </dl>
    ) : (
      <Empty>
        Nothing was measured. Use is recorded under <code>curfew run</code>, or while <code>curfew daemon</code> runs.
      </Empty>
    )}
  </Card>
);
