// Programs that build commands from their input.
import { derived, hole, isKnown } from '../../../shell/holes.js';
import { shellQuote } from '../../../shell/printing.js';
import { type Invocation, type ProgramTable, withOptions } from '../../program.js';

const MAX_RUNS = 200;

function itemsOf(text: string | undefined, separator: RegExp): string[] {
  if (text === undefined) return [hole('its input')];
  return text
    .split(separator)
    .filter(Boolean)
    .map((item) => item.replace(/^(["'])(.*)\1$/s, '$2'));
}

/** Without a delimiter, xargs splits at blanks that are not quoted. */
const wordsOf = (text: string): string[] =>
  (text.match(/(?:"[^"\n]*"|'[^'\n]*'|\S)+/g) ?? []).map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));

/** Whether each item becomes a shell's whole code, as in `xargs sh -c` and `xargs -I{} sh -c {}`. */
function runsInput(argv: readonly string[], placeholder: string | undefined): boolean {
  const at = argv.findIndex(
    (word, index) => /^-\w*c$/.test(word) && /(^|\/)(ba|z|da|k)?sh$/.test(argv[index - 1] ?? ''),
  );
  return at > 0 && argv[at + 1]?.trim() === placeholder;
}

/** One run an item is followed up to a limit; the rest are taken together as unresolved. */
const bounded = (items: readonly string[]): readonly string[] =>
  items.length > MAX_RUNS ? [...items.slice(0, MAX_RUNS), derived('its input', items.slice(MAX_RUNS).join(''))] : items;

const XARGS = `I= J= i|replace=? n|max-args= L= l|max-lines=? P|max-procs= d|delimiter= a|arg-file= E= e|eof=? s|max-chars= 0|null
  S= R= process-slot-var=`;

const xargs = withOptions(
  XARGS,
  (options, call) => {
    const argv = options.operands.length > 0 ? options.operands : ['echo'];
    const placeholder =
      options.value('I') ??
      options.value('J') ??
      (options.has('replace') ? (options.value('replace') ?? '{}') : undefined);
    const file = options.value('arg-file');
    const byLine = placeholder !== undefined || options.has('null', 'delimiter');
    const text = file ? call.source(file) : call.stdin;
    const items = byLine || text === undefined ? itemsOf(text, /[\n\0]/) : wordsOf(text);
    if (runsInput(argv, placeholder) && !items.every(isKnown))
      call.emit({ kind: 'unknown', what: 'hands its input, which cannot be resolved, to a shell', mayDestroy: true });
    if (placeholder) {
      for (const item of bounded(items))
        call.run(
          argv.map((word) => word.split(placeholder).join(item)),
          { stdin: '' },
        );
    } else if (options.value('max-args') === '1')
      for (const item of bounded(items)) call.run([...argv, item], { stdin: '' });
    else call.run([...argv, ...items], { stdin: '' });
  },
  { stopAtOperand: true },
);

function parallel(operands: readonly string[], call: Invocation): void {
  const marker = operands.findIndex((word) => /^::::?\+?$/.test(word));
  const template = (marker < 0 ? operands : operands.slice(0, marker)).join(' ');
  const items =
    marker < 0 ? itemsOf(call.stdin, /\n/) : operands.slice(marker + 1).filter((word) => !word.startsWith(':::'));
  for (const item of bounded(items)) {
    // An item that stands where the command does is not quoted.
    const filled = template.replace(/\{[\d./]*\}/g, (_, at) => (at === 0 ? item : shellQuote(item)));
    call.shell(template === '' ? item : filled === template ? `${template} ${shellQuote(item)}` : filled, {
      stdin: '',
    });
  }
}

export const batches: ProgramTable = {
  'xargs gxargs': xargs,
  parallel: withOptions(
    'j|P|jobs= n|N|max-args= I= S= a= delay= timeout= joblog= halt= colsep= dry-run',
    (options, call) => {
      if (!options.has('dry-run')) parallel(options.operands, call);
    },
    { stopAtOperand: true },
  ),
};
