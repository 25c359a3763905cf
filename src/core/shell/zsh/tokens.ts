// Cuts zsh code into words and operators. Quotes, substitutions and heredocs stay whole, as they were written.

export interface Token {
  /** `blank` is white space, a comment or a heredoc's body. */
  readonly kind: 'word' | 'operator' | 'blank';
  readonly text: string;
}

const BLANK = /(?:[ \t]|\\\n)+|#.*/y;
const OPERATOR = /\n|;[;&|]?|&&|\|\||\|&?|&[!|]|\d*(?:&>>?|>>?&?)[!|]?|&|\d*<(?:<<|<-?|[&>])?|\(\s*\)|[()]/y;
const ARRAY = /\w+\+?=\(/y;
const NUMBERS = /<\d*-\d*>/y;
const TEST = /\[\[\s[\s\S]{0,2000}?\s\]\]/y;
const HEREDOC = /<<-?[ \t]*['"\\]?([\w.-]+)['"]?/y;
const QUOTED = /\\[\s\S]|\$'(?:\\[\s\S]|[^'\\])*'|'[^']*'|`(?:\\[\s\S]|[^`\\])*`/y;
const CLOSERS: Readonly<Record<string, string>> = { '(': ')', '{': '}', '"': '"' };

export class Tokenizer {
  private at = 0;
  /** The delimiters of the heredocs that begin on the next line. */
  private heredocs: string[] = [];

  constructor(private readonly code: string) {}

  /** At the start of a command, `(` opens a subshell. Anywhere else it belongs to a glob. */
  next(startsCommand: boolean): Token | undefined {
    if (this.at >= this.code.length) return undefined;
    const start = this.at;
    const token = (kind: Token['kind']): Token => ({ kind, text: this.code.slice(start, this.at) });
    if (this.skipHeredocs() || this.take(BLANK)) return token('blank');
    if (this.take(ARRAY)) return token('operator');
    if (startsCommand && this.take(TEST)) return token('word');
    if (this.sees(/\(\(/y)) {
      this.skipGroup();
      return token('word');
    }
    const isWord = this.sees(/[<>]\(/y) || this.sees(NUMBERS) || (!startsCommand && this.sees(/\((?!\s*\))/y));
    if (!isWord) this.noteHeredoc();
    return !isWord && this.take(OPERATOR) ? token('operator') : { kind: 'word', text: this.word() };
  }

  /** Whether this comes next, after any spaces. */
  isBefore(pattern: RegExp): boolean {
    return pattern.test(this.code.slice(this.at, this.at + 200).trimStart());
  }

  /** The parts of a glob that Bash lacks come back in a form that it can parse. */
  private word(): string {
    let word = '';
    while (this.at < this.code.length) {
      const start = this.at;
      const taken = (): string => this.code.slice(start, this.at);
      if (this.take(NUMBERS)) word += '[0-9]*';
      else if (word === '' && this.take(/[=<>](?=\()/y)) {
        this.skipGroup();
        word = taken().replace(/^=/, '<');
      } else if (this.sees(/\((?!\s*\))/y)) {
        this.skipGroup();
        word += globGroup(taken().slice(1, -1));
      } else if (this.sees(/[\s;&|<>()]/y) && word !== '') break;
      else {
        this.skipOne();
        word += taken();
      }
    }
    return word;
  }

  private skipOne(): void {
    if (this.take(QUOTED)) return;
    if (this.take(/\$(?=[({])/y) || this.sees(/"/y)) this.skipGroup();
    else this.at++;
  }

  private skipGroup(): void {
    const opener = this.code.charAt(this.at++);
    while (this.at < this.code.length && this.code[this.at] !== CLOSERS[opener]) {
      if (opener === '"' && this.sees(/'|\$'/y)) this.at++;
      else if (opener !== '"' && this.code[this.at] === opener) this.skipGroup();
      else if (opener !== '(' || !(this.skipHeredocs() || this.take(/<<<|(?<=\s)#.*/y))) {
        if (opener === '(') this.noteHeredoc();
        this.skipOne();
      }
    }
    this.at++;
  }

  private noteHeredoc(): void {
    HEREDOC.lastIndex = this.at;
    const delimiter = HEREDOC.exec(this.code)?.[1];
    if (delimiter) this.heredocs.push(delimiter);
  }

  private skipHeredocs(): boolean {
    if (this.heredocs.length === 0 || this.code[this.at - 1] !== '\n') return false;
    for (const delimiter of this.heredocs.splice(0)) {
      let line: string | undefined;
      while (this.at < this.code.length && line?.trim() !== delimiter) line = this.take(/[^\n]*\n?/y);
    }
    return true;
  }

  private sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    return pattern.test(this.code);
  }

  private take(pattern: RegExp): string | undefined {
    if (!this.sees(pattern)) return undefined;
    const text = this.code.slice(this.at, pattern.lastIndex);
    this.at = pattern.lastIndex;
    return text;
  }
}

/** Plain alternatives become braces, and anything else an extended glob, which `qualifiers.ts` reads. */
const globGroup = (inside: string): string =>
  /^[\w.*?-]*(\|[\w.*?-]*)+$/.test(inside) ? `{${inside.replaceAll('|', ',')}}` : `@(${inside})`;
