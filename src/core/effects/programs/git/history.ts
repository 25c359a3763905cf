// Subcommands that delete refs, or the records with which git could bring lost commits back.
import { isKnown, shown } from '../../../shell/holes.js';
import { branchRef, type Git, type SubcommandTable, secretsInMessage, subcommand } from './git.js';

/** Whether an expiry date spares nothing from the last day. */
const isImmediate = (date: string | undefined): boolean =>
  date !== undefined && /^(now|all|0\b.*|\d+[. ]*(second|minute|hour)s?([. ]ago)?)$/i.test(date);

/** So that a `grep` after it can rule branches out. */
function listBranches(git: Git): void {
  const lines = git.ask((repository) =>
    [...repository.refs().keys()]
      .filter((ref) => ref.startsWith('refs/heads/'))
      .map((ref) => `${ref === repository.branch() ? '*' : ' '} ${ref.slice('refs/heads/'.length)}\n`),
  );
  if (lines) git.call.print(lines.join(''));
}

const branch = subcommand(
  `d|delete D f|force m|move M c|copy C r|remotes a|all l|list u|set-upstream-to= t|track=? show-current
   contains= no-contains= merged= no-merged= points-at= sort= format= unset-upstream edit-description`,
  (options, git) => {
    const { operands } = options;
    const [name, start = 'HEAD'] = operands;
    const forced = options.has('force', 'D', 'M', 'C');
    if (options.has('show-current')) {
      const current = git.ask((repository) => repository.branch());
      if (current) git.call.print(`${current.replace('refs/heads/', '')}\n`);
    } else if (git.args.length === 0 && git.call.captured) listBranches(git);
    else if (name === undefined || options.has('remotes', 'all', 'list', 'set-upstream-to', 'unset-upstream')) return;
    else if (options.has('delete', 'D')) {
      if (forced) git.discard({ what: 'refs', refs: operands.map(branchRef) });
    } else if (options.has('move', 'M', 'copy', 'C')) {
      const replacement = operands.length > 1 ? shown(name) : 'HEAD';
      if (forced) git.discard({ what: 'refs', refs: [branchRef(operands[1] ?? name)], replacement });
    } else {
      if (forced) git.discard({ what: 'refs', refs: [branchRef(name)], replacement: shown(start) });
      git.keep({ what: 'commits', revision: shown(start) });
    }
  },
);

const tag = subcommand('d|delete l|list v|verify m|message= F|file= u|local-user= sort= format=', (options, git) => {
  const { operands } = options;
  if (operands.length === 0 || options.has('list', 'verify', 'contains', 'points-at', 'merged')) return;
  if (!options.has('delete'))
    git.keep({ what: 'commits', revision: shown(operands[1] ?? 'HEAD'), inMessage: secretsInMessage(options, git) });
  else git.discard({ what: 'refs', refs: operands.map((name) => `refs/tags/${isKnown(name) ? name : '*'}`) });
});

const updateRef = subcommand('m= d stdin', (options, git) => {
  const [name, value] = options.operands;
  if (options.has('stdin') && /^delete /m.test(git.call.stdin ?? '')) git.discard({ what: 'refs', refs: ['refs/*'] });
  else if (name === 'refs/stash' && options.has('d')) git.discard({ what: 'stash' });
  else if (name !== undefined) {
    const replacement = options.has('d') ? undefined : value && shown(value);
    git.discard({ what: 'refs', refs: [isKnown(name) ? name : 'refs/*'], replacement });
  }
});

const reflog = subcommand('n|dry-run expire= expire-unreachable= all', (options, git) => {
  const [verb] = options.operands;
  const dates = [
    options.value('expire') ?? git.place.config.get('gc.reflogexpire'),
    options.value('expire-unreachable') ?? git.place.config.get('gc.reflogexpireunreachable'),
  ];
  if (verb === 'delete' || verb === 'drop' || (verb === 'expire' && dates.some(isImmediate))) {
    git.destroy("erases git's record of earlier commits (the reflog)");
  }
});

const PRUNES = 'erases the commits and files that no ref points to, which git could otherwise bring back';

export const historySubcommands: SubcommandTable = {
  branch,
  tag,
  reflog,
  'update-ref': updateRef,
  'gc maintenance': subcommand('prune=?', (options, git) => {
    const { config } = git.place;
    const pruning = options.has('no-prune') ? undefined : (options.value('prune') ?? config.get('gc.pruneexpire'));
    const dates = [pruning, config.get('gc.reflogexpire'), config.get('gc.reflogexpireunreachable')];
    if (dates.some(isImmediate)) git.destroy(PRUNES);
  }),
  prune: subcommand('n|dry-run expire=', (options, git) => {
    if (isImmediate(options.value('expire') ?? 'now')) git.destroy(PRUNES);
  }),
  'filter-branch filter-repo': subcommand(
    `dry-run analyze version path= path-glob= path-regex= path-rename= paths-from-file= replace-text= replace-message=
     mailmap= refs= tree-filter= index-filter= env-filter= msg-filter= commit-filter= subdirectory-filter=`,
    (options, git) => {
      if (options.has('analyze', 'version')) return;
      git.destroy("rewrites the repository's whole history");
      for (const code of ['env-filter', 'msg-filter', 'commit-filter'].flatMap(options.values)) git.shell(code);
    },
  ),
  lfs: subcommand('', ({ operands: [verb, mode] }, git) => {
    if (verb === 'migrate' && (mode === 'import' || mode === 'export') && !git.args.includes('--no-rewrite')) {
      git.destroy("rewrites the repository's history");
    }
  }),
};
