// Splits SQL into statements of tokens, so that strings and comments are text. It knows no grammar.

export interface Dialect {
  /** A backslash escapes the next character of a string, and `#` starts a comment. */
  readonly mysql?: boolean;
  /** ROLLBACK undoes everything since BEGIN, DROP and TRUNCATE included. */
  readonly transactional?: boolean;
}

export interface Token {
  /** A bare word in upper case, or punctuation. Empty for anything quoted. */
  readonly key: string;
  readonly text: string;
}

/** A line for the client rather than the server (`\i file`, `.read file`) is a statement of one token. */
export type Statement = readonly Token[];

const WORD = /[\w$@\u0080-\uffff][\w$@.\u0080-\uffff]*/y;
const DOLLAR_QUOTE = /\$[a-zA-Z_]{0,63}\$/y;
const BATCH_END = /go[ \t]*$/imy;
const MYSQL_CODE_COMMENT = /\/\*!\d*/y;

function matchAt(pattern: RegExp, sql: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(sql)?.[0];
}

function endOf(closer: string, sql: string, from: number): number {
  const at = sql.indexOf(closer, from);
  return at < 0 ? sql.length : at;
}

function endOfString(sql: string, start: number, backslashes: boolean): number {
  for (let at = start + 1; at < sql.length; at++) {
    if (backslashes && sql[at] === '\\') at++;
    else if (sql[at] === sql[start] && sql[++at] !== sql[start]) return at - 1;
  }
  return sql.length;
}

export function statements(sql: string, { mysql = false }: Dialect): Statement[] {
  const all: Token[][] = [];
  let current: Token[] = [];
  const finish = (): void => {
    if (current.length > 0) all.push(current);
    current = [];
  };

  for (let at = 0; at < sql.length; ) {
    const char = sql.charAt(at);
    const tag = char === '$' && !mysql ? matchAt(DOLLAR_QUOTE, sql, at) : undefined;
    if (char <= ' ' || char === '\ufeff') at++;
    else if (sql.startsWith('--', at) || (mysql && char === '#')) at = endOf('\n', sql, at);
    else if (sql.startsWith('/*', at)) {
      const opener = mysql ? matchAt(MYSQL_CODE_COMMENT, sql, at) : undefined;
      at = opener ? at + opener.length : endOf('*/', sql, at + 2) + 2;
    } else if (char === ';' || (mysql && /^\\g/i.test(sql.slice(at, at + 2)))) {
      finish();
      at += char === ';' ? 1 : 2;
    } else if (char === '\\' || (char === '.' && current.length === 0)) {
      const end = endOf('\n', sql, at);
      finish();
      all.push([{ key: char, text: sql.slice(at, end).trim() }]);
      at = end;
    } else if (char === "'" || char === '"' || char === '`') {
      const end = endOfString(sql, at, mysql || (current.at(-1)?.key === 'E' && /e/i.test(sql.charAt(at - 1))));
      current.push({ key: '', text: sql.slice(at + 1, end) });
      at = end + 1;
    } else if (tag) {
      const end = endOf(tag, sql, at + tag.length);
      current.push({ key: '', text: sql.slice(at + tag.length, end) });
      at = end + tag.length;
    } else {
      const text = matchAt(WORD, sql, at) ?? char;
      if (sql[at - 1] === '\n' && matchAt(BATCH_END, sql, at)) finish();
      else current.push({ key: text.toUpperCase(), text });
      at += text.length;
    }
  }
  finish();
  return all;
}
