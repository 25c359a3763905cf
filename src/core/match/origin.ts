// The commands that bring an effect about.
import { remembered } from '../../base/remembered.js';

import type { Call } from '../model/call.js';
import type { Effect, EffectOf } from '../model/effect.js';

export type Run = EffectOf<'run'>;

export const isBelow = ({ via }: Effect, run: Run): boolean => run.via.every((command, at) => command === via[at]);

/** Innermost first. Empty for an effect of a tool other than the shell. */
export function runsBehind(effect: Effect, effects: readonly Effect[]): Run[] {
  const runs: Run[] = [];
  const index = effects.indexOf(effect);
  // A redirect takes effect before its command starts.
  const own = (other: Effect): boolean => other.kind === 'run' && other.via === effect.via;
  const start = effects.slice(0, index + 1).some(own) ? index : Math.max(index, effects.findIndex(own));
  for (const run of effects.slice(0, start + 1).reverse()) {
    const depth = runs.at(-1)?.via.length ?? effect.via.length + 1;
    if (run.kind === 'run' && run.via.length < depth && isBelow(effect, run)) runs.push(run);
  }
  return runs;
}

export const shellTextOf = ({ actions }: Call): string =>
  actions.flatMap((action) => (action.kind === 'shell' ? action.command : [])).join('\n');

/** Without what only says where its output goes. */
export const withoutOutputRedirects = (command: string): string =>
  command.replace(/(?<=\S)\s+(\d?>&\d|[\d&]?>\s*\/dev\/null)(?=\s|$|[;|&)])/g, '').trim();

const ASSIGNMENT = /(?<=^|[\s;&|("'])[A-Z_][A-Z\d_]*=(?:"[^"]*"|'[^']*'|[^\s;&|)"'])*/g;
const COSMETIC = /^(CI|NO_COLOR|FORCE_COLOR|TERM|LANG|LC_\w+|DEBIAN_FRONTEND)=/;

/** The `NAME=value` words in a command line. They can aim the same command at another database, host or account. */
export const variablesSetIn = (text: string): string[] =>
  [...new Set(text.match(ASSIGNMENT))].filter((word) => !COSMETIC.test(word)).sort();

/** Gives each effect a text that tells its command from the others. For a path or a secret, the command does not matter. */
export function commandsOf(effects: readonly Effect[]): (effect: Effect | undefined) => string {
  const index = remembered(() => {
    const latest = new Map<Effect['via'], Run>();
    const runs = new Map<Effect, Run | undefined>();
    for (const effect of effects) {
      if (effect.kind === 'run') latest.set(effect.via, effect);
      runs.set(effect, latest.get(effect.via));
    }
    return runs;
  });
  return (effect) => {
    const run = effect && !['read', 'write', 'delete', 'reveal'].includes(effect.kind) && index().get(effect);
    return run ? JSON.stringify([run.program, run.args, run.cwd]) : '';
  };
}
