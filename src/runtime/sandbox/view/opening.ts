// The first step of a layout: what is readable and writable before anything is withheld.

import { isBelow, isWithin } from '../../../base/paths.js';
import { allowLists } from '../../../core/match/lists.js';
import type { Facts } from '../../../core/model/facts.js';
import type { Policy } from '../../../core/model/policy.js';
import type { PathPattern } from '../../../core/model/restrictions.js';
import { words } from '../../../core/model/tables.js';
import { byPolicy, type Objection } from '../observation.js';
import type { ViewBuilder } from './builder.js';
import { projectFolders } from './git.js';
import { allowed, intersect, pathsOf } from './lists.js';
import { HIDDEN_HOME, READ_ONLY } from './objections.js';
import { hideRunFolder } from './services.js';

/** They stay, empty, so that a refusal names the tool's own folder and not the one that all tools share. */
const COMMON_FOLDERS = words('.config .local .local/share .local/state');

const inAny = (folders: readonly string[]) => (path: string) => folders.some((folder) => isWithin(path, folder));

function unlisted(access: 'read' | 'write', { filesystem }: Policy): Objection {
  const objection = byPolicy(`which is not on the policy's list of paths to ${access}`);
  // No grant widens the list of a source that can only tighten.
  if (filesystem[access].narrow.length > 0) return objection;
  const { instead, grant } = access === 'read' ? HIDDEN_HOME : READ_ONLY;
  return { ...objection, instead, grant };
}

export function openUp(view: ViewBuilder, policy: Policy, facts: Facts): void {
  const { filesystem, run, scope } = policy;
  const { files, home, tempRoots } = facts;
  const matches = (pattern: PathPattern): string[] => pathsOf(pattern, files).map(files.realPath);
  // A glob's folder is opened whole, so that new files can be made in it; the supervisor holds them to the glob.
  const base = (pattern: PathPattern): string[] => [files.realPath(pattern.base)];
  const extra = run.writable.map(files.realPath);
  const opened = run.readable.map(files.realPath);
  const temp = tempRoots.map(files.realPath);
  const usual = [...[...projectFolders(facts), ...scope].map(files.realPath), ...temp];
  const namedToRead = [...(filesystem.read.allow?.flatMap(matches) ?? []), ...usual, ...opened];
  const namedToWrite = [...(filesystem.write.allow?.flatMap(base) ?? usual), ...extra];

  // These stay apart from the folder that they lie in. Naming a path in one opens it only if the list can grant.
  const enclaves = ['/run', '/dev', '/proc', ...(home === '/' ? [] : [home])];
  const keepsOut = (grants: readonly string[]) => (path: string) =>
    !inAny(enclaves)(path) || inAny(grants.filter(inAny(enclaves)))(path);
  const listed = allowed(filesystem.read, ['/'], matches, opened);
  const readable = [...listed, ...intersect(namedToRead, listed)].filter(keepsOut(namedToRead));
  const writable = intersect(allowed(filesystem.write, usual, base, extra), [...listed, ...extra])
    .filter(keepsOut(namedToWrite))
    .filter((path) => files.kind(path));

  const readOnly = allowLists(filesystem.write).length > 0 ? unlisted('write', policy) : READ_ONLY;
  const isOpenTo = (path: string) => (folder: string) =>
    isWithin(path, folder) && !(isWithin(path, home) && isBelow(home, folder));
  const isWritable = (path: string): boolean => writable.some(isOpenTo(path));
  view.set('/', { access: 'none', objection: unlisted('read', policy), unwritable: readOnly });
  if (home !== '/' && !readable.includes(home)) {
    const hidden = { access: 'none', objection: HIDDEN_HOME, unwritable: readOnly, mask: 'listable' } as const;
    const common = COMMON_FOLDERS.map((name) => `${home}/${name}`).filter((path) => files.kind(path) === 'directory');
    for (const path of [home, ...common])
      if (!writable.some(isOpenTo(path)) && !readable.some(isOpenTo(path))) view.set(path, hidden);
  }
  for (const path of readable) if (!isWritable(path)) view.set(path, { access: 'read', objection: readOnly });
  hideRunFolder(view);
  for (const path of readable.filter(inAny(['/run']))) view.show(path, readOnly);
  const own = [...extra, ...usual.filter((path) => !temp.includes(path))];
  for (const path of [...writable, ...own.filter(isWritable)])
    view.set(path, {
      access: 'write',
      exempt: extra.includes(path),
      shared: temp.includes(path) && !own.some(isOpenTo(path)),
    });
  for (const path of [...run.readable, ...run.writable]) if (view.at(path).access !== 'none') view.show(path, readOnly);
  for (const path of ['/dev', '/proc']) view.set(path, { access: 'write', exempt: true });
}
