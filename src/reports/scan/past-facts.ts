import type { Environment } from '../../base/environment.js';
import { isWithin } from '../../base/paths.js';
import { homeOf } from '../../base/state.js';
import type { Facts } from '../../core/model/facts.js';
import { machineFacts } from '../../state/facts/index.js';

/**
 * Facts for a call made at some earlier time. Where things are (home, the project) is taken from today.
 * What files, git and variables held then is unknown, and what they hold today is no evidence of it.
 */
export function pastFacts(startDir: string, env: Environment): Facts {
  const { home, projectRoots, tempRoots, stateDir, ownPaths } = machineFacts({ startDir, env });
  const spelledHome = homeOf(env);
  return {
    home,
    projectRoots,
    tempRoots,
    stateDir,
    ownPaths,
    env: { HOME: spelledHome, USER: env.USER, TMPDIR: env.TMPDIR },
    files: {
      kind: () => undefined,
      realPath: (path) => (isWithin(path, spelledHome) ? home + path.slice(spelledHome.length) : path),
      list: () => [],
      text: () => undefined,
    },
  };
}
