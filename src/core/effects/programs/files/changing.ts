// Programs that delete, create or overwrite the files they name.

import { isKnown } from '../../../shell/holes.js';
import type { Options } from '../../options.js';
import { type Invocation, type Program, type ProgramTable, quiet, withOptions } from '../../program.js';
import { globbed } from '../../targets.js';

/** `rm $(cat list)` names whatever the list does. */
const listed = (call: Invocation, operands: readonly string[]): string[] =>
  operands.flatMap((operand) => (isKnown(operand) ? [operand] : call.filled(operand).split('\n')));

function dd(call: Invocation): void {
  const operand = (name: string): string | undefined =>
    call.args.findLast((arg) => arg.startsWith(`${name}=`))?.slice(name.length + 1);
  const content = call.read(operand('if') ?? '-');
  call.write(operand('of') ?? '/dev/stdout', content, {
    how: operand('conv')?.includes('notrunc') ? 'edit' : 'replace',
  });
}

export const changing: ProgramTable = {
  'rm grm srm': quiet('r|R|recursive f|force interactive=? preserve-root=? no-preserve-root', (options, call) => {
    for (const path of listed(call, options.operands)) call.remove(path, { recursive: options.has('recursive') });
  }),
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
