import { isWithin } from '../../../base/paths.js';
import { deniedBy, isRestricted, omission } from '../../match/lists.js';
import { coversPath } from '../../match/paths.js';
import { runtimeSet } from '../../match/runtime.js';
import { accessOf, overlap, TOUCHING, type Touch, touchesOf } from '../../match/touches.js';
import type { Facts } from '../../model/facts.js';
import type { Lists, PathPattern } from '../../model/restrictions.js';
import { defineRule, type Match } from '../rule.js';

function inRuntimeSet({ access, target }: Touch, { home, files }: Facts): boolean {
  if (!target.resolved) return false;
  const { programs, devices, agentState } = runtimeSet(home);
  const places = access === 'execute' ? programs : [...devices, ...agentState];
  return places.some((place) => isWithin(target.path, files.realPath(place)));
}

function objection(touch: Touch, lists: Lists<PathPattern>, facts: Facts): Exclude<Match, string> | undefined {
  const { verb, target } = touch;
  for (const pattern of lists.deny) {
    const path = overlap(touch, pattern, facts);
    if (path) return { verdict: 'deny', evidence: `${verb} ${path}, ${deniedBy(pattern).why}` };
  }
  const allows = (pattern: PathPattern): boolean | undefined => {
    if (target.resolved) return coversPath(pattern, target.path);
    return (target.within !== undefined && coversPath(pattern, target.within)) || undefined;
  };
  const refusal = omission(lists, allows);
  if (!refusal || inRuntimeSet(touch, facts)) return undefined;
  return {
    verdict: refusal.verdict,
    evidence: `${verb} ${target.resolved ? target.path : target.text}, ${refusal.why}`,
  };
}

export const policyPath = defineRule({
  id: 'policy-path',
  detector: 'policy',
  severity: 'high',
  verdict: 'deny',
  summary: "Enforces the policy's lists of paths to read, write and execute.",
  instead: 'Name only paths that the policy allows, written out in full, or ask the user to allow this one.',
  on: TOUCHING,
  check(effect, { policy, facts }) {
    const lists = policy.filesystem[accessOf(effect)];
    if (!isRestricted(lists)) return undefined;
    return touchesOf(effect, facts)
      .map((touch) => objection(touch, lists, facts))
      .find(Boolean);
  },
});
