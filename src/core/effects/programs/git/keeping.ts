// Subcommands that put work somewhere safe, or take it out again.
import type { WrittenSecrets } from '../../../model/discard.js';
import { hole, isKnown, shown, withoutHoles } from '../../../shell/holes.js';
import type { Options } from '../../options.js';
import {
  branchRef,
  type Git,
  messageOf,
  noteMerged,
  type SubcommandTable,
  secretsInMessage,
  subcommand,
} from './git.js';

/** Only what certainly happens may count as kept. */
const isCertain = (options: Options): boolean =>
  options.operands.every(isKnown) && !options.has('patch', 'interactive', 'pathspec-from-file');

/** `stash@{2}` and `2` are entry 2. Undefined where it could be any. */
function entryOf(name = '0'): number | undefined {
  const digits = /^(?:(?:refs\/)?stash@\{(\d+)\}|(\d+))$/.exec(name);
  return digits ? Number(digits[1] ?? digits[2]) : undefined;
}

const stash = subcommand(
  'm|message= u|include-untracked a|all p|patch S|staged k|keep-index index pathspec-from-file=',
  (options, git) => {
    const [verb = 'push', ...rest] = options.beforeDashes === 0 ? ['push', ...options.operands] : options.operands;
    if (verb === 'clear') git.discard({ what: 'stash' });
    else if (verb === 'drop') git.discard({ what: 'stash', entry: entryOf(rest[0]) });
    else if (verb === 'pop' || verb === 'apply' || verb === 'branch') {
      git.keep({ what: 'unstash', entry: entryOf(rest[verb === 'branch' ? 1 : 0]) ?? 0, drops: verb !== 'apply' });
    } else if (verb === 'push' || verb === 'save') {
      const paths = verb === 'push' ? rest : [];
      if (!paths.every(isKnown) || options.has('patch', 'staged', 'pathspec-from-file')) return;
      const also = options.has('all') ? 'ignored' : options.has('include-untracked') ? 'untracked' : 'nothing';
      git.keep({ what: 'stash', paths, also });
      // It ends with a reset, which also overwrites the changes that git was told to overlook.
      const overlooked = (paths.length === 0 && git.ask((repository) => repository.overlooked([]))) || [];
      if (overlooked.length > 0)
        git.discard({ what: 'changes', paths: overlooked.map((path) => `:(literal)${path}`), index: false });
    }
  },
);

function newIgnoreFile(git: Git): string | undefined {
  const written = git.call.written();
  if (written.size === 0) return undefined;
  const target = git.call.target(`${git.ask((repository) => repository.root) ?? git.place.cwd}/.gitignore`);
  const content = target.resolved ? written.get(target.path) : undefined;
  return content && withoutHoles(git.call.filled(content));
}

/** Of a file that is added to or edited, only what the call puts in counts here: git is asked about the rest. */
function secretsWritten({ call }: Git, message: string): WrittenSecrets[] {
  const added = [...call.written()].map(([path, content]) => ({ path, text: content.replace(hole(path, 'file'), '') }));
  return [{ path: undefined, text: message }, ...added]
    .map(({ path, text }) => ({ path, secrets: call.secrets.sentBy(call.filled(text)) }))
    .filter(({ secrets }) => secrets.length > 0);
}

const add = subcommand(
  'A|all f|force u|update n|dry-run p|patch i|interactive chmod= pathspec-from-file=',
  (options, git) => {
    if (!isCertain(options) || (options.operands.length === 0 && !options.has('all', 'update'))) return;
    git.keep({
      what: 'stage',
      paths: options.operands,
      untracked: !options.has('update'),
      ignored: options.has('force'),
      ignoreFile: newIgnoreFile(git),
    });
  },
);

const commit = subcommand(
  `a|all m|message= F|file= C|reuse-message= c|reedit-message= t|template= author= date= fixup= squash= cleanup=
   trailer= u|untracked-files=? S|gpg-sign=? dry-run amend p|patch interactive pathspec-from-file=`,
  (options, git) => {
    const message = messageOf(options, git);
    if (!isCertain(options)) return;
    git.keep({
      what: 'commit',
      paths: options.has('all') || options.operands.length > 0 ? options.operands : undefined,
      written: secretsWritten(git, message),
    });
  },
);

/** Backing out throws away what was resolved so far. */
function backsOut(options: Options, git: Git): boolean {
  if (!options.has('abort', 'skip')) return false;
  git.discard({ what: 'changes', paths: [], source: 'HEAD', index: true, routine: true });
  return true;
}

/** An editor's command that takes lines out of the list of commits, or marks them `drop`. */
const DROPS_LINES = /\bdrop\b|\/d[ /]|[\d/$]!?d\b|\/#|\b(grep|head|tail)\b/;

function rebase(options: Options, git: Git): void {
  const [upstream = '@{upstream}', branch] = options.operands.map(shown);
  const refs = [branch && branch !== 'HEAD' ? branchRef(branch) : 'HEAD'];
  const onto = options.value('onto');
  const editor =
    git.call.env('GIT_SEQUENCE_EDITOR') ?? git.place.config.get('sequence.editor') ?? git.call.env('GIT_EDITOR');
  if (options.has('interactive') && DROPS_LINES.test(editor ?? ''))
    git.discard({ what: 'refs', refs, replacement: options.has('root') ? undefined : shown(onto ?? upstream) });
  else if (onto !== undefined && !options.has('root'))
    git.discard({ what: 'refs', refs, replacement: shown(onto), upTo: upstream });
  else noteMerged(git, [upstream]);
}

const SEQUENCER = 'abort skip continue quit m|message= s|strategy= X|strategy-option=';

export const keepingSubcommands: SubcommandTable = {
  stash,
  init: subcommand('b|initial-branch= template= separate-git-dir=', ({ operands }, git) =>
    git.keep({ what: 'repository' }, operands[0]),
  ),
  'add stage': add,
  commit,
  merge: subcommand(`${SEQUENCER} F|file=`, (options, git) => {
    if (backsOut(options, git)) return;
    noteMerged(git, options.operands);
    const inMessage = secretsInMessage(options, git);
    for (const revision of options.operands) git.keep({ what: 'commits', revision: shown(revision), inMessage });
  }),
  'cherry-pick revert am': subcommand('abort skip', backsOut),
  rebase: subcommand(
    'abort skip continue i|interactive root x|exec= onto= s|strategy= X|strategy-option=',
    (options, git) => {
      if (!backsOut(options, git) && !options.has('continue')) rebase(options, git);
      for (const code of options.values('exec')) git.shell(code);
    },
  ),
};
