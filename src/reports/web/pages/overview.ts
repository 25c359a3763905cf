// The overview: which of the period's sessions need the user, and what they all add up to.
import { allRules } from '../../../core/rules/index.js';
import type { ListedSession, Overview, Range, RuleCount } from '../api.js';
import { startOf } from './activity.js';
import { listed, SHOWN } from './lists.js';
import type { Reviews } from './reviews.js';

const LISTED_SESSIONS = 6;
const LISTED_NEEDS = 20;
const LISTED_RULES = 8;

export async function overviewOf(reviews: Reviews, range: Range, machine: string | undefined): Promise<Overview> {
  const counts = { sessions: 0, attention: 0, waiting: 0, stopped: 0 };
  const latest: ListedSession[] = [];
  const needs: Record<'attention' | 'waiting', ListedSession[]> = { attention: [], waiting: [] };
  const rules = new Map<string, RuleCount>();
  for await (const { entry, summary, findings } of reviews.scan({ machine, since: startOf(range) })) {
    counts.sessions++;
    for (const name of ['attention', 'waiting', 'stopped'] as const) if (SHOWN[name](summary)) counts[name]++;
    const need = SHOWN.attention(summary) ? needs.attention : SHOWN.waiting(summary) ? needs.waiting : undefined;
    if (need && need.length < LISTED_NEEDS) need.push(listed(entry, summary));
    if (latest.length < LISTED_SESSIONS) latest.push(listed(entry, summary));
    for (const { rule, count, stopped, allow } of findings) {
      const known = rules.get(rule);
      rules.set(rule, {
        rule,
        count: (known?.count ?? 0) + count,
        stopped: (known?.stopped ?? 0) + stopped,
        allow: known?.allow ?? allow,
      });
    }
  }
  return {
    counts,
    needs: [...needs.attention, ...needs.waiting],
    latest,
    rules: [...rules.values()]
      .sort((a, b) => b.stopped - a.stopped || b.count - a.count || a.rule.localeCompare(b.rule))
      .slice(0, LISTED_RULES)
      .map((counted) => ({ ...counted, summary: allRules.find(({ id }) => id === counted.rule)?.summary })),
    pending: reviews.isPending,
    isCut: reviews.next !== undefined,
  };
}
