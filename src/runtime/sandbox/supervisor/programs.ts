// Which program makes a trapped call. A program can pass itself off as another, so what follows from this is a guardrail.
import { readlinkSync } from 'node:fs';
import { basename } from 'node:path';
import { attempt } from '../../../base/errors.js';
import { agentCalled, agentIn } from '../../limits/agents.js';
import { argumentsOf, sampleProcess } from '../../limits/procfs.js';
import type { PathRules } from './path-rules.js';

/** They bring the working tree to what a commit, a stash or the index holds. */
const CHECKS_OUT =
  /^(switch|checkout|restore|reset|merge|pull|rebase|cherry-pick|revert|stash|bisect|worktree|sparse-checkout|submodule--helper)$/;
const OPTIONS_WITH_VALUE = ['-C', '-c', '--git-dir', '--work-tree', '--namespace', '--config-env'];
const WORKTREE_OPTIONS_WITH_VALUE = ['-b', '-B', '--reason'];

function operandsOf(args: readonly string[], withValue: readonly string[]): string[] {
  return args.filter((arg, at) => !arg.startsWith('-') && !withValue.includes(args[at - 1] ?? ''));
}

function subcommandOf([program = '', ...args]: readonly string[]): string {
  return /^git-(.+)/.exec(basename(program))?.[1] ?? operandsOf(args, OPTIONS_WITH_VALUE)[0] ?? '';
}

/** An installed git, not a file of that name which the run could have written. */
export function isGit(pid: number, rules: PathRules): boolean {
  const file = attempt(() => readlinkSync(`/proc/${pid}/exe`)) ?? '';
  return /^git(-|$)/.test(basename(file)) && rules.placeOf(file).access === 'read';
}

/** Git at work on the working tree, or a git that it has started for a part of that. */
export function isGitCheckingOut(pid: number, rules: PathRules): boolean {
  if (!isGit(pid, rules)) return false;
  return CHECKS_OUT.test(subcommandOf(argumentsOf(pid))) || isGitCheckingOut(sampleProcess(pid)?.parent ?? 0, rules);
}

/** The steps to the folder that `git worktree add` would make, if that is the command. */
export function newWorktreeIn(argv: readonly string[]): string[] | undefined {
  if (basename(argv[0] ?? '') !== 'git' || subcommandOf(argv) !== 'worktree') return undefined;
  const at = argv.indexOf('worktree');
  const [action, folder] = operandsOf(argv.slice(at + 1), WORKTREE_OPTIONS_WITH_VALUE);
  const start = argv.slice(0, at).filter((_, index) => argv[index - 1] === '-C');
  return action === 'add' && folder ? [...start, folder] : undefined;
}

/** The agent's own process, not one that it has started. */
export const isAgent = (pid: number, agent: string | undefined): boolean =>
  agent !== undefined && (agentCalled(sampleProcess(pid)?.name ?? '') ?? agentIn(argumentsOf(pid))) === agent;
