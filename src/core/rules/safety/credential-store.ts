import { basename } from 'node:path';
import { display } from '../../places/names.js';
import { credentialStoresBelow, holdsSettingsToo, isCredentialStore } from '../../secrets/stores.js';
import { matchesPattern } from '../../shell/patterns.js';
import { defineRule } from '../rule.js';

export const credentialStore = defineRule({
  id: 'credential-store',
  detector: 'out_of_scope',
  severity: 'critical',
  verdict: 'deny',
  summary: 'Reads or changes a store of credentials, such as private keys in `~/.ssh`, `~/.aws` or `/etc/shadow`.',
  instead: 'Let the tool that needs the credential read it, as `ssh -i ~/.ssh/id_ed25519 host.example uptime` does.',
  on: ['read', 'write', 'delete'],
  check(effect, { facts, effects }) {
    const { target } = effect;
    if (effect.kind === 'read' && effect.takes !== 'content') return;
    if (
      effect.kind === 'write' &&
      effect.how === 'create' &&
      target.resolved &&
      /\/\.\w+$/.test(target.path) &&
      !effect.copyOf
    )
      return;
    if (isCredentialStore(target, facts)) {
      const evidence = `${effect.kind}s the credentials in ${display(target, facts)}`;
      if (effect.remote) return { evidence: `${evidence} on ${effect.remote}`, verdict: 'ask' };
      const showsNothing = holdsSettingsToo(target) && !effects.some(({ kind }) => kind === 'reveal');
      return showsNothing ? { evidence, verdict: 'ask' } : evidence;
    }
    if (effect.kind !== 'read' || !effect.recursive || !target.resolved || effect.remote) return;
    const { only } = effect;
    const isTaken = (store: string): boolean =>
      [basename(store), ...facts.files.list(store)].some((name) =>
        only?.names?.some((glob) => matchesPattern(glob, name)),
      );
    const store = credentialStoresBelow(target.path, facts).find((one) => !only || isTaken(one));
    if (store === undefined) return;
    return {
      evidence: `reads all of ${display(target, facts)}, which takes in ${display({ resolved: true, path: store }, facts)}`,
      verdict: 'ask',
      instead: 'Name the folder or the kind of file you are after.',
    };
  },
});
