// Finds the calls in a script and works out their simple arguments. Control flow is ignored: every call counts.

import { derived, hole, traces } from '../../shell/holes.js';
import { resultLabel } from './result-label.js';
import { type Token, tokenize } from './tokens.js';

export interface Expression {
  /** Its value as text, with holes for what is not known. */
  readonly text: string;
  /** The dotted name it goes by: `os.path`, or `fs` for `require('fs')`. */
  readonly name?: string;
  readonly items?: readonly Expression[];
  /** For a loop's variable, each value it takes. */
  readonly choices?: readonly Expression[];
  /** What a loop with several variables gives each. */
  readonly tuple?: readonly Expression[];
  /** Keyword arguments, and the fields of an object. */
  readonly fields?: ReadonlyMap<string, Expression>;
}

export interface ScriptCall {
  /** Dotted, with imports resolved as far as they are simple: `shutil.rmtree`. */
  readonly name: string;
  /** What stands before the last dot. */
  readonly receiver?: Expression;
  readonly args: readonly Expression[];
  readonly fields: ReadonlyMap<string, Expression>;
}

export interface Script {
  readonly isJavaScript: boolean;
  /** It has a condition somewhere, so a loop over a folder may well spare most of it. */
  readonly selects: boolean;
  /** For each database that it has opened so far, whether that is in memory or a temp folder. */
  readonly databases: boolean[];
}

export interface Runtime {
  readonly commentsWithHash: boolean;
  /** The value of a call, if it is one that matters. */
  call(call: ScriptCall): Expression | undefined;
  /** The value of a name such as `process.env.HOME`. */
  constant(name: string): string | undefined;
}

const CLOSERS: Readonly<Record<string, string>> = { '(': ')', '[': ']', '{': '}' };
const PREFIXES = /^(await|new|const|let|var|return|with|yield)$/;
const KEYWORD = /^(if|elif|else|in|of|is|not|and|or|while|case|from|import|assert|raise|throw)$/;
/** Ruby calls a method by naming it. Only these matter without an argument. */
const BARE_CALL = /\.(delete|destroy)_all$/;
const BLOCK = /^(else|try|finally|except|default)$/;
const MAX_DEPTH = 60;
const MAX_LOOK_AHEAD = 60;
const MAX_TEXT = 100_000;
const UNKNOWN: Expression = { text: hole('a computed value') };

export class ScriptReader {
  private next = 0;
  private depth = 0;

  constructor(
    private readonly runtime: Runtime,
    private tokens: readonly Token[] = [],
    private readonly variables = new Map<string, Expression>(),
  ) {}

  /** Returns the value of the first statement. */
  read(code: string): Expression {
    const reader = new ScriptReader(this.runtime, tokenize(code, this.runtime.commentsWithHash), this.variables);
    reader.depth = this.depth + 1;
    const first = reader.statement();
    while (reader.next < reader.tokens.length) reader.statement();
    return first;
  }

  private peek(offset = 0): string | undefined {
    const token = this.tokens[this.next + offset];
    return token?.kind === 'symbol' || token?.kind === 'name' ? token.text : undefined;
  }

  private take(text: string): boolean {
    const found = this.peek() === text;
    if (found) this.next++;
    return found;
  }

