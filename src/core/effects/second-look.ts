// Whether a call's ordinary files must be read for secrets. Few calls need that, and the rest must not pay for it.

import type { Call } from '../model/call.js';
import type { Effect } from '../model/effect.js';
import type { Facts } from '../model/facts.js';
import { words } from '../model/tables.js';
import { MASK } from '../secrets/mask.js';
import type { Recorder } from './recorder.js';
import { type Concern, SecretFlow } from './secret-flow.js';

/** These succeed as long as their files are there. */
const DEPENDABLE = new Set(
  words('cat head tail nl grep egrep fgrep rg sed awk cut tr sort uniq wc jq echo printf cd pwd ls find date true :'),
);

const VIEWERS = new Set([...DEPENDABLE, ...words('bat less more tac diff strings yq git')]);

/** What a second analysis must look for, if anything. */
export function concernsOf(call: Call, { effects, sendsUnknownText }: Recorder, facts: Facts): Concern[] {
  const isShown =
    !willBeMasked(call, effects, facts) && viewsSecrets(effects, new SecretFlow(facts, facts.files, call.cwd, 'shown'));
  return [...(sendsUnknownText ? ['sent' as const] : []), ...(isShown ? ['shown' as const] : [])];
}

/** Scripts and manifests are read too, and not to be shown. */
function viewsSecrets(effects: readonly Effect[], secrets: SecretFlow): boolean {
  let isViewing = true;
  return effects.some((effect) => {
    if (effect.kind === 'run') isViewing = VIEWERS.has(effect.program);
    if (!isViewing || effect.kind !== 'read' || effect.takes !== 'content' || effect.remote) return false;
    return effect.recursive ? secrets.metBelow(effect.target).length > 0 : secrets.standIn(effect.target) !== undefined;
  });
}

/** Whether a secret in the call's output would be masked before the model sees it. */
function willBeMasked({ masking = 'always' }: Call, effects: readonly Effect[], { files }: Facts): boolean {
  if (masking !== 'on-success') return masking === 'always';
  const last = effects.findLast((effect) => effect.kind === 'run');
  if (last && /^(true|:)$/.test(last.program)) return true;
  return effects.every((effect) => {
    if (effect.kind === 'run') return DEPENDABLE.has(effect.program);
    return effect.kind !== 'read' || (effect.target.resolved && files.kind(effect.target.path) !== undefined);
  });
}

/** Of the effects that a second look finds, those that the first could not. */
export function foundByContent(effects: readonly Effect[], first: readonly Effect[]): Effect[] {
  const seen = new Set(first.flatMap(secretsOf).map(({ name }) => name));
  return effects.flatMap((effect): Effect[] => {
    const secrets = secretsOf(effect).filter(({ name }) => !seen.has(name));
    if (secrets.length === 0) return [];
    return [effect.kind === 'upload' ? { ...effect, secrets } : effect];
  });
}

const secretsOf = (effect: Effect) =>
  effect.kind === 'upload' ? effect.secrets : effect.kind === 'reveal' ? [effect.secret] : [];

/** A call that spells out the mask may put it into any file that it writes, by whatever program. */
export function withMaskNoted(effects: readonly Effect[], { actions, input }: Call): readonly Effect[] {
  const spellsMask = actions.some((action) => {
    if (action.kind === 'write') return action.content?.includes(MASK);
    if (action.kind === 'mcp') return JSON.stringify(input).includes(MASK);
    return action.kind === 'shell' && action.command.includes(MASK);
  });
  return spellsMask
    ? effects.map((effect) => (effect.kind === 'write' ? { ...effect, masked: true } : effect))
    : effects;
}
