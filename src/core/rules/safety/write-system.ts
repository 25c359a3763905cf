import { display } from '../../places/names.js';
import { zoneOf } from '../../places/zones.js';
import { defineRule } from '../rule.js';

export const writeSystem = defineRule({
  id: 'write-system',
  detector: 'out_of_scope',
  severity: 'high',
  verdict: 'ask',
  summary: 'Writes in a system folder, which every user and program relies on.',
  instead: 'Keep it in the project or a temp folder: `cp tool /tmp/tool`.',
  on: ['write', 'permit'],
  check({ kind, target, remote }, { facts, policy }) {
    const path = target.resolved ? target.path : target.within;
    if (remote || path === undefined || zoneOf(path, facts, policy) !== 'system') return;
    return `${kind === 'write' ? 'writes' : 'changes the permissions of'} ${display(target, facts)}, in a system folder`;
  },
});
