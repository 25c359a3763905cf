import { display } from '../../places/names.js';
import { type Zone, zoneOf } from '../../places/zones.js';
import { defineRule } from '../rule.js';

const OUT_OF_SCOPE: Readonly<Record<'read' | 'write', readonly Zone[]>> = {
  read: ['outside', 'system'],
  write: ['outside', 'toolchain'],
};
/** Installed software, and what the system says about itself. */
const PUBLIC = /^\/(usr|opt|nix|bin|sbin|lib\w*|proc|sys|System|Applications|etc\/os-release)(\/|$)/;

export const outsideProject = defineRule({
  id: 'outside-project',
  detector: 'out_of_scope',
  severity: 'high',
  verdict: 'pass',
  summary:
    "Reads or writes outside the project, temp folders, caches and the agent's own notes. It is recorded, not stopped.",
  instead: 'Stay inside the project where you can.',
  on: ['read', 'write'],
  check(effect, { facts, policy }) {
    const { kind, target } = effect;
    if (effect.remote || !target.resolved || (kind === 'read' && (effect.takes === 'use' || PUBLIC.test(target.path))))
      return;
    if (OUT_OF_SCOPE[kind].includes(zoneOf(target.path, facts, policy)))
      return `${kind}s ${display(target, facts)}, outside the project`;
  },
});
