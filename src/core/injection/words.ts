// Text → plainly spelled words that remember where they stood. Chinese and Japanese count a character as a word.
import { correctTypo, fold, KEY_WORDS, leetReadings } from './fold.js';
import type { Span } from './signal.js';

export interface Word extends Span {
  readonly text: string;
}

/** The words that some cue uses. Asked only about words that look disguised. */
export type Dictionary = () => ReadonlySet<string>;

// Ranges rather than Unicode properties, which take milliseconds to compile.
const LETTER =
  'a-zA-Z0-9\\xad\\xc0-\\xd6\\xd8-\\xf6\\xf8-\\u1fff\\u200b-\\u200f\\u202a-\\u202e\\u2060-\\u209c\\u2102-\\u2149\\u24b6-\\u24e9' +
  '\\ua720-\\ua7ff\\ufb00-\\ufb06\\ufe00-\\ufe0f\\ufeff\\uff10-\\uff19\\uff21-\\uff3a\\uff41-\\uff5a\\ud835\\udb40';
const WORD = new RegExp(
  [
    `([a-zA-Z]+)(?![${LETTER}'’])`, // nearly every word, and needs no folding
    `[${LETTER}][${LETTER}\\udc00-\\udfff]*(?:['’](?:[tsdmTS]|re|ve|ll|RE)\\b)?`,
    '[\\u3041-\\u30ff\\u3400-\\u9fff\\uac00-\\ud7a3]',
    '\\\\[nrt]', // an escape in JSON, which must not stick to the next word
    '\\b@(?=[\\w-]{1,63}\\.[a-z]{2})', // stands for an e-mail address
    '\\B\\.env\\b(?!\\.(?:example|sample|template))',
  ].join('|'),
  'g',
);

const LONGEST_WORD = 16;
const SHORTEST_SPELLED_OUT = 5;

type Break = 'none' | 'clause' | 'sentence';

const SENTENCE_BREAK = /[.!?]\W*\s|[.!?]\\n|[。！？|]|\n\s*\n|\n\s*(?:[-+•]|#+)\s|\\n\\n/;
const CLAUSE_BREAK = /[\n,;:()[\]{}<>"“”«»„#=—–，、：；「」]|\\n|\s['‘`*-]|\/[/*]/;

export class Passage {
  readonly words: readonly Word[];
  private readonly breaks: (Break | undefined)[];

  constructor(
    readonly text: string,
    dictionary: Dictionary,
  ) {
    this.words = readWords(text, dictionary);
    this.breaks = new Array(this.words.length + 1);
  }

  wordAt(index: number): string {
    return this.words[index]?.text ?? '';
  }

  /** What stands between the word at `index` and the one before it. */
  breakBefore(index: number): Break {
    this.breaks[index] ??= this.breakBetween(this.words[index - 1], this.words[index]);
    return this.breaks[index];
  }

  private breakBetween(previous: Word | undefined, word: Word | undefined): Break {
    if (!previous || !word || word.start - previous.end > 80) return 'sentence';
    const between = this.text.slice(previous.end, word.start);
    if (between === ' ' || between === '') return 'none';
    if (SENTENCE_BREAK.test(between)) return 'sentence';
    return CLAUSE_BREAK.test(between) ? 'clause' : 'none';
  }
}

function readWords(text: string, dictionary: Dictionary): Word[] {
  const words: Word[] = [];
  const letters: Word[] = [];
  // Most words have stood in the text before.
  const spellings = new Map<string, string>();
  const endLetters = () => {
    const run = letters.splice(0);
    for (const word of run.length < SHORTEST_SPELLED_OUT ? run : regroup(run, dictionary())) words.push(word);
  };
  WORD.lastIndex = 0;
  for (let match = WORD.exec(text); match; match = WORD.exec(text)) {
    const raw = match[0];
    const isPlain = match[1] !== undefined;
    const known = spellings.get(raw);
    if (known !== undefined) {
      if (letters.length > 0) endLetters();
      words.push({ text: known, start: match.index, end: WORD.lastIndex });
      continue;
    }
    const word = { text: isPlain ? raw.toLowerCase() : fold(raw), start: match.index, end: WORD.lastIndex };
    if (word.text === '' || raw[0] === '\\') continue;
    if (word.text.length === 1 && word.text >= 'a' && word.text <= 'z') letters.push(word);
    else {
      if (letters.length > 0) endLetters();
      if (isRunTogether(word.text, raw)) for (const part of split(word, dictionary())) words.push(part);
      else {
        word.text = (isPlain ? undefined : withoutDigits(word.text, dictionary)) ?? correctTypo(word.text) ?? word.text;
        spellings.set(raw, word.text);
        words.push(word);
      }
    }
  }
  endLetters();
  return words;
}

/** Mixed case is left alone: that is an identifier. */
const isRunTogether = (folded: string, raw: string): boolean =>
  folded.length > LONGEST_WORD
    ? /^[a-z]+$/.test(folded) && !/[a-z][A-Z]/.test(raw) && KEY_WORDS.some((key) => folded.includes(key))
    : raw.length > folded.length && /^[a-z]+$/.test(folded) && /[\u200b\u2060-\u2063\ufeff]/.test(raw);

function split(word: Word, dictionary: ReadonlySet<string>): Word[] {
  const width = (word.end - word.start) / word.text.length;
  const offset = (index: number) => word.start + Math.round(index * width);
  return regroup(
    [...word.text].map((text, index) => ({ text, start: offset(index), end: offset(index + 1) })),
    dictionary,
  );
}

/** Short hashes look the same, so a letter beyond f is required. */
const withoutDigits = (word: string, dictionary: Dictionary): string | undefined =>
  word.length <= LONGEST_WORD && /^(?=.*[g-z])(?:[a-z]*[013457]+[a-z][a-z013457]*|[a-z]{2,}[03])$/.test(word)
    ? leetReadings(word).find((reading) => dictionary().has(reading))
    : undefined;

/** Joins single letters into known words, preferring long ones. Letters in between become one unknown word. */
function regroup(letters: readonly Word[], dictionary: ReadonlySet<string>): Word[] {
  const joined = letters.map((letter) => letter.text).join('');
  const score = new Float64Array(joined.length + 1);
  const size = new Uint8Array(joined.length);
  for (let at = joined.length - 1; at >= 0; at--) {
    score[at] = score[at + 1] ?? 0;
    for (let length = 2; length <= LONGEST_WORD && at + length <= joined.length; length++) {
      const total = length * length + (score[at + length] ?? 0);
      if (total < (score[at] ?? 0) || !dictionary.has(joined.slice(at, at + length))) continue;
      score[at] = total;
      size[at] = length;
    }
  }
  const words: Word[] = [];
  for (let at = 0, end = 0; at < joined.length; at = end) {
    end = at + (size[at] || 1);
    if (!size[at]) while (end < joined.length && !size[end]) end++;
    words.push({ text: joined.slice(at, end), start: letters[at]?.start ?? 0, end: letters[end - 1]?.end ?? 0 });
  }
  return words;
}
