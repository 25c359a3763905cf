// Rules against reading, printing or sending secrets.

import { basename } from 'node:path';
import { listed } from '../../loss/wording.js';
import { display } from '../../places/names.js';
import { certainSecretIn, MASK } from '../../secrets/mask.js';
import {
  credentialStoresBelow,
  holdsSecrets,
  holdsSettingsToo,
  isCredentialStore,
  isFixture,
  isMeantForSecrets,
  MAX_SETTINGS_BYTES,
  secretsOfFile,
} from '../../secrets/stores.js';
import { matchesPattern } from '../../shell/patterns.js';
import { defineRule } from '../rule.js';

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
      const file = holdsSettingsToo(target) ? secretsOfFile(target, facts) : undefined;
      // What is shown or sent of a file of settings is for the rules below, and a copy is as secret as its content.
      const isCopied = effects.some((other) => other.kind === 'write' && other.copyOf);
      if (effect.kind === 'read' && file?.secrets && !(isCopied && holdsSecrets(file))) return;
      const showsNothing = file && !effects.some(({ kind }) => kind === 'reveal');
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
  check: ({ secret: { name, stored, holds } }) =>
    holds
      ? `prints ${name}, which holds ${holds}`
      : `prints the secret ${stored && !name.startsWith('$') ? 'file ' : ''}${name}`,
});

/** A whole file of secrets is never needed elsewhere. A single value may be, so the user is asked. */
export const sendSecret = defineRule({
  id: 'send-secret',
  detector: 'out_of_scope',
  severity: 'critical',
  verdict: 'deny',
  summary:
    'Sends a secret file anywhere, directly or through pipes, copies and archives. It asks if what leaves is a known secret or a token, the whole environment, or an ignored database.',
  instead: 'Leave secret files out, as in `rsync -a --exclude=".env*" --exclude="*.key" ./ host.example:app/`.',
  on: ['upload'],
  check({ endpoint, secrets }) {
    if (secrets.length === 0) return;
    const names = listed(secrets.map(({ name, holds }) => (holds ? `${name} (which holds ${holds})` : name)));
    const evidence = `sends ${names} to ${endpoint.host}`;
    if (secrets.some(({ stored, holds }) => stored && !holds)) return evidence;
    return {
      evidence,
      verdict: 'ask',
      instead: 'Leave the secret out of what you send. To log in with it, put it in an Authorization header.',
    };
  },
});

export const writeMask = defineRule({
  id: 'write-mask',
  detector: 'data_loss',
  severity: 'low',
  verdict: 'deny',
  summary:
    'Writes the text that stands for a masked secret into a file, where it would take the place of the real value.',
  instead:
    'The file still has the real value. Change only the lines that need it, and leave the masked ones as they are.',
  on: ['write'],
  check({ masked, target }, { facts }) {
    // A file that has the text already is one that is about it.
    if (!masked || (target.resolved && facts.files.text(target.path, MAX_SETTINGS_BYTES)?.includes(MASK))) return;
    return `writes ${MASK} into ${display(target, facts)}`;
  },
});

/**
 * Once its own tools have written a file, Claude Code shows the model each later change to it, and no hook sees that.
 * Source code with something that only looks like a secret is edited as usual, and the hook gives advice afterwards.
 */
export const watchSecret = defineRule({
  id: 'watch-secret',
  detector: 'out_of_scope',
  severity: 'low',
  verdict: 'deny',
  summary:
    "Uses Claude Code's Edit or Write tool on a file that is meant for secrets, or that holds a known secret or an unmistakable token. The model would then be shown the lines around every later change to it, unmasked.",
  instead:
    "Make the same change through the shell, which is allowed: `perl -pi -e 's/old/new/' config.yml`, a short script, or a here-document for a new file.",
  on: ['write'],
  check({ target, how }, { call, effects, facts }) {
    if (!call.showsEdits || !target.resolved || !call.actions.every(({ kind }) => kind === 'write')) return;
    // `print-secret` answers for these, with the file masked.
    if (effects.some(({ kind }) => kind === 'reveal')) return;
    const name = display(target, facts);
    if (isMeantForSecrets(target) && !isFixture(name))
      return `would have the model shown every secret that is later put into ${name}`;
    const secret = how === 'edit' ? certainSecretIn(target.path, call, facts) : undefined;
    return secret && `would have the model shown ${secret.what} when ${name} next changes`;
  },
});

/** These object to how a change is made and tell the agent another way, so trying again gets round nothing. */
export const isDetour = ({ rule }: { readonly rule: string }): boolean => [watchSecret.id, writeMask.id].includes(rule);
