// What `echo` and `printf` print.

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

export function echo(args: readonly string[]): string {
  const firstWord = args.findIndex((arg) => !/^-[neE]+$/.test(arg));
  const flags = (firstWord < 0 ? args : args.slice(0, firstWord)).join('');
  const text = firstWord < 0 ? '' : args.slice(firstWord).join(' ');
  return (flags.includes('e') ? unescapeBackslashes(text) : text) + (flags.includes('n') ? '' : '\n');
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
