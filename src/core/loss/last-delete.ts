// Follows a file through a call's copies, moves and deletes.
import { basename } from 'node:path';
import { foldersAbove } from '../../base/paths.js';
import type { FileFacts } from '../model/files.js';
import { isVirtual, landing, type Step, type StepOf } from './step.js';

/** A command can make copies of copies without end. Past this many, a file counts as deleted when its first goes. */
const MAX_COPIES = 32;

/** Gives the step that deletes the last copy of a file, if there is one. */
type LastDelete = (path: string) => StepOf<'delete'> | undefined;

/** A copy or move into a folder that is not there may fail, and a file is lost if it is lost either way. */
export function lastDeletes(steps: readonly Step[], files: FileFacts): LastDelete {
  const made = new Set<string>();
  const leadToMade = new Set<string>();
  let failed: string | undefined;
  const certain = steps.filter((step) => {
    if (step.kind === 'delete') return !(step.moved && step.path === failed);
    const path = step.kind === 'copy' ? step.to : step.path;
    const folders = foldersAbove(path);
    const [parent] = folders;
    const lands =
      !parent ||
      isVirtual(path) ||
      files.kind(parent) ||
      leadToMade.has(parent) ||
      folders.some((one) => made.has(one));
    failed = step.kind === 'copy' && !lands ? step.path : undefined;
    if (failed) return false;
    made.add(path);
    for (const folder of folders) leadToMade.add(folder);
    return true;
  });
  const ways = [steps, ...(certain.length < steps.length ? [certain] : [])].map(follow);
  return (path) => ways.map((lastDelete) => lastDelete(path)).find(Boolean);
}

function follow(steps: readonly Step[]): LastDelete {
  const byPath = new Map<string, number[]>();
  steps.forEach(({ kind, path }, at) => {
    if (kind === 'copy' || kind === 'delete') byPath.set(path, byPath.get(path)?.concat(at) ?? [at]);
  });

  const touching = (path: string): number[] =>
    [path, ...foldersAbove(path)].flatMap((folder) => byPath.get(folder) ?? []).sort((a, b) => a - b);

  return (original) => {
    const copies = [{ path: original, since: -1 }];
    let last = -1;
    for (const { path, since } of copies) {
      const end = touching(path).find((at) => {
        const step = at > since ? steps[at] : undefined;
        if (step?.kind === 'copy' && copies.length < MAX_COPIES) {
          copies.push({ path: landing(step, path), since: at });
        }
        return step?.kind === 'delete' && reaches(step, path);
      });
      if (end === undefined) return undefined;
      last = Math.max(last, end);
    }
    const step = steps[last];
    return step?.kind === 'delete' && !step.moved ? step : undefined;
  };
}

function reaches({ path: root, recursive, named }: StepOf<'delete'>, path: string): boolean {
  if (!recursive && root !== path) return false;
  return !named || `${basename(root)}${path.slice(root.length)}`.split('/').some(named);
}
