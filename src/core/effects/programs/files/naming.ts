// Programs that print paths, which later steps may act on.
import { posix } from 'node:path';
import { derived, hole, isKnown } from '../../../shell/holes.js';
import type { Options } from '../../options.js';
import { type Invocation, type ProgramTable, withOptions } from '../../program.js';
import { DETAILS } from '../../targets.js';

const lines = (texts: readonly string[]): string => texts.map((text) => `${text}\n`).join('');

/** A hole may hide slashes, so only a path whose last part is known can be taken apart. */
const taking = (part: (path: string, suffix?: string) => string) =>
  withOptions('', ({ operands: [path = '', suffix] }, call) =>
    call.print(`${isKnown(posix.basename(path)) ? part(path, suffix) : derived(`$(${call.name} ${path})`, path)}\n`),
  );

function printRealPaths({ operands }: Options, call: Invocation): void {
  const targets = operands.map((path) => [path, call.target(path)] as const);
  call.print(lines(targets.map(([path, target]) => (target.resolved ? target.path : path))));
}

function mktemp(options: Options, call: Invocation): void {
  const [template] = options.operands;
  const inTemp = !template || options.has('t', 'p', 'tmpdir');
  const folder = options.value('p') ?? options.value('tmpdir') ?? (inTemp ? call.env('TMPDIR') || '/tmp' : '.');
  const parent = call.target(folder);
  // Each run makes another file.
  const serial = parent.resolved ? call.facts.files.list(parent.path).length : 0;
  const name = `${template ?? 'tmp.XXXXXX'}${serial}${options.value('suffix') ?? ''}`;
  const path = name.startsWith('/') ? name : `${folder.replace(/\/$/, '')}/${name}`;
  if (options.has('directory')) call.makeFolder(path);
  else call.write(path, '', { how: 'create' });
  call.print(`${path}\n`);
}

const MAX_NAMES = 60;

/** A small folder's real names, so that a `grep` after `ls` can rule some out. None for a large one. */
function namesIn(call: Invocation, folder: string, hiddenToo: boolean): readonly string[] {
  const target = call.target(folder);
  const names = target.resolved ? call.facts.files.list(target.path) : [];
  return names.length > MAX_NAMES ? [] : names.filter((name) => hiddenToo || !name.startsWith('.'));
}

export const naming: ProgramTable = {
  dirname: taking(posix.dirname),
  basename: taking(posix.basename),
  'realpath grealpath': withOptions('relative-to= relative-base=', (options, call) => {
    if (!options.has('relative-to')) printRealPaths(options, call);
  }),
  'readlink greadlink': withOptions('f|e|m|canonicalize', (options, call) => {
    if (options.has('canonicalize')) printRealPaths(options, call);
  }),
  mktemp: withOptions('d|directory p= tmpdir=? t suffix=', mktemp),
  which: withOptions('', ({ operands }, call) => call.print(lines(operands.map((name) => `${hole('$PATH')}/${name}`)))),
  'ls dir eza exa': withOptions('d|directory I|ignore= w|width= T|tabsize= sort= color=?', (options, call) => {
    const paths = options.operands.length > 0 ? options.operands : ['.'];
    for (const path of paths) call.read(path, { takes: 'names' });
    const opens = (path: string): boolean => !options.has('directory') && call.isFolder(path);
    // A single folder's entries are printed bare, and the command puts the folder before them itself.
    const folder = (path: string): string => (paths.length === 1 && path !== '.' ? '' : `${path}/`);
    const details = options.has('l', 'long') ? DETAILS : '';
    const isPlain = call.captured && paths.length === 1 && !details && !options.has('R', 'F', 'p', 'i', 's');
    const names = isPlain && opens(paths[0] ?? '') ? namesIn(call, paths[0] ?? '', options.has('a', 'A', 'all')) : [];
    if (names.length > 0) call.print(lines(names));
    else call.print(lines(paths.map((path) => details + (opens(path) ? folder(path) + hole('', 'match') : path))));
  }),
  'tree du stat file df': withOptions('L= I= P= d|max-depth= c|format= exclude= printf=', ({ operands }, call) => {
    for (const path of operands) call.read(path, { takes: 'names' });
  }),
};
