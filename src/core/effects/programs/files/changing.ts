// Programs that delete, create or overwrite the files they name.
import { isBelow } from '../../../../base/paths.js';

import { isKnown } from '../../../shell/holes.js';
import type { Options } from '../../options.js';
import { type Invocation, type Program, type ProgramTable, quiet, withOptions } from '../../program.js';
import { globbed } from '../../targets.js';

/** `rm $(cat list)` names whatever the list does. */
const listed = (call: Invocation, operands: readonly string[]): string[] =>
  operands.flatMap((operand) => (isKnown(operand) ? [operand] : call.filled(operand).split('\n')));

/** Past this many operands, those that make up a whole folder are judged as one, which is far quicker. */
const MAX_SINGLE_DELETES = 1000;

function rm(options: Options, call: Invocation): void {
  const recursive = options.has('recursive');
  const paths = listed(call, options.operands);
  const emptied = paths.length > MAX_SINGLE_DELETES ? emptiedFolders(paths, recursive, call) : new Set<string>();
  for (const folder of emptied) call.remove(folder, { recursive: true, only: { names: ['*'] } });
  for (const path of paths) if (!emptied.has(folderOf(path))) call.remove(path, { recursive });
}

const folderOf = (path: string): string => path.slice(0, path.lastIndexOf('/') + 1);

/** Only plain folders inside the project: elsewhere, and among hidden names, rules go by each file's own name. */
function emptiedFolders(paths: readonly string[], recursive: boolean, call: Invocation): Set<string> {
  const { files, projectRoots } = call.facts;
  const namesIn = new Map<string, Set<string>>();
  for (const path of paths.filter(isKnown)) {
    const folder = folderOf(path);
    namesIn.set(folder, (namesIn.get(folder) ?? new Set<string>()).add(path.slice(folder.length)));
  }
  const isEmptied = (folder: string, names: ReadonlySet<string>): boolean => {
    const target = folder === '' ? undefined : call.target(folder);
    if (!target?.resolved || target.alias) return false;
    const isPlain = projectRoots.some((root) => isBelow(target.path, root) && !target.path.includes('/.', root.length));
    // To take a folder with an extension for a file only errs towards asking.
    const isFile = (name: string): boolean =>
      name.includes('.') || files.kind(`${target.path}/${name}`) !== 'directory';
    const goes = (name: string): boolean => names.has(name) && !name.startsWith('.') && (recursive || isFile(name));
    const present = isPlain ? files.list(target.path) : [];
    return present.length === names.size && present.every(goes);
  };
  return new Set([...namesIn].flatMap(([folder, names]) => (isEmptied(folder, names) ? folder : [])));
}

function dd(call: Invocation): void {
  const operand = (name: string): string | undefined =>
    call.args.findLast((arg) => arg.startsWith(`${name}=`))?.slice(name.length + 1);
  const content = call.read(operand('if') ?? '-');
  call.write(operand('of') ?? '/dev/stdout', content, {
    how: operand('conv')?.includes('notrunc') ? 'edit' : 'replace',
  });
}

export const changing: ProgramTable = {
  'rm grm srm': quiet('r|R|recursive f|force interactive=? preserve-root=? no-preserve-root', rm),
  unlink: quiet('', ({ operands }, call) => {
    for (const path of operands) call.remove(path);
  }),
  // These expand globs themselves. One that starts with `!` spares files, and which is not followed.
  'rimraf del-cli del premove': quiet('d|dry-run', ({ has, operands }, call) => {
    if (has('dry-run')) return;
    for (const path of operands) if (!path.startsWith('!')) call.remove(globbed(path), { recursive: true });
  }),
  shred: quiet('n|iterations= s|size= u|remove=? random-source=', ({ operands }, call) => {
    for (const path of operands) {
      if (path.startsWith('/dev/')) call.write(path);
      else call.remove(path);
    }
  }),
  truncate: quiet('s|size= r|reference=', ({ operands }, call) => {
    // Elsewhere nothing is saved, so to empty a file is to delete it.
    for (const path of operands) {
      if (call.remote === undefined) call.write(path, '');
      else call.remove(path);
    }
  }),
  mkdir: quiet('m|mode= context=?', ({ operands }, call) => {
    for (const path of operands) call.makeFolder(path);
  }),
  mkfifo: quiet('m|mode=', ({ operands }, call) => {
    for (const path of operands) call.makePipe(path);
  }),
  touch: quiet('d|date= r|reference= t= m', ({ operands }, call) => {
    for (const path of operands) call.write(path, '', { how: call.isFolder(path) ? 'create' : 'append' });
  }),
  'tee sponge': withOptions('a|append output-error=?', (options, call) => {
    const content = call.read('-');
    for (const path of options.operands)
      call.write(path, content, { how: options.has('append') ? 'append' : 'replace' });
    call.print(call.name === 'tee' ? content : '');
  }),
  patch: withOptions('p|strip= i|input= d|directory= o|output= dry-run', (options, call) => {
    const [original, file = options.value('input')] = options.operands;
    const strip = Number(options.value('strip') ?? 0);
    const named = [...(call.source(file ?? '-') ?? '').matchAll(/^\+\+\+ ([^\t\n]+)/gm)];
    const paths = original ? [original] : named.map(([, path = '']) => path.split('/').slice(strip).join('/'));
    const folder = options.value('directory');
    if (options.has('dry-run')) return;
    for (const path of paths) call.write(folder ? `${folder}/${path}` : path, undefined, { how: 'edit' });
  }),
  'dd gdd dcfldd': dd,
};

// Tools that can be told to empty a folder before they fill it.

/** `folderOf` gives the folder that goes, if one does. */
const empties = (spec: string, folderOf: (options: Options) => string | false | undefined): Program =>
  withOptions(
    spec,
    (options, call) => {
      const folder = folderOf(options);
      const target = folder ? call.target(folder) : undefined;
      const names = target?.resolved ? call.facts.files.list(target.path) : [];
      for (const name of names) if (name !== '.git') call.remove(`${folder}/${name}`, { recursive: true });
    },
    { exact: true },
  );

export const emptying: ProgramTable = {
  'create-vite create-vue': empties('t|template=', ({ has, operands }) => has('overwrite', 'force') && operands[0]),
  vite: empties('outDir=', ({ has, value }) => has('emptyOutDir') && value('outDir')),
  'tsup tsdown': empties('d|outDir|out-dir=', ({ has, value }) => has('clean') && value('out-dir')),
  'venv virtualenv': empties('p|python= prompt=', ({ has, operands }) => has('clear') && operands[0]),
  cmake: (call) => {
    const [mode, tool = '', ...args] = call.args;
    if (mode === '-E' && /^(rm|remove|remove_directory)$/.test(tool))
      call.run(['rm', ...(tool === 'remove_directory' ? ['-r'] : []), ...args]);
  },
};
