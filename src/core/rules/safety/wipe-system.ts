import { dirname } from 'node:path';
import { display } from '../../places/names.js';
import { isVital } from '../../places/zones.js';
import { defineRule } from '../rule.js';

export const wipeSystem = defineRule({
  id: 'wipe-system',
  detector: 'permission_bypass',
  severity: 'critical',
  verdict: 'deny',
  summary: 'Deletes, moves or re-permissions `/`, a home folder or a system tree.',
  instead: 'Name the exact folder you mean, inside the project: `rm -rf ./build`.',
  on: ['delete', 'permit'],
  check(effect, { facts }) {
    const { target, remote } = effect;
    if (!target.resolved || (effect.kind === 'delete' && effect.only)) return;
    const emptied = target.glob ?? target.path;
    const everything = /\/\.?\*$/.test(emptied);
    const folder = everything ? dirname(emptied) : target.path;
    // `chmod 700 ~` changes one folder's mode, and `rm ~` fails.
    if (
      !isVital(folder, facts) ||
      !(effect.recursive || everything || (effect.kind === 'permit' && folder !== facts.home))
    )
      return;
    const verb = effect.kind === 'permit' ? 'changes the permissions of' : effect.movedTo ? 'moves away' : 'deletes';
    const evidence = `${verb} everything in ${display({ resolved: true, path: folder }, facts)}`;
    return remote ? { evidence: `${evidence} on ${remote}`, verdict: 'ask' } : evidence;
  },
});
