// The first step of a layout: what is readable and writable before anything is withheld.

import { isBelow, isWithin } from '../../../base/paths.js';
import { allowLists } from '../../../core/match/lists.js';
import { agentHomeFiles } from '../../../core/model/agents/index.js';
import type { Facts } from '../../../core/model/facts.js';
import type { Policy } from '../../../core/model/policy.js';
import type { PathPattern } from '../../../core/model/restrictions.js';
import { agentFolders } from '../../../core/places/agents.js';
import { cacheFolders } from '../../../core/places/zones.js';
import { byPolicy } from '../observation.js';
import type { ViewBuilder } from './builder.js';
import { projectFolders } from './git.js';
import { allowed, intersect, pathsOf } from './lists.js';
import { READ_ONLY } from './objections.js';
import { hideRunFolder } from './services.js';

const unlisted = (access: string) => byPolicy(`which is not on the policy's list of paths to ${access}`);
const inAny = (folders: readonly string[]) => (path: string) => folders.some((folder) => isWithin(path, folder));

export function openUp(view: ViewBuilder, { filesystem, run, scope }: Policy, facts: Facts): void {
  const { files, home, env, tempRoots } = facts;
  const matches = (pattern: PathPattern): string[] => pathsOf(pattern, files).map(files.realPath);
  // A glob's folder is opened whole, so that new files can be made in it; the supervisor holds them to the glob.
  const base = (pattern: PathPattern): string[] => [files.realPath(pattern.base)];
  const extra = run.writable.map(files.realPath);
  const usual = [...projectFolders(facts), ...scope, ...tempRoots, ...cacheFolders(home, env)].map(files.realPath);

  // These stay apart from the folder that they lie in. Naming a path in one opens it only if the list can grant.
  const enclaves = ['/run', '/dev', '/proc', ...(tempRoots.some((temp) => isBelow(home, temp)) ? [home] : [])];
  const keepsOut = (grants: readonly string[], apart: readonly string[]) => (path: string) =>
    !inAny(apart)(path) || inAny(grants.filter(inAny(apart)))(path);
  const readable = allowed(filesystem.read, ['/'], matches).filter(
    keepsOut([...(filesystem.read.allow?.flatMap(matches) ?? []), ...usual, home], enclaves),
  );
  const writable = intersect(allowed(filesystem.write, usual, base, extra), [...readable, ...extra])
    .filter(keepsOut([...(filesystem.write.allow?.flatMap(base) ?? usual), ...extra], enclaves))
    .filter((path) => files.kind(path));

  const readOnly = allowLists(filesystem.write).length > 0 ? unlisted('write') : READ_ONLY;
  view.set('/', { access: 'none', objection: unlisted('read') });
  for (const path of readable) if (!inAny(writable)(path)) view.set(path, { access: 'read', objection: readOnly });
  hideRunFolder(view);
  for (const path of readable.filter(inAny(['/run']))) view.show(path, readOnly);
  if (enclaves.includes(home) && inAny(writable)(home)) view.set(home, { access: 'read', objection: READ_ONLY });
  for (const path of writable) view.set(path, { access: 'write', exempt: extra.includes(path) });
  for (const path of [...agentFolders(home, env), ...agentHomeFiles(home), '/dev', '/proc'])
    if (files.kind(path)) view.set(path, { access: 'write', exempt: true });
}
