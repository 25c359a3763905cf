// The overview's chart: verdicts over time.

import { DAY_MS, HOUR_MS } from '../../../base/units.js';
import type { Verdict } from '../../../core/model/decision.js';
import type { Activity, Range } from '../api.js';
import type { Source } from '../sources/source.js';

const LENGTH_MS = { hour: HOUR_MS, day: DAY_MS };

export const RANGES: Readonly<Record<Range, readonly [count: number, per: 'hour' | 'day']>> = {
  '24h': [24, 'hour'],
  '7d': [7, 'day'],
  '30d': [30, 'day'],
  '90d': [90, 'day'],
};

/** When one of the range's hours or days begins; by default the first. */
export function startOf(range: Range, index = 0): string {
  const [count, per] = RANGES[range];
  return new Date((Math.floor(Date.now() / LENGTH_MS[per]) - count + 1 + index) * LENGTH_MS[per]).toISOString();
}

export async function activityOf(source: Source, range: Range, machine: string | undefined): Promise<Activity> {
  const [count, per] = RANGES[range];
  const verdicts = await source.verdicts({ since: startOf(range), per, machine });
  return {
    periods: Array.from({ length: count }, (_, index) => {
      const start = startOf(range, index);
      const of = (wanted: Verdict) =>
        verdicts.find(({ period, verdict }) => verdict === wanted && start.startsWith(period))?.count ?? 0;
      return { start, pass: of('pass'), ask: of('ask'), deny: of('deny') };
    }),
  };
}
