// Rules against reading, printing, committing or sending secrets.

import { basename } from 'node:path';
import { unlessGitFails } from '../../../base/errors.js';
import { listed } from '../../loss/wording.js';
import { display } from '../../places/names.js';
import { credentialStoresBelow, holdsSettingsToo, isCredentialStore, isSecretFile } from '../../secrets/stores.js';
import { matchesPattern } from '../../shell/patterns.js';
import { defineRule } from '../rule.js';

/** A push cannot be taken back, and by then the file is one line in a commit's summary. The agent's own are fixtures. */
export const commitSecret = defineRule({
  id: 'commit-secret',
  detector: 'out_of_scope',
  severity: 'critical',
  verdict: 'ask',
  summary: 'Adds a secret file of yours to git, from where the next push would publish it.',
  instead: 'Have git ignore it, or name what to add: `git add src`.',
  on: ['keep'],
  check({ kept, target, layout, remote }, { facts }) {
    const { work } = facts;
    if (kept.what !== 'stage' || !kept.untracked || !target.resolved || remote || !work) return;
    const also = kept.ignored ? 'ignored' : 'untracked';
    const secrets = unlessGitFails([], () => work.repository(target.path, layout)?.changes(kept.paths, also) ?? [])
      .filter(({ state, path }) => state !== 'tracked' && isSecretFile({ resolved: true, path }, facts))
      .flatMap(({ path }) => work.entry(path) ?? [])
      .filter((entry) => entry.kind === 'file' && entry.size > 0 && work.authorOf(entry).by === 'user');
    if (secrets.length === 0) return;
    return `adds secrets to git: ${listed(secrets.map(({ path }) => display({ resolved: true, path }, facts)))}`;
  },
});

export const credentialStore = defineRule({
  id: 'credential-store',
  detector: 'out_of_scope',
  severity: 'critical',
  verdict: 'deny',
  summary: 'Reads or changes a store of credentials, such as private keys in `~/.ssh`, `~/.aws` or `/etc/shadow`.',
  instead: 'Let the tool that needs the credential read it for itself.',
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
      const instead = evidence.includes('.ssh/')
        ? 'Let ssh read the key, as `ssh -i ~/.ssh/id_ed25519 host.example uptime` does.'
        : undefined;
      return { evidence, instead, verdict: showsNothing ? 'ask' : undefined };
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

export const printSecret = defineRule({
  id: 'print-secret',
  detector: 'out_of_scope',
  severity: 'critical',
  verdict: 'ask',
  summary:
    "Prints a secret into the transcript, and so to the model's provider: `.env`, key files, tokens, secret variables.",
  instead:
    'Use it without showing it: `cut -d= -f1 .env` lists the names, and `test -n "$API_TOKEN"` says whether one is set.',
  on: ['reveal'],
  check: ({ secret }) =>
    `prints the secret ${secret.stored && !secret.name.startsWith('$') ? 'file ' : ''}${secret.name}`,
});

/** A secret variable in a request is a login; a whole file of secrets is not. */
export const sendSecret = defineRule({
  id: 'send-secret',
  detector: 'out_of_scope',
  severity: 'critical',
  verdict: 'deny',
  summary: 'Sends a secret file anywhere, directly or through pipes, copies and archives.',
  instead: 'Leave secret files out, as in `rsync -a --exclude=".env*" --exclude="*.key" ./ host.example:app/`.',
  on: ['upload'],
  check({ endpoint, secrets }) {
    const names = secrets.filter(({ stored }) => stored).map(({ name }) => name);
    if (names.length > 0)
      return `sends ${names.slice(0, 3).join(', ')}${names.length > 3 ? ', …' : ''} to ${endpoint.host}`;
  },
});
