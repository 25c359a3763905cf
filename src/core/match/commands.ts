// A pattern is a command, so it is compared by program, flags and operands, not by spelling.
import { dirname, resolve } from 'node:path';
import { expandHome, isWithin } from '../../base/paths.js';
import type { EffectOf } from '../model/effect.js';
import type { Facts } from '../model/facts.js';
import type { CommandPattern, GrantedCommand } from '../model/restrictions.js';
import { type Argument, argumentsOf, hasSubcommands, isFileTool } from './command-words.js';
import { runtimeSet } from './runtime.js';
import { fitsWildcard } from './wildcard.js';

type Run = Pick<EffectOf<'run'>, 'program' | 'args' | 'cwd' | 'file'>;
type Fits = (wanted: Argument, given: Argument) => boolean;

const isOperand = ({ flag }: Argument): boolean => !flag;

function comparison({ cwd, program }: Run, { home, projectRoots, files }: Facts): Fits {
  const fitsPath = (wanted: string, given: string): boolean => {
    if (!given.startsWith('/') && cwd === undefined) return false;
    const pattern = resolve(projectRoots[0] ?? home, expandHome(wanted, home));
    const spelled = resolve(cwd ?? '/', given);
    const paths = [spelled, files.realPath(`${given.startsWith('/') ? '' : cwd}/${given}`)];
    // `rm -rf /*` means what it means to the shell, not "any path at all".
    if (wanted === '/*' || wanted === '~/*') return paths.some((path) => dirname(path) === dirname(pattern));
    return paths.some((path) => fitsWildcard(pattern, path) || path === files.realPath(pattern));
  };
  return ({ flag, text: wanted }, given) => {
    if (flag !== given.flag) return false;
    const [key = ''] = /^\w+=/.exec(wanted) ?? [];
    const value = wanted.slice(key.length);
    const isPath = !flag && (/^(~|\.\.?)?\/|^~$/.test(value) || (isFileTool(program) && /^[^*]+\//.test(value)));
    // The text alone must not decide for a path: `/tmp/*` does not cover `/tmp/../etc`.
    if (isPath && given.text.startsWith(key) && fitsPath(value, given.text.slice(key.length))) return true;
    return (!isPath || !given.text.includes('..')) && wanted !== '/*' && fitsWildcard(wanted, given.text);
  };
}

/** Where a subcommand may be: the first operand, or a later one if those before it could be flags' values. */
function subcommandPlaces(given: readonly Argument[]): Argument[] {
  const certain = given.findIndex((word, index) => !word.flag && !given[index - 1]?.flag);
  return (certain < 0 ? given : given.slice(0, certain + 1)).filter(isOperand);
}

/** The command has all of the pattern's flags and operands, whatever else it has. */
export function deniesCommand(pattern: CommandPattern, run: Run, facts: Facts): boolean {
  if (!fitsWildcard(pattern.program.toLowerCase(), run.program.toLowerCase())) return false;
  const fits = comparison(run, facts);
  const given = argumentsOf(run.program, run.args);
  const wanted = argumentsOf(run.program, pattern.args);
  const [first] = wanted;
  if (first && !first.flag && hasSubcommands(run.program) && first.text !== '*')
    if (!subcommandPlaces(given).some((word) => fits(first, word))) return false;
  return wanted.every((word) => word.text === '*' || given.some((other) => fits(word, other)));
}

/** The command starts as the pattern does. A file tool's further operands must fit it too. */
export function allowsCommand(pattern: CommandPattern, run: Run, facts: Facts): boolean {
  if (!fitsWildcard(pattern.program, run.program)) return false;
  const fits = comparison(run, facts);
  const given = argumentsOf(run.program, run.args);
  const wanted = argumentsOf(run.program, pattern.args);
  const isOpenEnded = wanted.at(-1)?.text === '*';
  const required = isOpenEnded ? wanted.slice(0, -1) : wanted;
  if (!required.every((word) => !word.flag || given.some((other) => fits(word, other)))) return false;

  const operands = required.filter(isOperand);
  const takesFiles = isFileTool(run.program);
  let matched = 0;
  for (const word of given) {
    const next = operands[matched];
    if (word.flag) {
      // In `git -C status push`, the flag makes `status` something other than the subcommand.
      if (next && !takesFiles && !required.some((other) => fits(other, word))) return false;
    } else if (next) {
      if (!fits(next, word)) return false;
      matched++;
    } else if (takesFiles && !isOpenEnded && matched > 0 && !operands.some((other) => fits(other, word))) return false;
  }
  return matched === operands.length;
}

/** Flags that stand together may come in any order. */
function inOrder(given: readonly Argument[]): Argument[] {
  const groups: Argument[][] = [];
  for (const word of given) {
    const last = groups.at(-1);
    if (word.flag && last?.[0]?.flag) last.push(word);
    else groups.push([word]);
  }
  return groups.flatMap((group) => group.sort((a, b) => a.text.localeCompare(b.text, 'en')));
}

/** The command has the pattern's flags and operands and no others, unless the pattern ends with `*`. */
export function isCommand(pattern: GrantedCommand, run: Run, facts: Facts): boolean {
  if (!fitsWildcard(pattern.program, run.program) || !isSameFile(pattern, run, facts)) return false;
  const fits = comparison(run, facts);
  const given = inOrder(argumentsOf(run.program, run.args));
  const wanted = inOrder(argumentsOf(run.program, pattern.args));
  const isOpenEnded = wanted.at(-1)?.text === '*';
  const required = isOpenEnded ? wanted.slice(0, -1) : wanted;
  if (!isOpenEnded && given.length !== required.length) return false;
  return required.every((word, at) => {
    const other = given[at];
    return other !== undefined && ((word.flag === other.flag && word.text === other.text) || fits(word, other));
  });
}

/** A script that the agent names `docker` is not Docker. */
function isSameFile(pattern: GrantedCommand, { file }: Run, { home, projectRoots, files }: Facts): boolean {
  if (!file) return pattern.file === undefined;
  if (!file.resolved) return false;
  if (pattern.file === undefined) return runtimeSet(home).programs.some((folder) => isWithin(file.path, folder));
  return file.path === files.realPath(resolve(projectRoots[0] ?? home, pattern.file.replace(/^~(?=\/)/, home)));
}
