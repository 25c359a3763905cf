// The policy files of a monorepo's packages. One applies to a session that starts in its package.
import { join } from 'node:path';
import type { FileFacts } from '../../core/model/files.js';
import { isDependencyFolder, isToolFolder } from '../../core/model/regenerable.js';
import { PROJECT_POLICY } from './layer.js';
import type { LoadedPolicy } from './resolve.js';

const MAX_DEPTH = 3;
const MAX_LOOKS = 2000;
const MAX_NAMED = 5;

/** A notice of those that do not apply here. It looks through folders, so it is not for every call. */
export function unreadPolicies({ projectRoots, files: read }: LoadedPolicy, files: FileFacts): string[] {
  const pending = projectRoots.slice(0, 1).map((folder) => ({ folder, depth: 0 }));
  const unread: string[] = [];
  for (let at = 0, next = pending[0]; next && at < MAX_LOOKS; next = pending[++at]) {
    const { folder, depth } = next;
    const names = files.kind(folder) === 'directory' ? files.list(folder) : [];
    // Another repository or work tree is a project of its own.
    if (depth > 0 && names.includes('.git')) continue;
    const file = join(folder, PROJECT_POLICY);
    if (names.includes(PROJECT_POLICY) && !read.includes(file)) unread.push(file);
    const mayBePackage = (name: string): boolean =>
      !name.includes('.') && !isToolFolder(name) && !isDependencyFolder(name);
    for (const name of depth < MAX_DEPTH ? names.filter(mayBePackage) : [])
      pending.push({ folder: join(folder, name), depth: depth + 1 });
  }
  if (unread.length === 0) return [];
  const more = unread.length > MAX_NAMED ? ` and ${unread.length - MAX_NAMED} more` : '';
  return [
    `Ignored in this session: ${unread.slice(0, MAX_NAMED).join(', ')}${more}. A package's file applies only when the agent starts in that package; rules for every session go in the project's ${PROJECT_POLICY}.`,
  ];
}
