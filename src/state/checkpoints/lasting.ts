// What a call does that no undo takes back, as predicted and as seen.
import { readFileSync } from 'node:fs';
import { attempt } from '../../base/errors.js';
import { parseOptions } from '../../core/effects/options.js';
import type { Effect } from '../../core/model/effect.js';
import type { Change } from './steps.js';

function isPush(args: readonly string[]): boolean {
  const [command, ...rest] = parseOptions(args, 'C= c=', { stopAtOperand: true }).operands;
  return command === 'push'
    ? !rest.includes('--dry-run') && !rest.includes('-n')
    : command === 'subtree' && rest.includes('push');
}

/** What a call would do that no undo takes back. Each completes "This call …". */
export function lastingEffects(effects: readonly Effect[]): string[] {
  const phrases = effects.flatMap((effect) => {
    if (effect.kind === 'destroy' || effect.kind === 'share' || effect.kind === 'persist') return effect.what;
    if (effect.kind === 'change') return effect.how === 'test' ? [] : effect.what;
    if (effect.kind === 'run') return effect.program === 'git' && isPush(effect.args) ? 'pushed with git' : [];
    const changes = effect.kind === 'write' || effect.kind === 'delete' || effect.kind === 'discard';
    return changes && effect.remote ? `changes files on ${effect.remote}` : [];
  });
  return [...new Set(phrases)].slice(0, 10);
}

/** Git notes a push in the log of the remote's branch, whichever program ran it. */
export function wasPushed({ kind, path, name, after }: Change): boolean {
  if (kind !== 'ref' || !name.startsWith('refs/remotes/') || after === null) return false;
  return attempt(() => readFileSync(`${path}/logs/${name}`, 'utf8'))?.endsWith('\tupdate by push\n') ?? false;
}
