// Subcommands that work on other work trees, or run commands.
import { parseOptions } from '../../options.js';
import { type Git, type SubcommandTable, subcommand } from './git.js';

const MAX_GITMODULES_BYTES = 65_536;

/** Their folders, as absolute paths. */
export function submodulesOf(git: Git): string[] {
  const root = git.ask((repository) => repository.root);
  const text = root && git.call.facts.files.text(`${root}/.gitmodules`, MAX_GITMODULES_BYTES);
  const folders = [...(text ?? '').matchAll(/^\s*path\s*=\s*(.*\S)/gm)].map((match) => `${root}/${match[1]}`);
  return folders.filter((folder) => git.exists(`${folder}/.git`));
}

function submodule(git: Git): void {
  const [verb, ...rest] = parseOptions(git.args, '', { stopAtOperand: true }).operands;
  const options = parseOptions(rest, 'f|force all j|jobs= depth= reference=', { stopAtOperand: verb === 'foreach' });
  const folders = () => (options.operands.length > 0 ? options.operands : submodulesOf(git));
  if (verb === 'foreach') {
    const known = submodulesOf(git);
    // With none to be found, as before they are cloned, the command is still judged.
    for (const folder of known.length > 0 ? known : ['.']) git.shell(options.operands.join(' '), folder);
  } else if (verb === 'deinit' && options.has('force')) {
    for (const folder of folders()) git.call.remove(git.path(folder), { recursive: true });
  } else if (verb === 'update' && options.has('force')) {
    for (const folder of folders().filter((name) => git.exists(`${name}/.git`))) {
      git.discard({ what: 'changes', paths: [], source: 'HEAD', index: true }, folder);
    }
  }
}

const worktree = subcommand('f|force n|dry-run b= B= reason=', (options, git) => {
  const [verb, name] = options.operands;
  if (name === undefined) return;
  if (verb === 'add') git.create(name);
  if (verb !== 'remove') return;
  const folder = git.call.facts.projectRoots.slice(1).find((root) => root.endsWith(`/${name}`)) ?? name;
  if (options.has('force')) git.call.remove(git.path(folder), { recursive: true });
  // Without --force git refuses a work tree that has changes, but ignored files do not hold it back.
  else if (git.exists(`${folder}/.git`)) {
    git.discard(
      { what: 'untracked', paths: [], folders: true, repositories: false, ignored: 'only', excludes: [] },
      folder,
    );
  }
});

export const nestedSubcommands: SubcommandTable = {
  submodule,
  worktree,
  bisect: (git) => {
    if (git.args[0] === 'run') git.call.run(git.args.slice(1), { cwd: git.place.cwd });
  },
  'difftool mergetool': subcommand('x|extcmd= t|tool=', (options, git) => {
    for (const code of options.values('extcmd')) git.shell(code);
  }),
};
