// Subcommands that overwrite or delete files in the work tree.

import { basename } from 'node:path';
import { isWithin } from '../../../../base/paths.js';
import { hole, isKnown, shown } from '../../../shell/holes.js';
import type { Options } from '../../options.js';
import { selected } from '../../sites/settings.js';
import { branchRef, type Git, isFalse, pathspecs, type SubcommandTable, subcommand, UNSAVED_CHANGES } from './git.js';
import { submodulesOf } from './nested.js';

const FROM_FILE = 'pathspec-from-file=';

/** Prompts read the end of their input as "no", unless something is piped in. */
const onlyPrompts = (options: Options, git: Git): boolean =>
  options.has('patch', 'interactive') && git.call.stdin === undefined;

function overwriteAll(options: Options, git: Git, source: string, moves?: 'branch' | 'switch'): void {
  git.discard({ what: 'changes', paths: [], source: shown(source), index: true, moves });
  overwriteSubmodules(options, git);
}

/** `submodule.recurse` makes the flag the default. With `paths`, only the submodules below them are overwritten. */
function overwriteSubmodules(options: Options, git: Git, paths?: readonly string[]): void {
  const covers = (path: string, folder: string): boolean => {
    const target = git.call.target(git.path(path));
    return !target.resolved || /^:|[*?[]/.test(path) || isWithin(folder, target.path);
  };
  const folders = submodulesOf(git).filter((folder) => !paths || paths.some((path) => covers(path, folder)));
  if (folders.length === 0 || git.args.includes('--no-recurse-submodules')) return;
  const setting = () =>
    git.place.config.get('submodule.recurse') ?? git.ask((repository) => repository.setting('submodule.recurse'));
  if (!options.has('recurse-submodules') && isFalse(setting() ?? 'false')) return;
  for (const folder of folders) git.discard({ what: 'changes', paths: [], source: 'HEAD', index: true }, folder);
}

/** What `checkout` and `switch` share. `created` is a new branch, and `reset` one that may exist already. */
function switchBranch(options: Options, git: Git, created: string | undefined, reset: string | undefined): void {
  const start = options.operands[0] === '-' ? '@{-1}' : options.operands[0];
  if (options.has('force', 'discard-changes'))
    overwriteAll(options, git, start ?? 'HEAD', start ? 'switch' : undefined);
  if (reset) git.discard({ what: 'refs', refs: [branchRef(reset)], replacement: shown(start ?? 'HEAD') });
  if (created) git.keep({ what: 'commits', revision: shown(start ?? 'HEAD') });
  const branch = created ?? reset ?? start;
  if (!branch) return;
  git.keep({ what: 'switch', branch: shown(branch) });
  selected(git.call).set('branch', shown(branch));
}

/** Without `--`, git takes the first operand for a revision if it names one, and for a path otherwise. */
function revisionsAmong({ operands, beforeDashes }: Options, git: Git): number {
  const [first] = operands;
  if (beforeDashes !== undefined || first === undefined) return beforeDashes ?? 0;
  if (/^\.\.?(\/|$)|^\/|^:|[*?[]/.test(first)) return 0;
  return git.exists(first) && !git.ask((repository) => repository.commitOf(first)) ? 0 : 1;
}

const checkout = subcommand(
  `f|force b= B= orphan= p|patch m|merge 2|ours 3|theirs t|track=? d|detach conflict= recurse-submodules ${FROM_FILE}`,
  (options, git) => {
    if (onlyPrompts(options, git)) return;
    const created = options.value('b') ?? options.value('orphan');
    const revisions = created || options.has('B') ? options.operands.length : revisionsAmong(options, git);
    const paths = options.operands.slice(revisions);
    if (paths.length === 0 && !options.has('pathspec-from-file', 'patch')) {
      switchBranch(options, git, created, options.value('B'));
      return;
    }
    const source = revisions > 0 ? shown(options.operands[0] ?? '') : undefined;
    const routine = options.has('ours', 'theirs', 'merge', 'conflict');
    git.discard({ what: 'changes', paths: pathspecs(paths, options), source, index: source !== undefined, routine });
    overwriteSubmodules(options, git, paths);
  },
);

const restore = subcommand(
  `s|source= S|staged W|worktree p|patch m|merge 2|ours 3|theirs conflict= recurse-submodules ${FROM_FILE}`,
  (options, git) => {
    const index = options.has('staged');
    if (onlyPrompts(options, git) || (index && !options.has('worktree'))) return;
    if (options.operands.length === 0 && !options.has('pathspec-from-file', 'patch')) return;
    const source = options.value('source') ?? (index ? 'HEAD' : undefined);
    const routine = options.has('ours', 'theirs', 'merge', 'conflict');
    const paths = pathspecs(options.operands, options);
    git.discard({ what: 'changes', paths, source: source && shown(source), index, routine });
    overwriteSubmodules(options, git, options.operands);
  },
);

const reset = subcommand(`hard merge keep soft mixed recurse-submodules ${FROM_FILE}`, (options, git) => {
  const source = options.operands[0] ?? 'HEAD';
  if (options.has('hard')) overwriteAll(options, git, source, 'branch');
  else if (options.has('merge', 'keep')) {
    git.discard({ what: 'changes', paths: [], source: shown(source), index: true, moves: 'branch', stagedOnly: true });
  }
});

const clean = subcommand('f|force n|dry-run i|interactive e|exclude= q|quiet', (options, git) => {
  const forced = options.has('force', 'interactive') || isFalse(git.place.config.get('clean.requireforce'));
  if (onlyPrompts(options, git)) return;
  if (!forced && !isFalse(git.ask((repository) => repository.setting('clean.requireForce')))) return;
  const forces = git.args.flatMap((arg) =>
    /^--f/.test(arg) ? ['f'] : (/^-[a-df-zX]+/.exec(arg)?.[0].match(/f/g) ?? []),
  );
  git.discard({
    what: 'untracked',
    // With no path it cleans from the current folder down.
    paths: pathspecs(options.operands),
    folders: options.has('d'),
    repositories: forces.length > 1,
    ignored: options.has('X') ? 'only' : options.has('x') ? 'too' : 'no',
    excludes: options.values('exclude').filter(isKnown),
  });
});

const move = subcommand('f|force n|dry-run', ({ operands }, git) => {
  const destination = git.path(operands.at(-1) ?? '.');
  const target = git.call.target(destination);
  const intoFolder = target.resolved && git.call.facts.files.kind(target.path) === 'directory';
  for (const operand of operands.slice(0, -1)) {
    const from = git.path(operand);
    const to = intoFolder ? `${destination}/${basename(operand)}` : destination;
    git.call.write(to, undefined, { how: 'replace', copyOf: git.call.target(from, false) });
    git.call.remove(from, { recursive: true, movedTo: git.call.target(to, false) });
  }
});

const apply = subcommand(
  'check stat numstat summary cached apply R|reverse p= C= directory= exclude= include=',
  (options, git) => {
    if (options.has('check', 'stat', 'numstat', 'summary', 'cached') && !options.has('apply')) return;
    const files = options.operands.filter((operand) => operand !== '-');
    if (options.has('reverse') && git.call.piped === UNSAVED_CHANGES)
      git.discard({ what: 'changes', paths: [], index: false });
    const patches = files.length > 0 ? files.map((file) => git.call.source(git.path(file))) : [git.call.stdin];
    const root = git.ask((repository) => repository.root) ?? git.place.cwd;
    const named = [...patches.join('\n').matchAll(/^(?:--- a|\+\+\+ b)\/([^\t\r\n]+)/gm)].map((match) => match[1]);
    for (const path of new Set(named)) git.call.write(`${root}/${path}`, undefined, { how: 'edit' });
    if (named.length === 0) git.call.write(hole('the files in the patch'), undefined, { how: 'edit' });
  },
);

export const workTreeSubcommands: SubcommandTable = {
  checkout,
  restore,
  reset,
  clean,
  apply,
  mv: move,
  switch: subcommand(
    'f|force discard-changes c|create= C|force-create= orphan= conflict= t|track=? d|detach m|merge recurse-submodules',
    (options, git) =>
      switchBranch(options, git, options.value('create') ?? options.value('orphan'), options.value('force-create')),
  ),
  rm: subcommand(`f|force n|dry-run cached ignore-unmatch ${FROM_FILE}`, (options, git) => {
    if (options.has('cached') || (options.operands.length === 0 && !options.has('pathspec-from-file'))) return;
    git.discard({ what: 'tracked', paths: pathspecs(options.operands, options), force: options.has('force') });
  }),
  'read-tree': subcommand('reset n|dry-run prefix= index-output=', (options, git) => {
    if (options.has('reset') && options.has('u')) overwriteAll(options, git, options.operands.at(-1) ?? 'HEAD');
  }),
  'checkout-index': subcommand('f|force a|all prefix= temp stage= stdin', (options, git) => {
    if (!options.has('force') || options.has('prefix', 'temp')) return;
    git.discard({ what: 'changes', paths: pathspecs(options.operands), index: false });
  }),
};
