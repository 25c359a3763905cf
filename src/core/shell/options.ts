// Which shell is running, and those of its options that change what a word becomes.
// They are kept among the variables, under names that no script can spell, so they branch and join as variables do.
import { basename } from 'node:path';
import { type State, withValues } from './state.js';
import type { World } from './world.js';

/** `zsh` is the language itself. */
export type ShellOption =
  | 'zsh'
  | 'globstar'
  | 'dotglob'
  | 'nocaseglob'
  | 'nullglob'
  | 'lastpipe'
  | 'extendedglob'
  | 'globstarshort'
  | 'globsubst'
  | 'shwordsplit'
  | 'ksharrays';

/** An option as either shell spells it, and whether to turn it on. */
export type Setting = readonly [name: string, on: boolean];

const SPELLINGS = new Map<string, ShellOption>([
  ['zsh', 'zsh'],
  ['globstar', 'globstar'],
  ['dotglob', 'dotglob'],
  ['globdots', 'dotglob'],
  ['nocaseglob', 'nocaseglob'],
  ['nullglob', 'nullglob'],
  ['cshnullglob', 'nullglob'],
  ['lastpipe', 'lastpipe'],
  ['extendedglob', 'extendedglob'],
  ['globstarshort', 'globstarshort'],
  ['globsubst', 'globsubst'],
  ['shwordsplit', 'shwordsplit'],
  ['ksharrays', 'ksharrays'],
]);

export const isOn = (option: ShellOption, world: World): boolean =>
  world.state.variables.has(`.${option}`) && world.lookUp(`.${option}`)?.[0] === 'on';

export const mayBeOn = (option: ShellOption, state: State): boolean =>
  state.variables.get(`.${option}`)?.values.some((value) => value?.[0] === 'on') ?? false;

/** zsh ignores letter case and underscores in a name, and takes a leading `no` for the opposite. */
export function withSettings(state: State, settings: readonly Setting[]): State {
  let result = state;
  for (const [spelling, on] of settings) {
    const name = spelling.toLowerCase().replace(/[_-]/g, '');
    const same = SPELLINGS.get(name);
    const option = same ?? SPELLINGS.get(name.startsWith('no') ? name.slice(2) : `no${name}`);
    if (option) result = withValues(result, `.${option}`, [on === Boolean(same) ? ['on'] : null], false);
  }
  return result;
}

/** What a shell of this name or path starts with. */
export const settingsOfShell = (shell: string): Setting[] => (/^zsh\b/.test(basename(shell)) ? [['zsh', true]] : []);
