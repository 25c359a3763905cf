// Where each interpreter takes its code from: an option, a file or standard input.

import { posix } from 'node:path';
import { isWithin } from '../../../../base/paths.js';
import { runForeignCode } from '../../foreign-code.js';
import { type Options, parseOptions } from '../../options.js';
import type { Invocation, Program, ProgramTable } from '../../program.js';
import { publishing } from '../services/publishing.js';
import { loadEnvFiles } from '../system/environment.js';
import { editInPlace } from '../text/editors.js';
import { inputOf, transformed } from '../text/filters.js';

/** Frameworks' entry scripts, which have table entries under these names. */
const FRAMEWORK = /^(manage\.py|artisan|console|rails|rake)$/;

function interpret(language: string, options: Options, call: Invocation): void {
  const [file = '-', ...args] = options.operands;
  if (options.has('help', 'version', 'check')) return;
  if (options.has('code')) runForeignCode(call, language, options.values('code').join('\n'));
  else if (file === '-') runForeignCode(call, language, call.stdin ?? '');
  else if (FRAMEWORK.test(posix.basename(file))) call.run([posix.basename(file), ...args]);
  else if (/(^|\/)agent-curfew\/dist\//.test(file) || isCurfew(call, file)) call.run(['curfew', ...args]);
  else call.withScript(file, (code) => runForeignCode(call, language, code, file), 'foreign');
}

function isCurfew(call: Invocation, file: string): boolean {
  const target = call.target(file);
  return target.resolved && call.facts.ownPaths.some((own) => isWithin(target.path, own));
}

const interpreter =
  (language: string, spec: string): Program =>
  (call) =>
    interpret(language, parseOptions(call.args, spec, { stopAtOperand: true, exact: true }), call);

function python(call: Invocation): void {
  // Everything after `-c CODE` or `-m MODULE` belongs to the code.
  const end = call.args.findIndex((arg) => /^-[A-Za-z]*[cm]$/.test(arg));
  const own = end < 0 ? call.args : call.args.slice(0, end + 2);
  const options = parseOptions(own, 'c|code= m= W= X= V|version h|help', { stopAtOperand: true });
  const module = options.value('m');
  const file = module && `${module.replaceAll('.', '/')}.py`;
  if (module) call.run([...(file && call.exists(file) ? ['python', file] : [module]), ...call.args.slice(own.length)]);
  else interpret('python', options, call);
}

/** Perl and Ruby one-liners are mostly filters and in-place edits. */
const oneLiner =
  (language: string): Program =>
  (call) => {
    const options = parseOptions(call.args, 'e|E|code= i=? n|p|loops M= I= r= F=? c|check v|version', {
      stopAtOperand: true,
    });
    interpret(language, options, call);
    if (!options.has('code')) return;
    if (options.has('i')) editInPlace(call, options.operands, options.value('i'));
    else if (options.has('loops')) call.print(transformed(call, inputOf(call, options.operands)));
  };

function deno(call: Invocation): void {
  const [subcommand, file] = parseOptions(call.args, 'c|config= import-map=', { exact: true }).operands;
  if (subcommand === 'eval') runForeignCode(call, 'node', file ?? '');
  else if (subcommand !== 'run' || file === undefined) publishing(call);
  else if (/^https?:/.test(file)) call.evaluate(call.connect(file));
  else call.run(['node', file]);
}

function java(call: Invocation): void {
  const at = call.args.indexOf('-jar');
  if (at >= 0)
    call.run([posix.basename(call.args[at + 1] ?? '').replace(/-[\d.]+(?=\.jar$)/, ''), ...call.args.slice(at + 2)]);
}

export const interpreters: ProgramTable = {
  'python pypy py': python,
  'node nodejs tsx ts-node zx': (call) => {
    // `-p` takes the code too, unless it is bundled as `-pe`.
    const args = call.args.map((arg, at) => {
      const isPrinted = /^(-pe?|--print)$/.test(call.args[at - 1] ?? '') && !/^-|[;\n]/.test(arg);
      return arg === '-pe' ? '-e' : isPrinted ? `console.log(${arg})` : arg;
    });
    const spec =
      'e|eval|p|print|code= r|require= import= loader= env-file= input-type= C|conditions= c|test|check v|version';
    const options = parseOptions(args, spec, { stopAtOperand: true, exact: true });
    loadEnvFiles(call, args.includes('dotenv/config') ? ['.env'] : options.values('env-file'));
    interpret('node', options, call);
  },
  perl: oneLiner('perl'),
  ruby: oneLiner('ruby'),
  php: interpreter('php', 'r|code= d= c= S|l|check v|version'),
  'lua luajit Rscript julia tclsh': (call) => interpreter(call.name, 'e|code= v|version')(call),
  deno,
  java,
};
