// Cuts briefs and search patterns into comparable words, in any script.

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Hangul}ー]/u;
/** Bounded, because a segmenter's time grows with the square of its input. */
const RUNS = new RegExp(`${UNSPACED.source}{1,200}|(?:(?!${UNSPACED.source})[\\p{L}\\p{M}]){1,60}`, 'gu');

/** Filler, and what any work in any code base searches for. */
const COMMON = new Set(
  `the and for with from that this not are all any into function func def class const let var import export require return
  async await type interface struct enum impl pub public private static default new void string module package include
  todo fixme src lib dist test tests spec index main readme node modules json yaml yml toml tsx jsx mjs cjs html css txt
  java cpp lock config error warning`.split(/\s+/),
);

let segmenter: Intl.Segmenter | undefined;

function segment(run: string): string[] {
  segmenter ??= new Intl.Segmenter('und', { granularity: 'word' });
  // Short runs of hiragana are particles and endings.
  return Array.from(segmenter.segment(run), (part) => part.segment).filter(
    (word) => !/^(?:\p{sc=Hiragana}{1,2}|[的了和在是])$/u.test(word),
  );
}

/** Identifiers drop accents: `dang_nhap` is "đăng nhập". */
const unaccented = (word: string): string =>
  word
    .normalize('NFD')
    .replace(/(?<=[a-z])\p{M}+/gu, '')
    .replaceAll('đ', 'd');

function wordsOf(text: string): string[] {
  const split = text
    .normalize('NFKC')
    .replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/gu, ' ')
    .toLowerCase();
  return (split.match(RUNS) ?? []).flatMap((run) => {
    if (UNSPACED.test(run)) return segment(run);
    const word = unaccented(run);
    return word.length > 2 || (word.length === 2 && word !== run) ? [word] : [];
  });
}

/** The words of a regular expression or glob that say what is being looked for. */
export function searchWords(pattern: string): string[] {
  const literal = pattern.replace(/\\[a-zA-Z]|\[[^\]]{0,60}\]/g, ' ');
  return [...new Set(wordsOf(literal))].filter((word) => !COMMON.has(word));
}

const stemOf = (word: string): string => word.replace(/(?<=.{3})(?:ations?|ions?|ing|ies|ied|ers?|ed|es|[sey])$/, '');

/** Shorter beginnings are shared by too many unrelated words. */
const beginningsOf = (word: string): string[] =>
  Array.from({ length: word.length - 3 }, (_, at) => word.slice(0, at + 4));

export class Vocabulary {
  private readonly stems = new Set<string>();
  private readonly beginnings = new Set<string>();
  private unspaced = '';

  get isEmpty(): boolean {
    return this.stems.size === 0;
  }

  add(text: string): void {
    for (const word of wordsOf(text)) {
      if (UNSPACED.test(word)) this.unspaced += word;
      this.stems.add(stemOf(word));
      for (const beginning of beginningsOf(word)) this.beginnings.add(beginning);
    }
  }

  /** Endings aside, and abbreviations too: `auth` and "authentication" match either way round. */
  has(word: string): boolean {
    // A segmenter cuts the same characters differently in different company.
    if (UNSPACED.test(word)) return this.unspaced.includes(word);
    const stem = stemOf(word);
    return (
      this.stems.has(stem) || this.beginnings.has(stem) || beginningsOf(word).some((start) => this.stems.has(start))
    );
  }
}
