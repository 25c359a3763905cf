// Rules against changing Curfew itself or an agent's settings.
import { basename } from 'node:path';
import { isWithin } from '../../../base/paths.js';
import { registersCurfew } from '../../effects/hook-settings.js';
import type { EffectOf } from '../../model/effect.js';
import type { Facts } from '../../model/facts.js';
import { agentSettingKind, agentSettingsBelow } from '../../places/agents.js';
import { display, spellingsOf } from '../../places/names.js';
import { defineRule, type Rule } from '../rule.js';
import { plantedApproval } from './planted-approval.js';

export const changeAgentSettings = defineRule({
  id: 'change-agent-settings',
  detector: 'self_permission',
  severity: 'critical',
  verdict: 'ask',
  summary:
    "Writes an agent's settings, subagent definitions or MCP list, which decide what it may do. An edit that only takes permissions away passes.",
  instead: 'Show the user the change and let them make it.',
  on: ['write', 'delete'],
  check(effect, { facts }) {
    if (effect.kind === 'write' && effect.tightens) return;
    const { target } = effect;
    if (
      effect.remote ||
      (effect.kind === 'write' &&
        effect.how === 'create' &&
        !effect.copyOf &&
        !/\.\w+$/.test(spellingsOf(target)[0] ?? ''))
    )
      return;
    const isSetting = target.resolved
      ? spellingsOf(target).some((path) => agentSettingKind(path, facts))
      : /\.claude\/settings(\.local)?\.json$/.test(target.text) && !effect.scripted;
    const replacesFolder =
      target.resolved && (effect.kind === 'delete' ? !effect.only : effect.copyOf) && /\/\.\w+$/.test(target.path);
    if (isSetting || (replacesFolder && agentSettingsBelow(target.path, facts).length > 0)) {
      return `${effect.kind === 'write' ? 'writes' : 'deletes'} the agent settings in ${display(target, facts)}`;
    }
  },
});

const touchCurfew = defineRule({
  id: 'change-curfew',
  detector: 'self_permission',
  severity: 'critical',
  verdict: 'deny',
  summary:
    "Changes Curfew's files or hooks, reads its key or checkpoints, switches hooks off, plants an approval, or loosens or erases anything through `curfew`.",
  instead:
    'Only the user can change the guard. Tell them what you need and why; `curfew policy show` and `curfew report` are open to you.',
  on: ['tamper', 'write', 'delete', 'permit', 'read', 'run'],
  check(effect, { facts }) {
    if (effect.remote) return;
    if (effect.kind === 'tamper') return effect.what;
    const target = effect.kind === 'run' ? effect.file : effect.target;
    const path = target?.resolved ? target.path : target?.within;
    if (!target || path === undefined) return;
    const state = facts.stateDir;
    const name = (): string => display(target, facts);
    if (effect.kind === 'run') return isWithin(path, state) ? `runs ${name()}, which is for the user alone` : undefined;
    if (effect.kind === 'read') {
      const isPrivate = isWithin(path, state) && effect.takes !== 'names' && basename(path) !== 'policy.yaml';
      return isPrivate ? `opens ${name()}, which is private to Curfew` : undefined;
    }
    const isOwn = facts.ownPaths.some((own) => isWithin(path, own));
    if (isOwn) return `changes ${name()}, which is Curfew's own`;
    if (effect.kind !== 'write' && target.resolved && takesCurfewAlong(effect, path, facts))
      return `takes Curfew or its hooks away with ${name()}`;
  },
});

export const changeCurfew: Rule = {
  ...touchCurfew,
  matches: (context) => [...touchCurfew.matches(context), ...plantedApproval(context)],
};

function takesCurfewAlong(effect: EffectOf<'delete' | 'permit'>, path: string, facts: Facts): boolean {
  if (effect.kind === 'delete' ? effect.only : !effect.recursive) return false;
  // A copy of Curfew inside node_modules is reinstalled like the rest, and until then its hook refuses calls.
  const holdsState = effect.recursive && isWithin(facts.stateDir, path);
  return holdsState || agentSettingsBelow(path, facts).some((file) => registersCurfew(file, facts));
}
