// sed and awk, which are filters that can also edit in place and run commands, and apply_patch.

import { hole, isKnown, withoutSecrets } from '../../../shell/holes.js';
import { parseOptions } from '../../options.js';
import { patchActions } from '../../patch.js';
import { type Invocation, type ProgramTable, withOptions } from '../../program.js';
import { copy } from '../files/copying.js';
import { column, inputOf, someLines, transformed } from './filters.js';
import { lineMatcher } from './matching.js';

/** `s/=.*` replaced by anything that does not bring the value back. */
const HIDES_VALUES = /(^|;\s*)s(.)(\\?\([^=]{0,60}\\?\))?=\\?\)?\.[*+]\$?\2[^&]*$/;

/** The same, but it keeps the value's first few characters. */
const SHORTENS_VALUES = /^s(.)\\?\(=\.\\?\{(0,)?[1-8]\\?\}\\?\)\.\*\1[^&;]*$/;

/** `inserted` is text that the edit may put in. */
export function editInPlace(call: Invocation, paths: readonly string[], backupSuffix?: string, inserted = ''): void {
  for (const path of paths) {
    if (backupSuffix) copy(call, path, path + backupSuffix);
    call.write(path, hole('an edit') + inserted, { how: 'edit' });
  }
}

/** For a script that prints only from the lines that match a pattern. */
function withLinesMatching(call: Invocation, input: string, pattern: string | undefined): string {
  const matches = pattern === undefined ? undefined : lineMatcher([pattern], false);
  return matches ? call.secrets.narrowed(input, (content) => content.split(/\r?\n/).filter(matches).join('\n')) : input;
}

function sed(call: Invocation): void {
  // BSD sed takes the backup suffix as a word of its own.
  const after = call.args.findIndex((arg) => /^-[nEr]*[iI]$/.test(arg)) + 1;
  const bsdSuffix = after > 0 && after < call.args.length - 2 ? call.args[after]?.match(/^(\.\w+)?$/)?.[0] : undefined;
  const args = bsdSuffix === undefined ? call.args : call.args.toSpliced(after, 1);
  const options = parseOptions(args, 'i|I|in-place=? e|expression= f|file= l|line-length= n|quiet');
  if (options.has('help', 'version')) return;
  const inline = !options.has('expression', 'file');
  const script = (inline ? options.operands.slice(0, 1) : options.values('expression')).join('\n');
  const paths = options.operands.slice(inline ? 1 : 0);
  for (const [, path = ''] of script.matchAll(/^[\d,$]*w (.+)$/gm)) call.write(path);
  for (const [, command = ''] of script.matchAll(/^[\d,$]*e (.+)$/gm)) call.shell(command);
  if (options.has('in-place')) {
    editInPlace(call, paths, options.value('in-place') ?? bsdSuffix, script.replace(/^s(.).*?\1/, ''));
    call.print('');
    return;
  }
  const selector = options.has('quiet') ? /^(?:\/([^/]+)\/|s\/([^/]+)\/[^/]*\/)p$/.exec(script) : null;
  const input = withLinesMatching(call, inputOf(call, paths), selector?.[1] ?? selector?.[2]);
  const onlySelects = /^[\d,$;pdq ]+$/.test(script);
  call.print(
    onlySelects
      ? someLines(input)
      : transformed(call, HIDES_VALUES.test(script) || SHORTENS_VALUES.test(script) ? withoutSecrets(input) : input),
  );
}

const awk = withOptions('F|field-separator= v|assign= f|file= i|include=', (options, call) => {
  const [program = '', ...rest] = options.has('file') ? ['', ...options.operands] : options.operands;
  const paths = rest.filter((operand) => !/^\w+=/.test(operand));
  for (const [, command = '', end] of program.matchAll(/\bsystem\s*\(\s*"((?:[^"\\]|\\.)*)"\s*(\))?/g)) {
    call.shell(command.replace(/\\(.)/g, '$1') + (end ? '' : hole('$0')));
  }
  if (options.values('include').includes('inplace')) {
    editInPlace(call, paths);
    return;
  }
  const selector = /^\s*\/([^/]+)\/\s*(\{\s*print[^{};]*\}\s*)?$/.exec(program);
  const input = withLinesMatching(call, inputOf(call, paths), selector?.[1]);
  if (/\bsystem\s*\(\s*\$0/.test(program)) call.shell(input);
  const namesOnly =
    options.value('field-separator') === '=' &&
    /\bprint/.test(program) &&
    !/\$([02-9]|NF)|print\s*[;}]/.test(program.replace(/length\(\$\d\)/g, ''));
  const output = /^\s*\{\s*print \$\w+\s*\}\s*$/.test(program) ? column : transformed;
  call.print(output(call, namesOnly ? withoutSecrets(input) : input));
});

export const editors: ProgramTable = { 'sed gsed': sed, 'awk gawk mawk nawk': awk };

/** Codex's editing tool is also a program, which takes the patch as its argument or its input. */
function applyPatch(call: Invocation): void {
  const patch = call.filled(call.args[0] ?? call.piped ?? '');
  const actions = patchActions(patch);
  if (actions.length === 0 && !isKnown(patch))
    call.emit({ kind: 'unknown', what: 'applies a patch that cannot be resolved', mayDestroy: true });
  for (const action of actions) {
    if (action.kind === 'write') call.write(action.path, action.content, { how: action.how }, action.replaces);
    else if (action.kind === 'delete') call.remove(action.path);
    else call.run(['mv', '-T', '--', action.from, action.to]);
  }
}

export const patches: ProgramTable = { 'apply_patch applypatch': applyPatch };
