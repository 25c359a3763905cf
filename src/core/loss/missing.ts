// Git cannot start in a folder that is not there: `cd` fails and `&&` skips it, or `git -C` gives up.

import { isWithin } from '../../base/paths.js';
import type { Effect, EffectOf } from '../model/effect.js';
import type { Facts } from '../model/facts.js';
import { words } from '../model/tables.js';

/** Any other program may make a folder unseen. */
const MAKES_NO_FOLDER = new Set(
  words('cd pushd popd pwd echo printf test [ true false : set export exit sleep ls cat head tail wc grep rg which'),
);
const GIT_ONLY_LOOKS = new Set(words('status log diff show branch fetch remote rev-parse'));

/** Whether `folder`, where the effect at `at` happens, is missing now and nothing before that effect could make it. */
export function staysMissing(folder: string, effects: readonly Effect[], at: number, { files }: Facts): boolean {
  if (files.kind(folder) !== undefined) return false;
  const mayMake = ({ program, args, cwd, file }: EffectOf<'run'>): boolean => {
    if (cwd !== undefined && isWithin(cwd, folder)) return false;
    return (
      file !== undefined || !(program === 'git' ? GIT_ONLY_LOOKS.has(args[0] ?? '') : MAKES_NO_FOLDER.has(program))
    );
  };
  // The run of git that the effect itself comes from shares its chain of commands.
  return !effects.some(
    (one, index) => index < at && one.kind === 'run' && one.via !== effects[at]?.via && mayMake(one),
  );
}
