// When a folder leaves a sparse checkout, git deletes the ignored files in it.
import { dirname, relative } from 'node:path';
import { isWithin } from '../../../../base/paths.js';
import { type SubcommandTable, subcommand } from './git.js';

const sparseCheckout = subcommand('no-cone stdin', (options, git) => {
  const [verb = '', ...named] = options.operands;
  if (!/^(set|init)$/.test(verb) || options.has('no-cone')) return;
  const listed = options.has('stdin') ? (git.call.stdin ?? '').split('\n') : named;
  const kept = listed.flatMap((folder) => {
    const target = git.call.target(git.path(folder));
    return folder !== '' && target.resolved ? target.path : [];
  });
  const leaving = git.ask(({ root, tracked }) => {
    // The files beside a kept folder's parents stay too.
    const stays = (folder: string): boolean =>
      folder === root || kept.some((one) => isWithin(folder, one) || isWithin(one, folder));
    const outermost = (folder: string): string => (stays(dirname(folder)) ? folder : outermost(dirname(folder)));
    const folders = [...new Set(tracked([]).map(({ path }) => dirname(path)))].filter((folder) => !stays(folder));
    return [...new Set(folders.map(outermost))].map((folder) => `:(top,literal)${relative(root, folder)}`);
  });
  if (leaving?.length)
    git.discard({
      what: 'untracked',
      paths: leaving,
      folders: true,
      repositories: false,
      ignored: 'only',
      excludes: [],
    });
});

export const sparseSubcommands: SubcommandTable = { 'sparse-checkout': sparseCheckout };
