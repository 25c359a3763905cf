import { parse, type Word } from 'unbash';
import type { Budget } from './budget.js';
import { hole } from './holes.js';

const MAX_WORDS = 2_000;

/** `a{b,c}` → `ab`, `ac`. The shell does this on the text, before anything else, so the results are parsed again. */
export function expandBraces(word: Word, budget: Budget): readonly Word[] {
  const words: Word[] = [];
  const pending = [word];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const parts = next.parts ?? [];
    const at = parts.findIndex(({ type }) => type === 'BraceExpansion');
    const items = itemsOf(parts[at]?.text.slice(1, -1));
    if (!items) words.push(next);
    else if (words.length + pending.length > MAX_WORDS) words.push(...wordsIn(hole(word.text)));
    else {
      const spell = (from: number, to?: number): string =>
        parts
          .slice(from, to)
          .map(({ text }) => text)
          .join('');
      const before = spell(0, at);
      const after = spell(at + 1);
      for (const item of items.toReversed()) {
        budget.spend();
        pending.push(...wordsIn(budget.spendOn(before + item + after)));
      }
    }
  }
  return words;
}

/** The words in a text, parsed as arguments. */
export function wordsIn(text: string): Word[] {
  const command = parse(`: ${text}`).commands[0]?.command;
  return command?.type === 'Command' ? command.args.filter((arg) => arg.type === 'Word') : [];
}

function itemsOf(inner: string | undefined): string[] | undefined {
  if (inner === undefined) return undefined;
  const items = [''];
  let depth = 0;
  for (const [token] of inner.matchAll(/\\.|'[^']*'|"(?:\\.|[^"\\])*"|./gs)) {
    if (token === '{' || token === '(') depth++;
    if (token === '}' || token === ')') depth--;
    if (token === ',' && depth === 0) items.push('');
    else items[items.length - 1] += token;
  }
  return items.length > 1 ? items : rangeOf(inner);
}

function rangeOf(inner: string): string[] | undefined {
  const [, from, to, step] = /^(-?\d+|[a-z])\.\.(-?\d+|[a-z])(?:\.\.-?(\d+))?$/i.exec(inner) ?? [];
  if (from === undefined || to === undefined) return undefined;
  const letters = Number.isNaN(Number(from));
  const [first, last] = letters ? [from.charCodeAt(0), to.charCodeAt(0)] : [Number(from), Number(to)];
  const stride = (Number(step) || 1) * (last < first ? -1 : 1);
  const count = Math.floor((last - first) / stride) + 1;
  const width = /^0\d/.test(from) || /^0\d/.test(to) ? Math.max(from.length, to.length) : 0;
  const items = Array.from({ length: Math.min(count, MAX_WORDS) }, (_, at) => first + at * stride).map((code) =>
    letters ? `\\${String.fromCharCode(code)}` : String(code).padStart(width, '0'),
  );
  return count > MAX_WORDS ? [...items, hole(`{${inner}}`)] : items;
}
