// Just enough of Python's and JavaScript's lexical rules to tell code from strings and comments.
import { unescapeBackslashes } from '../../shell/printing.js';

export interface Token {
  readonly kind: 'name' | 'string' | 'template' | 'symbol';
  /** A string's value. In a template, each `{…}` or `${…}` is still there. */
  readonly text: string;
}

const NAME = String.raw`(?<name>[\w$\ufdd0-\ufdef]+)`;
const SYMBOL = String.raw`(?<symbol>[=!<>+]=|=>|\S|\n)`;
const quoted = (mark: string, multiline = false): string =>
  String.raw`${mark}(?:[^\\${mark.charAt(0)}${multiline ? '' : '\\n'}]|\\[^]${mark.length > 1 ? `|${mark.charAt(0)}(?!${mark.slice(1)})` : ''})*(?:${mark})?`;

const PYTHON = new RegExp(
  `#.*|(?<prefix>[rRbBfFuU]{0,2})(?<string>${[quoted('"""', true), quoted("'''", true), quoted('"'), quoted("'")].join('|')})|${NAME}|${SYMBOL}`,
  'g',
);
// A slash after an operator starts a regular expression, whose quotes are not a string's.
const JAVASCRIPT = new RegExp(
  String.raw`\/\/.*|\/\*[^]*?(?:\*\/|$)|(?<=[(,=:!&|?] ?)(?<pattern>\/(?:[^\\/\n]|\\.){1,500}\/)|(?<string>${[quoted('`', true), quoted('"'), quoted("'")].join('|')})|${NAME}|${SYMBOL}`,
  'g',
);

export function tokenize(code: string, commentsWithHash: boolean): Token[] {
  const tokens: Token[] = [];
  for (const { groups = {} } of code.matchAll(commentsWithHash ? PYTHON : JAVASCRIPT)) {
    const { prefix = '', string, name, symbol, pattern } = groups;
    if (name) tokens.push({ kind: 'name', text: name });
    else if (pattern) tokens.push({ kind: 'string', text: pattern });
    else if (symbol) tokens.push({ kind: 'symbol', text: symbol });
    else if (string) {
      const width = /^("""|''')/.test(string) && commentsWithHash ? 3 : 1;
      const inner = string.slice(width, -width);
      const text = /r/i.test(prefix)
        ? inner
        : unescapeBackslashes(inner.replace(/\\(["'`\\])/g, (all, mark) => (mark === '\\' ? all : mark)));
      tokens.push({ kind: /f/i.test(prefix) || string.startsWith('`') ? 'template' : 'string', text });
    }
  }
  return tokens;
}
