// Programs that put a file's content, or a link to it, somewhere else.

import { posix } from 'node:path';
import { isWithin } from '../../../../base/paths.js';
import { isToolFolder } from '../../../model/regenerable.js';
import { hole, isKnown } from '../../../shell/holes.js';
import type { Options } from '../../options.js';
import { type Invocation, type ProgramTable, quiet } from '../../program.js';
import { matchedBelow } from '../../targets.js';
import { packed } from './packed.js';
import { grantsOf } from './permissions.js';

const COMMON = 't|target-directory= T|no-target-directory S|suffix= n|no-clobber backup=? b f|force';

/** Where a source ends up when it is put into a folder. */
export function inside(folder: string, source: string): string {
  const name = posix.basename(source);
  return name === '.'
    ? folder
    : `${folder.replace(/\/+$/, '')}/${isKnown(name) || matchedBelow(source) ? name : hole(name)}`;
}

/** Each source, with the path it would have afterwards. */
function pairs(options: Options, call: Invocation): (readonly [string, string])[] {
  const folder = options.value('target-directory');
  const sources = folder === undefined ? options.operands.slice(0, -1) : options.operands;
  const destination = folder ?? options.operands.at(-1) ?? '';
  const isFolder =
    folder !== undefined || sources.length > 1 || destination.endsWith('/') || call.isFolder(destination);
  const enters = isFolder && !options.has('no-target-directory');
  return sources.map((source) => [source, enters ? inside(destination, source) : destination]);
}

function copyOne(call: Invocation, source: string, destination: string, keepsOld: boolean): void {
  const content = call.isFolder(source) ? packed(call, source) : call.read(source);
  call.write(destination, content, { how: keepsOld ? 'create' : 'replace', copyOf: call.target(source) });
}

export function copy(call: Invocation, source: string, destination: string, keepsOld = false): void {
  copyOne(call, source, destination, keepsOld);
  for (const name of call.isFolder(source) ? settingsCopied(call, source, destination) : [])
    copyOne(call, `${source}/${name}`, `${destination}/${name}`, keepsOld);
}

const MAX_SETTINGS_ENTRIES = 500;

/** The files of a folder that would land among the dot files of the home folder or the project, which rules know by name. */
function settingsCopied(call: Invocation, source: string, destination: string): string[] {
  const [from, to] = [call.target(source), call.target(destination)];
  if (!from.resolved || !to.resolved) return [];
  const { files, home, projectRoots } = call.facts;
  // A copy of the project within itself is a backup, whatever it is called.
  if (projectRoots.includes(from.path) && isWithin(to.path, from.path)) return [];
  const isAmongSettings = (path: string): boolean =>
    [home, ...projectRoots].some((root) => path.startsWith(`${root}/.`)) &&
    !projectRoots.some((root) => isWithin(path, root) && !path.startsWith(`${root}/.`));
  if (!isAmongSettings(`${to.path}/.x`)) return [];
  const found: string[] = [];
  const entries = files.list(from.path).filter((name) => isAmongSettings(`${to.path}/${name}`));
  for (let at = 0; at < Math.min(entries.length, MAX_SETTINGS_ENTRIES); at++) {
    const entry = entries[at] ?? '';
    const name = posix.basename(entry);
    if (files.kind(`${from.path}/${entry}`) !== 'directory') found.push(entry);
    else if (name !== '.git' && !isToolFolder(name))
      for (const below of files.list(`${from.path}/${entry}`)) entries.push(`${entry}/${below}`);
  }
  return found;
}

const keepsOld = (options: Options): boolean => options.has('no-clobber', 'backup', 'b');

function link(options: Options, call: Invocation): void {
  const named = options.operands.length === 1 && !options.has('target-directory');
  const [only = ''] = options.operands;
  for (const [source, path] of named ? [[only, inside('.', only)] as const] : pairs(options, call)) {
    const how = options.has('force') ? 'replace' : 'create';
    if (!options.has('symbolic')) copy(call, source, path, how === 'create');
    else {
      call.emit({ kind: 'write', target: call.target(path, false), how });
      call.link(path, source);
    }
  }
}

export const copying: ProgramTable = {
  'cp gcp ditto': quiet(`${COMMON} preserve=? no-preserve= sparse= reflink=?`, (options, call) => {
    for (const [source, destination] of pairs(options, call)) copy(call, source, destination, keepsOld(options));
  }),
  'mv gmv': quiet(COMMON, (options, call) => {
    for (const [source, destination] of pairs(options, call)) {
      copy(call, source, destination, keepsOld(options));
      // Nothing is kept by a move to /dev/null.
      call.remove(source, {
        recursive: true,
        movedTo: destination === '/dev/null' ? undefined : call.target(destination),
      });
    }
  }),
  install: quiet(`${COMMON} m|mode= o|owner= g|group= d|directory`, (options, call) => {
    if (options.has('directory')) for (const path of options.operands) call.makeFolder(path);
    else for (const [source, destination] of pairs(options, call)) copy(call, source, destination);
    for (const grant of grantsOf(options.value('mode') ?? ''))
      call.emit({ kind: 'escalate', what: `installs a file as ${grant}` });
  }),
  'ln link': quiet(`s|symbolic t|target-directory= T|n|no-target-directory S|suffix= f|force`, link),
};
