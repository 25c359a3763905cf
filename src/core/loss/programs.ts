// How much attention a call's programs need, to tell afterwards which files are their work.
import type { Effect, EffectOf } from '../model/effect.js';
import { words } from '../model/tables.js';

/** `none`: it writes only what its effects name. `span`: it may make files. `survey`: it may well rewrite some. */
export type Attention = 'none' | 'span' | 'survey';

const QUIET = new Set(
  words(`: . [ [[ test true false echo printf cd pushd popd pwd export set unset local read exit return type command
  which env sleep wait date whoami uname ps ls tree stat file du df cat head tail less wc nl sort uniq cut tr diff cmp
  grep egrep rg find fd xargs sed jq basename dirname realpath readlink seq tee touch cp mv rm rmdir chmod kill`),
);
const QUIET_GIT = new Set(
  words('status diff log show branch rev-parse ls-files grep blame remote fetch push add config tag stash clean rm mv'),
);
const MERGING_GIT = new Set(words('merge pull rebase cherry-pick revert am apply'));
const INTERPRETER = /^(python[\d.]*|node|bun|deno|tsx|ts-node|ruby|perl|php|bash|sh|zsh)$/;
const REWRITER = /^(patch|black|isort|yapf|autopep8|gofmt|goimports|rustfmt|clang-format|jscodeshift|codemod|sd)$/;
const REWRITING_ARGUMENT =
  /^(--write|--fix|--in-place|--update-?[sS]napshots?|fmt|format|fix|generate|tidy|add|install)$|:fix$/;

function attentionToRun({ program, args, file }: EffectOf<'run'>): Attention {
  if (program === 'git') {
    const subcommand = args.find((arg, at) => !arg.startsWith('-') && !/^-[cC]$/.test(args[at - 1] ?? '')) ?? 'status';
    return QUIET_GIT.has(subcommand) ? 'none' : MERGING_GIT.has(subcommand) ? 'survey' : 'span';
  }
  if (QUIET.has(program)) return 'none';
  const rewrites =
    INTERPRETER.test(program) || REWRITER.test(program) || args.some((arg) => REWRITING_ARGUMENT.test(arg));
  return rewrites || file ? 'survey' : 'span';
}

export function attentionTo(effect: Effect): Attention {
  if (effect.kind === 'run') return attentionToRun(effect);
  if (effect.kind === 'write' && !effect.target.resolved) return 'survey';
  const source = effect.kind === 'discard' && effect.discarded.what === 'changes' && effect.discarded.source;
  return source && source !== 'HEAD' ? 'survey' : 'none';
}
