// What `echo` and `printf` print.
import { pathOf } from '../../base/name-spelling.js';

const NAMED: Record<string, string> = {
  a: '\x07',
  b: '\b',
  e: '\x1b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
  '\\': '\\',
};

export function unescapeBackslashes(text: string): string {
  return text.replace(
    /\\(?:0?([0-7]{1,3})|x([\da-fA-F]{1,2})|u([\da-fA-F]{4})|(.))/gs,
    (whole, octal, hex, wide, letter) => {
      if (letter) return NAMED[letter] ?? whole;
      return String.fromCharCode(octal ? Number.parseInt(octal, 8) : Number.parseInt(hex ?? wide, 16));
    },
  );
}

export const shellQuote = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

/** zsh's reads escapes unless it is told not to. */
export function echo(args: readonly string[], readsEscapes = false): string {
  const firstWord = args.findIndex((arg) => !/^-[neE]+$/.test(arg));
  const flags = (firstWord < 0 ? args : args.slice(0, firstWord)).join('');
  const text = firstWord < 0 ? '' : args.slice(firstWord).join(' ');
  return (
    (flags.includes('e') || (readsEscapes && !flags.includes('E')) ? unescapeBackslashes(text) : text) +
    (flags.includes('n') ? '' : '\n')
  );
}

/** Widths are ignored: padding changes nothing that matters here. `charge` sees each pass over the format. */
export function printf([format = '', ...args]: readonly string[], charge: (text: string) => string): string {
  const template = unescapeBackslashes(format);
  let output = '';
  let next = 0;
  do {
    const before = next;
    output += charge(
      template.replace(/%[-+ #\d.]{0,16}([a-zA-Z%])/g, (_, conversion) => {
        if (conversion === '%') return '%';
        const arg = args[next++] ?? '';
        return conversion === 'b' ? unescapeBackslashes(arg) : conversion === 'q' ? shellQuote(arg) : arg;
      }),
    );
    if (next === before) break;
  } while (next < args.length);
  return output;
}

/** The text of `$'…'` if it spells out bytes above 127, which need not be UTF-8. */
export function bytesIn(escaped: string): string | undefined {
  const parts = escaped.split(/\\([23][0-7]{2}|x[89a-fA-F][\da-fA-F]|[\\'"])/);
  if (!parts.some((part, at) => at % 2 === 1 && part.length > 1)) return undefined;
  const bytes = parts.map((part, at) => {
    if (at % 2 === 0 || part.length === 1) return Buffer.from(at % 2 === 0 ? unescapeBackslashes(part) : part);
    return Buffer.of(part.startsWith('x') ? Number.parseInt(part.slice(1), 16) : Number.parseInt(part, 8));
  });
  return pathOf(Buffer.concat(bytes));
}
