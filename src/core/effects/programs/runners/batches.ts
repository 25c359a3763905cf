// Programs that build commands from their input.
import { derived, hole } from '../../../shell/holes.js';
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

/** One run an item is followed up to a limit; the rest are taken together as unresolved. */
const bounded = (items: readonly string[]): readonly string[] =>
  items.length > MAX_RUNS ? [...items.slice(0, MAX_RUNS), derived('its input', items.slice(MAX_RUNS).join(''))] : items;

const XARGS = `I= J= i|replace=? n|max-args= L= l|max-lines=? P|max-procs= d|delimiter= a|arg-file= E= e|eof=? s|max-chars= 0|null`;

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
    const items = itemsOf(file ? call.source(file) : call.stdin, byLine ? /[\n\0]/ : /\s+/);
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
    const filled = template.replace(/\{[\d./]*\}/g, () => shellQuote(item));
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
