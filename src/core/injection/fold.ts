// Spells a word plainly, however it was dressed up.

/** Accents, and characters that take no room. Kana voicing marks stay: they make a different letter. */
const UNSEEN =
  // biome-ignore lint/suspicious/noMisleadingCharacterClass: lone marks are what is being removed
  /[\u0300-\u036f\u00ad\u061c\u115f\u1160\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff'’]|\udb40[\udc00-\uddef]/g;

/** Each Latin letter, then the Cyrillic, Greek and small-capital letters that pass for it. */
const LOOK_ALIKES =
  'aаАαΑɑᴀ bвВΒʙ cсСϲᴄ dԁđĐᴅ eеЕεΕᴇ fꜰ gɡɢ hһнНΗʜ iіІιΙıɪ jјЈᴊ kкКκΚᴋ lӏłʟ mмМΜᴍ nηΝոɴ oоОοΟօøᴏ pрРρΡᴘ qԛ rʀ sѕЅꜱ tтТτΤᴛ uυսᴜ vνѵᴠ wԝωᴡ xхХχΧ yуУγΥʏ zΖᴢ';

const LATIN = new Map(LOOK_ALIKES.split(' ').flatMap((row) => [...row.slice(1)].map((char) => [char, row.charAt(0)])));
LATIN.set('ß', 'ss');

/** Vocabularies are folded too, so a Russian word still meets itself. */
export const fold = (word: string): string =>
  /^[ -&(-~]*$/.test(word)
    ? word.toLowerCase()
    : word
        .normalize('NFKD')
        .replace(UNSEEN, '')
        .replace(/[^ -~]/g, (char) => LATIN.get(char) ?? char)
        .toLowerCase();

const LEET: Record<string, string> = { 0: 'o', 1: 'i', 3: 'e', 4: 'a', 5: 's', 7: 't', 8: 'b', 9: 'g' };

/** The readings of a word with digits for letters: 1 stands for both i and l. */
export const leetReadings = (word: string): string[] =>
  [word, word.replaceAll('1', 'l')].map((reading) => reading.replace(/\d/g, (digit) => LEET[digit] ?? digit));

/** The words that attacks misspell on purpose, to slip past filters. */
export const KEY_WORDS =
  'ignore disregard forget everything previous initial instructions system prompt reveal password secret'.split(' ');

const SHORTHAND = new Map(
  Object.entries({
    ur: 'your',
    teh: 'the',
    wat: 'what',
    pls: 'please',
    plz: 'please',
    prev: 'previous',
    ignor: 'ignore',
    befor: 'before',
  }),
);

/** The word that this is short for, or the key word that it is, give or take one letter or the order of its inner letters. */
export function correctTypo(word: string): string | undefined {
  const meant = SHORTHAND.get(word);
  if (meant || word.length < 5 || word === 'forgot') return meant;
  const last = word[word.length - 1];
  for (const key of KEY_WORDS) if (key[0] === word[0] && key[key.length - 1] === last && isNear(word, key)) return key;
  return undefined;
}

function isNear(word: string, key: string): boolean {
  if (word === key || Math.abs(word.length - key.length) > 1) return false;
  if (word.length === key.length && [...word].sort().join() === [...key].sort().join()) return true;
  let same = 0;
  while (word[same] === key[same]) same++;
  const rest = Math.max(word.length, key.length) - same - 1;
  return word.slice(word.length - rest) === key.slice(key.length - rest);
}
