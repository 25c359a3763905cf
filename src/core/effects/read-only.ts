// The programs that change nothing beyond the effects that their table entries name. Any other may write anything.
import type { EffectOf } from '../model/effect.js';
import { words } from '../model/tables.js';
import { builtins } from '../shell/builtins/index.js';
import { parseOptions } from './options.js';
import { finding } from './programs/files/find.js';
import { naming } from './programs/files/naming.js';
import { editors } from './programs/text/editors.js';
import { filters } from './programs/text/filters.js';
import { search } from './programs/text/search.js';

const TABLES = [editors, filters, finding, naming, search];
const NEED_NO_ENTRY = 'sleep date uname id whoami printenv ps pgrep seq test [ env xargs time timeout';
const PROGRAMS = new Set([...TABLES.flatMap(Object.keys), NEED_NO_ENTRY].flatMap(words));
const GIT = new Set(
  words('status diff log show blame grep rev-parse rev-list ls-files ls-tree cat-file describe shortlog merge-base'),
);
/** These have ways to write or run that their entries do not follow. */
const SCRIPTED = /sed$|awk$/;
const WRITING_SCRIPT = /[>|]|system|(^|[;/}\s\d$])[gp]*[wWe](\s|$)/;

/** These write to a second operand, or to the file after `-o`. */
const WRITES_OPERAND = new Set(['uniq', 'xxd']);
const WRITES_WITH_OPTION = new Set(['tree', 'less']);
/** The code that these run may not all have been readable. */
const RUNS_CODE = new Set(['source', '.', 'eval']);

export function onlyLooks({ program, args, file, unresolved }: EffectOf<'run'>): boolean {
  if (unresolved === 'program' || (file && !(file.resolved && /^(\/usr)?\/bin\//.test(file.path)))) return false;
  if (args.some((arg) => /^(--(output|pre|in-?place|ext-diff)|-f(print|ls)|-exec|-ok|-delete)/.test(arg))) return false;
  if (RUNS_CODE.has(program)) return false;
  if (WRITES_OPERAND.has(program) && args.filter((arg) => !/^(-.|\d+$)/.test(arg)).length > 1) return false;
  if (WRITES_WITH_OPTION.has(program) && args.some((arg) => /^-[a-z]*o/i.test(arg))) return false;
  if (program === 'git') return GIT.has(parseOptions(args, 'C= c=', { stopAtOperand: true }).operands[0] ?? 'status');
  if (SCRIPTED.test(program) && args.some((arg) => /^-[a-zA-Z]*[if]/.test(arg) || WRITING_SCRIPT.test(arg)))
    return false;
  return PROGRAMS.has(program) || builtins.has(program);
}
