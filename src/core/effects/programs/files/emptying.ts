// Tools that can be told to empty a folder before they fill it.
import type { Options } from '../../options.js';
import { type Program, type ProgramTable, withOptions } from '../../program.js';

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