  private statement(): Expression {
    while (PREFIXES.test(this.peek() ?? '')) this.next++;
    const name = this.tokens[this.next]?.kind === 'name' ? this.peek() : undefined;
    if (name === 'def' || name === 'function') return this.definition();
    if (name === 'for') return this.loop();
    if (this.peek() === '{') this.renamings();
    // The type in `name: Type = value` is passed over.
    const equals = this.peek(1) === ':' && this.peek(3) === '=' && !BLOCK.test(name ?? '') ? 3 : 1;
    if (name && this.peek(equals) === '=') {
      this.next += equals + 1;
      const value = this.sum();
      // Whatever else the line goes on to do with the value is not followed.
      this.variables.set(name, /^([\n;,)}]|)$/.test(this.peek() ?? '') ? value : { text: derived(name, value.text) });
      return value;
    }
    const value = this.sum();
    if (this.take('as')) this.variables.set(this.tokens[this.next++]?.text ?? '', value);
    return value;
  }

  /** After `const { rmSync: remove } = fs`, the new name stands for the old. */
  private renamings(): void {
    if (!/^(const|let|var)$/.test(this.peek(-1) ?? '')) return;
    for (let offset = 1; offset < MAX_LOOK_AHEAD && this.peek(offset) !== '}'; offset++) {
      const [name, colon, alias] = [0, 1, 2].map((more) => this.peek(offset + more));
      if (name && alias && colon === ':') this.variables.set(alias, { name, text: hole(name) });
    }
  }

  /** A function's name is not a call, and its parameters hide the variables of the same name. */
  private definition(): Expression {
    // The first parameter of a callback has just been given its value.
    const given = this.peek(-1) === '(' && /^(forEach|map|then)$/.test(this.peek(-2) ?? '') ? this.peek(2) : undefined;
    while (this.next < this.tokens.length && !/^[)\n]$/.test(this.peek() ?? '')) {
      const name = this.tokens[this.next++]?.text ?? '';
      if (name !== given) this.variables.delete(name);
    }
    return UNKNOWN;
  }

  private loop(): Expression {
    this.next++;
    this.take('(');
    while (PREFIXES.test(this.peek() ?? '')) this.next++;
    const names = [this.peek() ?? ''];
    for (this.next++; this.take(','); this.next++) names.push(this.peek() ?? '');
    if (!this.take('in') && !this.take('of')) return UNKNOWN;
    const list = this.sum();
    for (const [at, name] of names.entries())
      this.bindEach(name, names.length > 1 ? (list.tuple?.[at] ?? UNKNOWN) : list);
    return UNKNOWN;
  }

  private bindEach(name: string, { text, items }: Expression): void {
    this.variables.set(name, { text: items ? hole(name) : text, choices: items });
  }

  /** In `[use(x) for x in list]` the loop comes after the call that needs its variable. */
  private comprehension(): void {
    const start = this.next;
    for (let depth = 0, offset = 0; depth >= 0 && offset < MAX_LOOK_AHEAD && this.next === start; offset++) {
      const text = this.peek(offset) ?? '';
      if (text === 'for' && depth === 0) {
        this.next += offset;
        this.loop();
      } else depth += Number(/^[([{]$/.test(text)) - Number(/^[)\]}]$/.test(text));
    }
    this.next = start;
  }

  /** `+` joins texts, and `/` joins pathlib's paths. */
  private sum(): Expression {
    let value = this.operand();
    for (let operator = this.peek(); operator === '+' || operator === '/' || operator === '%'; operator = this.peek()) {
      this.next++;
      const right = this.operand();
      const parts = [...(right.items ?? [right])];
      const text =
        operator === '%'
          ? value.text.replace(/%[sdr]/g, () => (parts.shift() ?? UNKNOWN).text)
          : value.text + (operator === '/' ? '/' : '') + right.text;
      value =
        text.length > MAX_TEXT ? UNKNOWN : { text, items: value.items?.concat(right.items ?? [right]).slice(0, 1000) };
    }
    return value;
  }

  private operand(): Expression {
    while (PREFIXES.test(this.peek() ?? '')) this.next++;
    let value = this.primary();
    let receiver: Expression | undefined;
    for (
      let symbol = this.peekInChain();
      value && (symbol === '.' || symbol === '(' || symbol === '[');
      symbol = this.peekInChain()
    ) {
      this.next++;
      if (symbol === '(') {
        const parameter = [0, 1, 2]
          .map((offset) => this.peek(offset))
          .find((text) => !/^(async|function|\()$/.test(text ?? ''));
        // In `.then(eval)`, the word is a function and no parameter.
        const isHandedOn = parameter !== undefined && parameter === this.peek() && this.peek(1) === ')';
        if (receiver && parameter && /\.(forEach|map|then)$/.test(value.name ?? '')) {
          if (isHandedOn && value.name?.endsWith('.then'))
            this.runtime.call({ name: parameter, args: [receiver], fields: new Map() });
          else this.bindEach(parameter, receiver);
        }
        const { items = [], fields = new Map() } = this.list(')');
        const options = items.flatMap((item) => [...(item.fields ?? [])]);
        const call: ScriptCall = {
          name: value.name ?? '',
          receiver,
          args: items,
          fields: new Map([...fields, ...options]),
        };
        value = this.runtime.call(call) ?? { text: derived(resultLabel(call.name), receiver?.text) };
        receiver = undefined;
      } else {
        const member =
          symbol === '.' ? (this.tokens[this.next++]?.text ?? '') : (this.list(']').items?.[0]?.text ?? '');
        const name: string = `${value.name ?? ''}.${member}`;
        receiver = value;
        value = {
          name,
          text:
            this.runtime.constant(name) ??
            (member === 'parent'
              ? `${value.text}/..`
              : derived(name, member === 'length' || value.name?.match(/env(iron)?$/) ? '' : value.text)),
        };
      }
    }
    return (value?.name && this.callWithText(value.name)) || (value ?? UNKNOWN);
  }

  /** A chain of promises usually goes on in the next line. */
  private peekInChain(): string | undefined {
    if (this.peek() === '\n' && this.peek(1) === '.' && this.peek(2) === 'then') this.next++;
    return this.peek();
  }

  /** A tagged template, or a call without brackets as Perl and Ruby write it. */
  private callWithText(name: string): Expression | undefined {
    const kind = this.tokens[this.next]?.kind;
    if (this.peek() === 'glob' && name === 'unlink')
      return this.runtime.call({ name, args: [this.operand()], fields: new Map() });
    if (BARE_CALL.test(name)) return this.runtime.call({ name, args: [], fields: new Map() });
    if ((kind !== 'string' && kind !== 'template') || KEYWORD.test(name)) return undefined;
    return this.runtime.call({ name, args: [this.primary() ?? UNKNOWN], fields: new Map() });
  }

  private primary(): Expression | undefined {
    const token = this.tokens[this.next++];
    if (!token) return undefined;
    if (token.kind === 'string') return { text: token.text };
    if (token.kind === 'template') return { text: this.interpolate(token.text) };
    if (token.kind === 'name') {
      return (
        this.variables.get(token.text) ?? {
          name: token.text,
          text: this.runtime.constant(token.text) ?? (traces(token.text) || hole(token.text)),
        }
      );
    }
    // A method chain may go on from the line before.
    if (token.text === '.') {
      this.next--;
      return UNKNOWN;
    }
    const closer = CLOSERS[token.text];
    if (!closer) return undefined;
    const list = this.list(closer);
    return token.text === '(' && list.items?.length === 1 ? list.items[0] : list;
  }

  private interpolate(template: string): string {
    const field = this.runtime.commentsWithHash ? /\{([^{}]+)\}/g : /\$\{([^{}]+)\}/g;
    return template.replace(field, (_, code) =>
      (this.depth < MAX_DEPTH ? this.read(code) : UNKNOWN).text.slice(0, MAX_TEXT),
    );
  }

  /** Arguments, an array, an object, or a block of statements. An item that is not one simple expression is unknown. */
  private list(closer: string): Expression {
    const items: Expression[] = [];
    const fields = new Map<string, Expression>();
    if (this.depth >= MAX_DEPTH) return UNKNOWN;
    this.depth++;
    if (closer === ']' && this.runtime.commentsWithHash && this.depth < 4) this.comprehension();
    const ended = (): boolean => this.next >= this.tokens.length || this.peek() === closer;
    for (this.skipLines(); !ended(); this.skipLines()) {
      const isField = this.peek(1) === ':' || (this.peek(1) === '=' && closer === ')');
      const key = isField ? this.tokens[this.next]?.text : undefined;
      if (isField) this.next += 2;
      let value = this.statement();
      for (this.skipLines(); !ended() && !this.take(','); this.skipLines()) {
        this.statement();
        value = UNKNOWN;
      }
      if (key === undefined) items.push(value);
      else fields.set(key, value);
    }
    this.next++;
    this.depth--;
    return { text: derived('a list', ...[...items, ...fields.values()].map(({ text }) => text)), items, fields };
  }

  private skipLines(): void {
    while (this.take('\n'));
  }
}
