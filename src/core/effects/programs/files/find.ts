// `find` and `fd` do not walk the disk here: they yield a folder and the names that entries below it must have.
import { posix } from 'node:path';
import { words } from '../../../model/tables.js';
import { hole } from '../../../shell/holes.js';
import { parseOptions } from '../../options.js';
import type { Invocation, ProgramTable } from '../../program.js';

/** The globs that an entry's name may match: `*` for every entry, and the empty one for some that cannot be named. */
type Names = readonly string[];
const EVERY: Names = ['*'];
const SOME: Names = [''];

const NARROWING = new Set(
  words(`-regex -iregex -lname -newer -anewer -cnewer -newermt -mtime -mmin -atime -amin -ctime -cmin -size -perm -user -group
    -uid -gid -links -inum -samefile -maxdepth`),
);
const NEUTRAL = new Set(words('-mindepth -regextype -fstype -printf'));

const entries = (roots: readonly string[], names: Names): string[] =>
  roots.flatMap((root) => names.map((name) => `${root.replace(/\/+$/, '')}/${hole(name, 'match')}`));

const narrowed = (names: Names): Names => (names.includes('*') ? SOME : names);

function find(call: Invocation): void {
  if (call.args[0] === '--help' || call.args[0] === '--version') return;
  const args = call.args.slice(call.args.findIndex((arg) => !/^-[HLPEXdsx]$|^-O\d$/.test(arg)));
  const firstTest = args.findIndex((arg) => /^[-(!]/.test(arg));
  const given = firstTest < 0 ? args : args.slice(0, firstTest);
  const roots = given.length > 0 ? given : ['.'];
  for (const root of roots) call.read(root, { takes: 'names' });
  let next = given.length;
  let acted = false;

  const print = (names: Names): void =>
    call.print(
      entries(roots, names)
        .map((entry) => `${entry}\n`)
        .join(''),
    );

  const primary = (arg: string, names: Names): Names => {
    if (arg === '(') return alternatives(names);
    if (arg === '!' || arg === '-not') {
      const negated = args[next++] ?? '';
      primary(negated, names);
      return narrowed(names);
    }
    if (/^-i?name$/.test(arg)) return [args[next++] ?? ''];
    if (/^-i?(path|wholename)$/.test(arg)) {
      const name = (args[next++] ?? '').split('/').findLast((part) => part !== '*');
      return names.includes('*') || names.includes('') ? [name ?? ''] : names;
    }
    if (arg === '-type') return args[next++] === 'l' ? [] : names;
    // Empty files and folders hold nothing to lose.
    if (arg === '-empty') return [];
    if (NARROWING.has(arg) || NEUTRAL.has(arg)) next++;
    if (NARROWING.has(arg)) return narrowed(names);
    acted ||= /^-(delete|exec|ok|f?print|ls)/.test(arg);
    if (arg === '-delete') for (const entry of entries(roots, names)) call.remove(entry);
    else if (/^-print0?$/.test(arg)) print(names);
    else if (/^-fprint/.test(arg)) call.write(args[next++] ?? '');
    else if (/^-(exec|ok)(dir)?$/.test(arg)) {
      const end = args.findIndex((word, at) => at >= next && (word === ';' || (word === '+' && args[at - 1] === '{}')));
      const argv = args.slice(next, end < 0 ? undefined : end);
      next += argv.length + 1;
      for (const entry of entries(roots, names)) call.run(argv.map((word) => word.replaceAll('{}', entry)));
    }
    return names;
  };

  const alternatives = (outer: Names): Names => {
    const found: string[] = [];
    let names = outer;
    for (let arg = args[next++]; arg !== undefined && arg !== ')'; arg = args[next++]) {
      if (arg !== '-o' && arg !== '-or' && arg !== ',') names = primary(arg, names);
      else {
        found.push(...names);
        names = narrowed(outer);
      }
    }
    return [...new Set([...found, ...names])];
  };

  const names = alternatives(EVERY);
  if (!acted) print(names);
}

const FD_OPTIONS =
  'e|extension= t|type= d|max-depth= E|exclude= g|glob S|size= changed-within= changed-before= j|threads=';

function fd(call: Invocation): void {
  const exec = call.args.findIndex((arg) => /^(-[xX]|--exec(-batch)?)$/.test(arg));
  const argv = exec < 0 ? [] : call.args.slice(exec + 1).filter((word) => word !== ';');
  const options = parseOptions(exec < 0 ? call.args : call.args.slice(0, exec), FD_OPTIONS);
  const [pattern = '', ...given] = options.operands;
  const roots = given.length > 0 ? given : ['.'];
  for (const root of roots) call.read(root, { takes: 'names' });
  const extensions = options.values('extension').map((extension) => `*.${extension}`);
  const literal = /^\^?((?:[\w-]|\\?\.)+)\$?$/.exec(pattern)?.[1]?.replaceAll('\\', '');
  const byPattern = options.has('glob') ? posix.basename(pattern) : literal && literal !== '.' ? `*${literal}*` : '';
  for (const entry of entries(roots, extensions.length > 0 ? extensions : [byPattern])) {
    if (exec < 0) call.print(`${entry}\n`);
    else
      call.run(
        argv.some((word) => word.includes('{}')) ? argv.map((word) => word.replaceAll('{}', entry)) : [...argv, entry],
      );
  }
}

export const finding: ProgramTable = { 'find gfind bfs': find, 'fd fdfind': fd };
