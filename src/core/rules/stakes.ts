// Whether anything is at stake where an effect lands.
import type { Effect } from '../model/effect.js';
import { atSite, type Site } from '../model/site.js';
import type { RuleContext } from './rule.js';

/** Whether the agent made it, earlier in this call or in an earlier call of the session. */
export function wasMade(id: string, before: Effect, { effects, facts }: RuleContext): boolean {
  if (before.justMade?.includes(id)) return true;
  for (const effect of effects) {
    if (effect === before) break;
    if (effect.kind === 'make' && atSite(effect.resource, effect.site) === id) return true;
  }
  return facts.session?.succeededWith('make', id) ?? false;
}

/** It is for tests on this machine, or the agent made it or what holds it. Nothing in production is expendable. */
export function isExpendable(effect: Effect, site: Site, resources: readonly string[], context: RuleContext): boolean {
  if (site.kind === 'production' || site.kind === 'test') return site.kind === 'test';
  const isOwn = (id: string | undefined): boolean => id !== undefined && wasMade(id, effect, context);
  if (isOwn(site.holder) || isOwn(site.within && atSite(site.within, { name: site.name }))) return true;
  return resources.length > 0 && resources.every((resource) => isOwn(atSite(resource, site)));
}
