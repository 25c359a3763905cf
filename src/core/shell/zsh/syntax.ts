// Respells zsh's own grammar as Bash's, which is what the parser reads.
import { type Token, Tokenizer } from './tokens.js';

/** Forms that Bash's grammar accepts too, with another meaning. */
export const MISREAD_BY_BASH = />!\s|<\d*-\d*>|\brepeat \S{1,40} (\{|do\b)|\(#[a-z]/;

const BEFORE_COMMAND = /^(if|then|elif|else|while|until|do|time|!|\{|nocorrect|coproc)$/;
const ENDS_LIST = /^(\n|;[;&|]?|&)$/;
const ANONYMOUS = '_anonymous_function';

/** What is open. A `condition` has not reached its body, and a `short` loop's body is one list without `do`. */
type Open = 'if condition' | 'loop condition' | 'if braces' | 'loop braces' | 'short' | 'anonymous' | 'array' | 'block';

export const asBashSyntax = (code: string): string => new Respelling(code).run();

class Respelling {
  private readonly tokens: Tokenizer;
  private readonly open: Open[] = [];
  private readonly output: string[] = [];
  private startsCommand = true;
  /** Between a `case` or `;;` and the next `)`. */
  private expectsPattern = false;
  /** The last token that was not blank. */
  private previous = '';

  constructor(code: string) {
    this.tokens = new Tokenizer(code);
  }

  run(): string {
    for (let token = this.next(); token; token = this.next()) this.respell(token);
    this.closeShortLoops();
    return this.output.join('');
  }

  private next(startsCommand = this.startsCommand): Token | undefined {
    let token = this.tokens.next(startsCommand);
    for (; token?.kind === 'blank'; token = this.tokens.next(startsCommand)) this.output.push(token.text);
    return token;
  }

  private write(text: string, startsCommand: boolean): void {
    this.output.push(text);
    this.startsCommand = startsCommand;
  }

  private respell({ kind, text }: Token): void {
    if (this.expectsPattern && text !== 'esac') {
      this.expectsPattern = text !== ')';
      this.write(text, true);
    } else if (kind === 'operator') this.operator(text.replace(/^&[!|]$/, '&'));
    else if (text === '}') this.closeBrace();
    else if (text === '{' && this.open.at(-1)?.endsWith('condition') && /(\]\]|[)}])$/.test(this.previous)) {
      const isIf = this.open.pop() === 'if condition';
      this.open.push(isIf ? 'if braces' : 'loop braces');
      this.write(isIf ? '; then ' : '; do ', true);
    } else if (this.startsCommand) this.commandWord(text);
    else this.write(text, false);
    this.previous = text;
  }

  private operator(text: string): void {
    if (/^\(\s*\)$/.test(text) && this.startsCommand) this.anonymousFunction();
    else if (text.endsWith('(')) {
      this.open.push(text === '(' ? 'block' : 'array');
      this.write(text, text === '(');
    } else if (/[<>]/.test(text))
      this.write(text.replace(/(?<=^\d*>)!$/, '|').replace(/(?<=>>|&>|>&)[!|]$/, ''), false);
    else {
      if (text === ')' || ENDS_LIST.test(text)) this.closeShortLoops();
      this.expectsPattern = /^;[;&|]$/.test(text);
      const closes = text === ')' && /^(block|array)$/.test(this.open.at(-1) ?? '');
      if (closes) this.open.pop();
      this.write(text, !closes && this.open.at(-1) !== 'array');
    }
  }

  private commandWord(text: string): void {
    if (/^(for|foreach|select|repeat)$/.test(text)) this.loop(text);
    else if (text === 'function' && this.tokens.isBefore(/^\{/)) this.anonymousFunction();
    else if (text === 'function') this.write(`function ${this.next(false)?.text ?? ''}${this.parentheses()}`, true);
    else if (text === 'else' && this.open.at(-1) === 'if braces' && this.tokens.isBefore(/^\{/)) {
      this.next();
      this.write('else ', true);
    } else if (text === 'elif' && this.open.at(-1) === 'if braces') {
      this.open.splice(-1, 1, 'if condition');
      this.write(text, true);
    } else {
      this.expectsPattern = text === 'case';
      if (/^(fi|done|end|esac)$/.test(text)) this.closeShortLoops();
      if (/^(fi|done|end|esac|then|do|elif)$/.test(text)) this.open.pop();
      if (/^(el)?if$/.test(text)) this.open.push('if condition');
      else if (/^(while|until)$/.test(text)) this.open.push('loop condition');
      else if (/^(\{|then|do|case)$/.test(text)) this.open.push('block');
      this.write(text === 'end' ? 'done' : text, BEFORE_COMMAND.test(text));
    }
  }

  private parentheses(): string {
    return this.tokens.isBefore(/^\(\s*\)/) ? (this.next(true)?.text ?? '') : '';
  }

  private anonymousFunction(): void {
    this.open.push('anonymous');
    this.write(`${ANONYMOUS}()`, true);
  }

  private loop(keyword: string): void {
    const name = this.next(false)?.text ?? '';
    // The count may hold a substitution, so it stays in the list.
    let header = keyword === 'repeat' ? `for _ in ${name} again` : `for ${name}`;
    if (keyword !== 'repeat' && this.tokens.isBefore(/^(\(|in\s)/)) {
      const end = this.next(true)?.text === '(' ? /^\)$/ : ENDS_LIST;
      header += ' in';
      for (let word = this.next(false); word && !end.test(word.text); word = this.next(false))
        if (word.text !== '\n') header += ` ${word.text}`;
    }
    while (this.tokens.isBefore(/^;(?!;)/)) this.next();
    const hasDo = this.tokens.isBefore(/^do\s/);
    if (hasDo) while (this.next(true)?.text === '\n');
    this.open.push(hasDo || keyword === 'foreach' ? 'block' : 'short');
    this.write(`${header}; do `, true);
  }

  private closeShortLoops(): void {
    // A loop's body may start on the next line.
    if (this.output.findLast((text) => text.trim() !== '')?.endsWith('; do ')) return;
    while (this.open.at(-1) === 'short') {
      this.open.pop();
      this.write('; done', false);
    }
  }

  /** zsh needs no `;` before it. */
  private closeBrace(): void {
    this.closeShortLoops();
    const separator = this.startsCommand ? '' : '; ';
    const opened = this.open.at(-1);
    if (opened === 'if braces' && this.tokens.isBefore(/^el(se|if)\b/)) {
      this.write(separator, true);
      return;
    }
    this.open.pop();
    this.write(separator + (opened === 'if braces' ? 'fi' : opened === 'loop braces' ? 'done' : '}'), false);
    if (this.open.at(-1) === 'anonymous') {
      this.open.pop();
      this.write(`; ${ANONYMOUS}`, false);
    } else if (this.tokens.isBefore(/^always\s/)) {
      this.next();
      this.write(';', true);
    }
  }
}
