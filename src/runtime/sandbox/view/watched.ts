// What a run can change and the user may later run outside it. It is not locked, so it is reported.
import { join } from 'node:path';
import { isWithin } from '../../../base/paths.js';
import type { Profile } from '../../../core/model/agents/profile.js';
import type { Facts } from '../../../core/model/facts.js';
import { words } from '../../../core/model/tables.js';
import { HUSKY } from '../git-config.js';
import { entriesOf, scriptsNamedBy } from './agents.js';
import { npmCache } from './tools.js';
import type { Places } from './view.js';

/**
 * `protected`: only git and the agent's own saving should change it. `agent`: the agent keeps it up to date.
 * `project` and `cache`: ordinary work changes it.
 */
export type WatchedKind = 'protected' | 'agent' | 'project' | 'cache';

/** By path. The innermost decides. */
export type Watched = ReadonlyMap<string, WatchedKind>;

/** Shells and editors run these on entering the project. */
const IN_PROJECT = words('.envrc .vscode/tasks.json .vscode/launch.json .vscode/settings.json .devcontainer');
/** These are run as they are, with no check against a lock file. */
const IN_CACHES = words('.npm/_npx .cache/pre-commit .cache/pnpm/dlx .cache/node/corepack');

/** `lifted` are the protected files that the user has made writable. */
export function watchedPaths(
  places: Places,
  agents: readonly Profile[],
  lifted: readonly string[],
  facts: Facts,
): Watched {
  const { home, projectRoots, files } = facts;
  const inProject = projectRoots.flatMap((root) =>
    [...IN_PROJECT, HUSKY, `${HUSKY}/_`].map((name) => join(root, name)),
  );
  const scripts = agents
    .flatMap((agent) => scriptsNamedBy(agent, facts))
    .filter((script) => projectRoots.some((root) => isWithin(script, root)));
  const kept = agents.flatMap((agent) => entriesOf(agent, agent.runsLater, facts));
  const as = (kind: WatchedKind, paths: readonly string[]) => paths.map((path) => [path, kind] as const);
  return new Map([
    ...as(
      'cache',
      [...IN_CACHES.map((name) => join(home, name)), join(npmCache(facts), '_npx')].map((path) => files.realPath(path)),
    ),
    ...as('agent', kept),
    ...as('project', [...inProject, ...scripts, ...lifted]),
    ...as(
      'protected',
      [...places].filter(([, { tracked }]) => tracked).map(([path]) => path),
    ),
  ]);
}

export function watchedAt(watched: Watched, path: string): readonly [root: string, kind: WatchedKind] | undefined {
  for (let folder = path; folder; folder = folder.slice(0, Math.max(0, folder.lastIndexOf('/')))) {
    const kind = watched.get(folder);
    if (kind) return [folder, kind];
  }
}
