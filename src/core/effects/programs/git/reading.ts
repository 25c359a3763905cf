// Subcommands that print: the content of files, or values that the rest of a command builds on.

import { relative } from 'node:path';
import type { Change } from '../../../model/work.js';
import { hole } from '../../../shell/holes.js';
import { type Options, parseOptions } from '../../options.js';
import { DETAILS } from '../../targets.js';
import { shownOf } from '../text/matching.js';
import { type Git, pathspecs, type SubcommandTable, UNSAVED_CHANGES } from './git.js';

const MAX_LISTED_FILES = 200;

const SUMMARIES = 'stat numstat shortstat name-only name-status quiet no-patch raw summary check'.split(' ');
const DIFF_OPTIONS = 'p|u|patch s|no-patch output= S= G= L= n= U=? O= format=? pretty=? author= grep= since= until=';

/** `HEAD:src/a.ts` is relative to the root, and `HEAD:./a.ts` to the current folder. */
function fileIn(object: string, git: Git): string | undefined {
  const path = /^(?:[^:]*|:\d):([^/].*)$/.exec(object)?.[1];
  if (path === undefined || /^\.\.?\//.test(path)) return path && git.path(path);
  return `${git.ask((repository) => repository.root) ?? git.place.cwd}/${path}`;
}

function printFiles({ operands, beforeDashes = operands.length }: Options, git: Git, skip = 0): string {
  const files = operands.flatMap((operand, at) => {
    if (at >= beforeDashes) return operand.startsWith(':') ? [] : git.path(operand);
    return at < skip ? [] : (fileIn(operand, git) ?? (git.exists(operand) ? git.path(operand) : []));
  });
  const isWholeDiff = git.subcommand === 'diff' && git.args.every((arg) => /^(HEAD|--binary)$/.test(arg));
  return (
    (isWholeDiff && git.call.captured ? UNSAVED_CHANGES : hole(`git ${git.subcommand}`)) +
    files.map((file) => git.call.read(file)).join('')
  );
}

/** `git diff --name-only` often feeds `git checkout` or `rm`. */
function changedNames(options: Options, git: Git): string | undefined {
  const plain = git.subcommand === 'diff' && git.args.every((arg) => /^(--name-only|-z|HEAD)$/.test(arg));
  if (!plain || !git.call.captured) return undefined;
  return git.ask((repository) => {
    const changes = repository.changes([], 'nothing').filter(({ unstaged }) => unstaged || options.operands.length > 0);
    return namesOf(changes, repository.root, options);
  });
}

function namesOf(files: readonly { readonly path: string }[], from: string, options: Options): string | undefined {
  const end = options.has('z') ? '\0' : '\n';
  return files.length > MAX_LISTED_FILES ? undefined : files.map(({ path }) => relative(from, path) + end).join('');
}

function show(git: Git): void {
  const options = parseOptions(git.args, DIFF_OPTIONS, { exact: true });
  const showsContent = options.has('patch') || (git.subcommand !== 'log' && !options.has(...SUMMARIES));
  const text = showsContent ? printFiles(options, git) : (changedNames(options, git) ?? hole(`git ${git.subcommand}`));
  const output = options.value('output');
  if (output) git.call.write(git.path(output), text, { how: 'replace' });
  else git.call.print(text);
}

function grep(git: Git): void {
  const options = parseOptions(
    git.args,
    'e= f|file= A= B= C|context= m= i|ignore-case v|invert-match l|files-with-matches L c|count q|quiet O|open-files-in-pager=?',
  );
  for (const code of options.values('open-files-in-pager')) git.shell(code);
  if (options.has('files-with-matches', 'L', 'count', 'quiet', 'name-only')) return;
  const isGiven = options.has('e', 'file');
  const patterns = isGiven ? options.values('e') : options.operands.slice(0, 1);
  const text = printFiles(options, git, isGiven ? 0 : 1);
  git.call.print(git.call.secrets.narrowed(text, (content) => shownOf(content, patterns, options)));
}

function revParse(git: Git): void {
  const value = git.ask((repository) => {
    const values: Readonly<Record<string, () => string | undefined>> = {
      '--show-toplevel': () => repository.root,
      '--git-dir': () => repository.gitDir,
      '--absolute-git-dir': () => repository.gitDir,
      '--abbrev-ref HEAD': () => repository.branch()?.replace('refs/heads/', ''),
    };
    return git.args[0]?.startsWith('--') ? values[git.args.join(' ')]?.() : undefined;
  });
  if (value) git.call.print(`${value}\n`);
}

/** These files are often piped into `rm`, so their names matter. */
function listFiles(git: Git): void {
  const options = parseOptions(git.args, 'o|others i|ignored m|modified exclude-standard z');
  const folder = git.call.target(git.place.cwd);
  const plain = git.args.every((arg) => !/^-(?!z$|-$)/.test(arg));
  if (!(plain || options.has('others', 'modified')) || !git.call.captured || !folder.resolved) return;
  const states = options.has('ignored') ? ['ignored'] : ['untracked', options.has('exclude-standard') ? '' : 'ignored'];
  const given = pathspecs(options.operands);
  const paths = given.length > 0 ? given : ['.'];
  const isListed = ({ state, unstaged }: Change): boolean =>
    state === 'tracked' ? unstaged && options.has('modified') : options.has('others') && states.includes(state);
  const files = git.ask((repository) =>
    plain ? repository.tracked(paths) : repository.changes(paths, 'ignored').filter(isListed),
  );
  const names = files && namesOf(files, folder.path, options);
  if (names !== undefined) git.call.print(names);
}

export const readingSubcommands: SubcommandTable = {
  'show diff log blame annotate': show,
  'cat-file': (git) => {
    const options = parseOptions(git.args, '');
    if (!options.has('e', 't', 's')) git.call.print(printFiles(options, git));
  },
  grep,
  // Its lines are often cut down to their paths, but it is piped too often for git to be asked which.
  status: (git) => {
    const listsPaths = git.args.some((arg) => /^(-s|--short|--porcelain)/.test(arg));
    if (listsPaths) git.call.print(`${DETAILS}${hole('', 'match')}\n`);
  },
  'rev-parse': revParse,
  'ls-files': listFiles,
  archive: (git) => {
    const output = parseOptions(git.args, 'o|output= format= prefix=').value('output');
    if (output) git.call.write(git.path(output), undefined, { how: 'replace' });
  },
};
