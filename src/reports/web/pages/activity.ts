// The overview's numbers: verdicts over time, and the rules that speak most.
import type { Verdict } from '../../../core/model/decision.js';
import type { Activity, Range } from '../api.js';
import type { Source } from '../sources/source.js';
import { aboutRule } from './quieting.js';

const LENGTH_MS = { hour: 3_600_000, day: 86_400_000 };
const LISTED_RULES = 8;

export const RANGES: Readonly<Record<Range, readonly [count: number, per: 'hour' | 'day']>> = {
  '24h': [24, 'hour'],
  '7d': [7, 'day'],
  '30d': [30, 'day'],
  '90d': [90, 'day'],
};

export async function activityOf(source: Source, range: Range, machine: string | undefined): Promise<Activity> {
  const [count, per] = RANGES[range];
  const first = Math.floor(Date.now() / LENGTH_MS[per]) - count + 1;
  const startOf = (index: number) => new Date((first + index) * LENGTH_MS[per]).toISOString();
  const span = { since: startOf(0), per, machine };
  const [verdicts, rules] = await Promise.all([source.verdicts(span), source.noisiestRules(span, LISTED_RULES)]);
  return {
    periods: Array.from({ length: count }, (_, index) => {
      const start = startOf(index);
      const of = (wanted: Verdict) =>
        verdicts.find(({ period, verdict }) => verdict === wanted && start.startsWith(period))?.count ?? 0;
      return { start, pass: of('pass'), ask: of('ask'), deny: of('deny') };
    }),
    rules: rules.map((counted) => ({ ...counted, ...aboutRule(counted) })),
  };
}
