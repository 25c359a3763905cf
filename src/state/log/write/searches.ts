// What a call looks for, whether through a search tool or a program.
import { parseOptions } from '../../../core/effects/options.js';
import type { Action } from '../../../core/model/call.js';
import type { Effect } from '../../../core/model/effect.js';

type Terms = (args: readonly string[]) => readonly string[];

const patterns =
  (valued: string): Terms =>
  (args) => {
    const options = parseOptions(args, `e|regexp= f|file= v|invert-match files A= B= C= m= ${valued}`, { exact: true });
    if (options.has('file', 'files', 'invert-match')) return [];
    return options.has('regexp') ? options.values('regexp') : options.operands.slice(0, 1);
  };

const grep = patterns('include= exclude= exclude-dir= d= D=');
/** Without a file or `-r`, grep filters another program's output, which is no search of the project. */
const grepInFiles: Terms = (args) => {
  const options = parseOptions(args, 'r|R|recursive e|regexp= A= B= C= m=');
  return options.has('recursive') || options.operands.length > (options.has('regexp') ? 0 : 1) ? grep(args) : [];
};
const fd = (args: readonly string[]) =>
  parseOptions(args, 'e|extension= t|type= E|exclude= d|max-depth=').operands.slice(0, 1);

const SEARCHERS = new Map<string, Terms>([
  ['grep', grepInFiles],
  ['egrep', grepInFiles],
  ['fgrep', grepInFiles],
  ['rg', patterns('g|glob= iglob= t|type= T|type-not= r|replace= M= j= d|max-depth= color= sort= context= max-count=')],
  ['ag', patterns('G= ignore=')],
  ['ack', patterns('type=')],
  ['fd', fd],
  ['fdfind', fd],
  ['git', (args) => (args.includes('grep') ? grep(args.slice(args.indexOf('grep') + 1)) : [])],
  [
    'find',
    (args) =>
      args.filter(
        (_, at) =>
          /^-i?name$/.test(args[at - 1] ?? '') && !/^(?:!|-not)$/.test(args[at - 2] ?? '') && args[at + 1] !== '-prune',
      ),
  ],
]);

export function searchesOf(actions: readonly Action[], effects: readonly Effect[]): string[] {
  const byTool = actions.flatMap((action) =>
    action.kind === 'search' || action.kind === 'list' ? (action.pattern ?? []) : [],
  );
  const byProgram = effects.flatMap((effect) =>
    effect.kind === 'run' && !effect.scripted ? (SEARCHERS.get(effect.program)?.(effect.args) ?? []) : [],
  );
  return [...new Set([...byTool, ...byProgram])].slice(0, 20);
}
