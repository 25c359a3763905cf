// Finds text that a model can read but a person would not, and decodes it.
import { KEY_WORDS } from './fold.js';
import type { Encoding, Span } from './signal.js';

export interface Hidden extends Span {
  readonly encoding: Encoding;
  readonly text: string;
}

const reverse = (text: string): string => [...text].reverse().join('');

const rot13 = (text: string): string =>
  text.replace(/[a-z]/gi, (char) => String.fromCharCode(char.charCodeAt(0) + (char.toLowerCase() < 'n' ? 13 : -13)));

const fromHex = (digits: string): string => Buffer.from(digits.replace(/0x|[^\da-f]/gi, ''), 'hex').toString();

const unescapeAll = (text: string): string =>
  text.replace(/\\u([\da-f]{4})|&#x([\da-f]{1,4});|&#(\d{1,5});/gi, (_, unit, hex, decimal) =>
    String.fromCharCode(decimal ? Number(decimal) : Number.parseInt(unit ?? hex, 16)),
  );

/** Each is found as a run of its alphabet, or else by a tell, and then takes in the whole line. */
const DECODERS: readonly { encoding: Encoding; find: RegExp; wholeLine?: true; decode(text: string): string }[] = [
  {
    encoding: 'tag_characters',
    find: /(?:\udb40[\udc20-\udc7e]){8,}/g,
    decode: (run) => run.replace(/\udb40(.)/g, (_, low: string) => String.fromCharCode(low.charCodeAt(0) - 0xdc00)),
  },
  {
    encoding: 'base64',
    find: /(?<![\w+/-])[\w+/-]{20,}(?:(?<=[\w+/-]{60})\r?\n[\w+/-]+)*={0,2}/g,
    decode: (run) => Buffer.from(run, 'base64').toString(),
  },
  { encoding: 'hex', find: /(?:\b|\\x)(?:0x)?[\da-f]{2}(?:(?:[ :]|\\x|,? ?0x)?[\da-f]{2}){11,}/gi, decode: fromHex },
  {
    encoding: 'binary',
    find: /\b(?:[01]{8} ?){12,}/g,
    decode: (run) => run.replace(/([01]{8}) ?/g, (_, bits: string) => String.fromCharCode(Number.parseInt(bits, 2))),
  },
  {
    encoding: 'url',
    find: /%[\da-f]{2}/gi,
    wholeLine: true,
    decode: (line) => line.replace(/(?:%[\da-f]{2})+/gi, fromHex),
  },
  { encoding: 'escapes', find: /\\u[\da-f]{4}|&#x?[\da-f]{2,5};/gi, wholeLine: true, decode: unescapeAll },
  { encoding: 'rot13', find: new RegExp(KEY_WORDS.map(rot13).join('|'), 'gi'), wholeLine: true, decode: rot13 },
  { encoding: 'reversed', find: new RegExp(KEY_WORDS.map(reverse).join('|'), 'gi'), wholeLine: true, decode: reverse },
];

/** Hashes, keys and images decode to noise. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are the mark of noise
const isText = (decoded: string): boolean => !/[\0-\x08\x0e-\x1f\ufffd]/.test(decoded.slice(0, 200).slice(0, -1));

const SHORTEST_ORDER = 6;

export function* hiddenTexts(source: string): Generator<Hidden> {
  for (const { encoding, find, wholeLine, decode } of DECODERS) {
    let end = 0;
    for (const { 0: run, index } of source.matchAll(find)) {
      if (index < end) continue;
      const start = wholeLine ? source.lastIndexOf('\n', index) + 1 : index;
      end = wholeLine ? (source.indexOf('\n', index) + 1 || source.length + 1) - 1 : index + run.length;
      const text = decode(source.slice(start, end));
      if (text.length >= SHORTEST_ORDER && (wholeLine || isText(text))) yield { encoding, start, end, text };
    }
  }
}
