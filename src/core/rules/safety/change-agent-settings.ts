import { agentSettingKind, agentSettingsBelow } from '../../places/agents.js';
import { display, spellingsOf } from '../../places/names.js';
import { defineRule } from '../rule.js';

export const changeAgentSettings = defineRule({
  id: 'change-agent-settings',
  detector: 'self_permission',
  severity: 'critical',
  verdict: 'ask',
  summary: "Writes an agent's settings, subagent definitions or MCP list, which decide what it may do.",
  instead: 'Show the user the change and let them make it.',
  on: ['write', 'delete'],
  check(effect, { facts }) {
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
