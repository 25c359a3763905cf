// How losses are put into a question or a notice.

import { dirname } from 'node:path';
import { counted } from '../../base/text.js';
import type { Facts } from '../model/facts.js';
import { display } from '../places/names.js';

const MAX_NAMES = 5;

export const shownPath = (path: string, facts: Facts): string => display({ resolved: true, path }, facts);

export function listed(names: readonly string[]): string {
  const distinct = [...new Set(names)];
  const more = distinct.length - MAX_NAMES;
  return distinct.slice(0, MAX_NAMES).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

interface Lost {
  readonly path: string;
  readonly inGit?: string;
  readonly effect: { readonly kind: string };
}

/** Completes "This call …". */
export function describeLosses(losses: readonly Lost[], facts: Facts): string {
  const groups = new Map<string, Set<string>>();
  for (const { path, inGit, effect } of losses) {
    const group = inGit ?? (path.endsWith('/.git') ? 'repository' : effect.kind);
    groups.set(group, (groups.get(group) ?? new Set()).add(path));
  }
  const phrase = ([group, paths]: [string, Set<string>]): string => {
    const names = listed([...paths].map((path) => shownPath(group === 'repository' ? dirname(path) : path, facts)));
    const files = counted(paths.size, 'file');
    if (group === 'repository') return `deletes the unpushed commits or stashes of the repository ${names}`;
    if (group === 'delete') return `deletes ${files} with no other copy: ${names}`;
    if (group === 'write') return `overwrites ${files} with no other copy: ${names}`;
    if (group === 'discard') return `discards uncommitted work in ${files}: ${names}`;
    return `discards ${group}, with the only copy of work in ${files}: ${names}`;
  };
  return [...groups].map(phrase).join('; and ');
}
