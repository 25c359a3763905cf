// Values that are secret by the words around them. Every pattern has bounded repeats or consumes what it scans.
import { isSecretName, NAME_HINT } from './names.js';
import { matchAt, type SecretSpan, spanOf } from './span.js';
import { isDistinctive, isPath, looksRandom } from './values.js';

/** The end of a name, and what binds a value to it: `NAME=`, `"name": `, `name => `, `<name>`, `--name `. */
const BINDING = new RegExp(
  String.raw`((?:${NAME_HINT})[\w.-]{0,60})(?![\w.-])(?:(?:\\?["']|\*\*)?\]?[ \t]{0,8}(=>|:=|=(?!=)|:(?![:/]))(?:\*\* )?[ \t]{0,8}|(>)|[ \t]{1,8}(?![-\s]))`,
  'gi',
);
/** Whatever this file finds has one of these near it, and most texts have none. */
const ANY_HINT = new RegExp(
  `${NAME_HINT}|pw|pin|sid|session|appid|identified|assword|using|log ?in|:(?:5432|\\*):| -p |/p:`,
  'i',
);
const NAME_CHARACTER = /[\w.-]/;
const MAX_NAME = 80;
/** A quote with a blank or a separator after it closes a string of the shell's, and the rest is not the value. */
const QUOTED =
  /\\"(.{0,4000}?)\\"|"(?![;&|)]*(?:\s|$))((?:(?!'\s?[;&|]+\s).){0,4000}?)(?<!\\)"|'(?![;&|)]*(?:\s|$))((?:(?!"\s?[;&|]+\s).){0,4000}?)'/dy;
const BARE =
  /\\?["']?(?![;&|)]+\s|<<|>)([^\s'"`]+?)(?=$|[\s'"`]|\\["']|[;,)}](?:[\s'"]|$)|&&|[&;][\w -]{1,40}=|;[a-z]+ )/dy;
const AUTHORIZATION = /(?:(?:bearer|basic|token|apikey|bot|key|negotiate) +)?(digest [^\n']+|[^\s'"`;]+)/diy;
const COOKIES = /([^\s'"]+(?:(?<=;) [\w.-]+=[^\s'"]*)*)/dy;
const ELEMENT = /([^<>\n]{1,500})<\//dy;

/** Name and value as two fields, as Kubernetes, CloudFormation and .NET write them. */
const PAIR =
  /(?:name|key)\\?["']?[ \t]*[:=][ \t]*\\?["']?([\w.:-]{1,80})\\?["']?[\s,]{1,80}\\?["']?[a-z]{0,10}value\\?["']?[ \t]*[:=][ \t]*/gi;

/** In each, the first group that took part is the secret. */
const PHRASES: readonly (readonly [hint: RegExp, RegExp])[] = [
  [/bearer/i, /\bbearer {1,4}((?=[\w.~+/-]{0,40}\d)[\w.~+/=-]{8,}|[\w.~+/=-]{20,})/dgi],
  [/identified|password/i, /\b(?:identified(?: with \w{1,40})? by|password) {1,4}'([^'\s][^'\n]{0,200})'/dgi],
  [/using/i, /\b(?:connect|attach) to \S{1,100} user \S{1,100} using {1,4}\\?['"]?([^\s'"\\;]{1,200})/dgi],
  [
    /send/,
    /\bexpect(?:_exact)?[ (][^;]{0,80}?ass(?:word|phrase|code)[^\n;]{0,60}?[\s;{]{1,40}(?:\w{1,20}\.)?(?:exp_)?send(?:line)?[ (]{1,4}(?:-- )?\\?["']((?:(?!\\+[rn"])[^"'\n]){1,200})/dgi,
  ],
  [/machine/, /\blogin\s{1,40}\S{1,100}\s{1,40}password\s{1,40}([^\s'"]{1,200})/dg],
  [/:(?:5432|\*):/, /[\w.*-]:(?:5432|\*):[\w*-]{1,64}:[\w*-]{1,64}:([^\s'"]{1,200})/dg],
];
const SECRET_DATA = /^( *)(?:stringData|data):[ \t\r]*\n((?:\1 +.*\r?\n?)+)/dgm;

function valueAfter(text: string, name: string, binder: string | undefined, at: number): RegExpExecArray | null {
  if (binder === '>') return matchAt(ELEMENT, text, at);
  const header = binder === ':' ? /(authorization)$|cookie$/i.exec(name) : null;
  return matchAt(QUOTED, text, at) ?? matchAt(header ? (header[1] ? AUTHORIZATION : COOKIES) : BARE, text, at);
}

function* boundValues(text: string): Generator<SecretSpan | undefined> {
  for (let at = 0, binding = matchAt(BINDING, text, 0); binding; binding = matchAt(BINDING, text, at)) {
    const [whole, ending = '', sign, bracket] = binding;
    let start = binding.index;
    while (binding.index - start < MAX_NAME && NAME_CHARACTER.test(text.charAt(start - 1))) start--;
    const name = text.slice(start, binding.index) + ending;
    at = binding.index + whole.length;
    const isBound = sign !== undefined || (bracket ? text[start - 1] === '<' : name.startsWith('-'));
    // In a connection string, it is no folder.
    const isPassword = /^pwd$/i.test(name) && !/[/$]/.test(text.charAt(at));
    if (!isBound || !(isPassword || isSecretName(name))) continue;
    const value = valueAfter(text, name, sign ?? bracket, at);
    if (!value) continue;
    const isProse =
      sign === ':' && !/pass|authorization/i.test(name) && /^[a-z]{1,10} [a-z]/.test(text.slice(at, at + 12));
    // A refspec, a script's name or an image's tag: `feature/auth:main`.
    const isOneWord = whole === `${ending}:` && (text[start - 1] === '/' || !isDistinctive(value[0]));
    if (isProse || isOneWord) continue;
    yield spanOf(value, 'named', isPassword ? 'password' : name);
    at += value[0].length;
  }
}

function* pairedValues(text: string): Generator<SecretSpan | undefined> {
  for (const { 0: whole, 1: name = '', index } of text.matchAll(PAIR)) {
    const value = isSecretName(name) && valueAfter(text, name, '=', index + whole.length);
    if (value) yield spanOf(value, 'named', name);
  }
}

/** Every value of a Kubernetes Secret, whatever its key. */
function* secretData(text: string): Generator<SecretSpan> {
  for (const { 2: block = '', indices } of text.matchAll(SECRET_DATA)) {
    const offset = indices?.[2]?.[0] ?? 0;
    for (const { 0: whole, 1: value = '', index } of block.matchAll(/^ +[\w.-]+: +(\S.*)/gm)) {
      const end = offset + index + whole.length;
      yield { start: end - value.length, end, kind: 'named', name: 'secret' };
    }
  }
}

export function namedValuesIn(text: string): SecretSpan[] {
  if (!ANY_HINT.test(text)) return [];
  const found = [...boundValues(text)];
  if (/value\\?["']?[ \t]*[:=]/i.test(text)) for (const span of pairedValues(text)) found.push(span);
  if (text.includes('kind: Secret')) for (const span of secretData(text)) found.push(span);
  for (const [hint, pattern] of PHRASES)
    if (hint.test(text)) for (const match of text.matchAll(pattern)) found.push(spanOf(match, 'named'));
  return found.filter((span) => span !== undefined);
}

const CREDENTIAL_WORD =
  /(?:(pass(?:wor[dt]|wd|phrase|code)|(?<![a-z])(?:pass|pwd?|pin))|secret|token|credential|(?:api|access|private|license)_?key|(?<![a-z])(?:key|creds|appid|identified|login|auth(?:enticate)?|session_?id|sid))s?(?![a-z/]|\.[a-z])/gi;
const NEXT_WORD = /[\s*`'"\\:=,()[\]{}>]{1,20}([^\s`'"\\=,()[\]{}<>;&|*]{1,500})/dy;
const CHOSEN = /^(?!(?:sha|base|argon|oauth|pbkdf|aes|rsa|ed|utf|v)-?\d)(?=.*\d)(?=.*[a-z])[^/]{6,}$/i;
const MAX_WORDS_BETWEEN = 8;
const SAID_BEFORE =
  /(?<![^\s`'"])([^\s`'"]{8,200})[`'"]? (?:is|as|for|to) (?:[\w-]{1,20} ){0,3}?(?:password|passphrase|secret|token|key|authenticate|(?:log|sign) ?in)\b/dgi;
const AFTER_LETTER = /(?<= )(?:-[pP] {1,4}|\/p:)['"]?((?=\S{0,100}[A-Z])[^\s'"]{8,200})/dg;
const QUOTED_AFTER_IS = /\b(?:password|passphrase|secret|token|key) is {1,4}["'`]([^"'`\n]{1,200})/dgi;

const isFileOrAddress = (word: string): boolean => isPath(word) || /^[-$]|\.\.|:\/\/|^\/\/|\.[a-z]{1,4}$/.test(word);

/** A class that is given a text, as a service's client is given its key: `new Stripe('…')`, `Client("…", "…")`. */
const CONSTRUCTED = /\b([A-Z]\w{1,40})\((\\?["'][^()\n]{12,400})\)/dg;
const TAKES_NO_KEY = /(?:Id|ID|Date|URL|Path|File|Error|Exception|RegExp|Hash|Version)$/;
const LITERAL = /(?<=["'])[\w+/=.:-]{12,200}(?=\\?["'])/g;

function* keysGivenToClassesIn(text: string): Generator<SecretSpan> {
  if (!/\(\\?["']/.test(text)) return;
  for (const { 1: name = '', 2: list = '', indices } of text.matchAll(CONSTRUCTED)) {
    for (const { 0: value, index } of TAKES_NO_KEY.test(name) ? [] : list.matchAll(LITERAL)) {
      const start = (indices?.[2]?.[0] ?? 0) + index;
      if (looksRandom(value) && !isFileOrAddress(value)) yield { start, end: start + value.length, kind: 'guess' };
    }
  }
}

/** A random-looking value beside a credential word, in a sentence or among the arguments of an unknown program. */
export function guessesIn(text: string): SecretSpan[] {
  const given = [...keysGivenToClassesIn(text)];
  if (!ANY_HINT.test(text)) return given;
  const found: (SecretSpan | undefined)[] = given;
  for (const { 0: word, 1: password, index } of text.matchAll(CREDENTIAL_WORD)) {
    let at = index + word.length;
    for (let between = 0; between <= MAX_WORDS_BETWEEN; between++) {
      const next = matchAt(NEXT_WORD, text, at);
      if (!next) break;
      at += next[0].length;
      const value = (next[1] ?? '').replace(/[.:]$/, '');
      // People choose passwords that no generator would.
      const isChosen = (password || text.startsWith(' is ', index + word.length)) && CHOSEN.test(value);
      if (isFileOrAddress(value) || !(isChosen || looksRandom(value))) continue;
      const start = at - (next[1] ?? '').length;
      found.push({ start, end: start + value.length, kind: 'guess' });
    }
  }
  const random = [...text.matchAll(AFTER_LETTER)];
  if (/ (?:is|as|for|to) /.test(text)) {
    for (const match of text.matchAll(QUOTED_AFTER_IS)) found.push(spanOf(match, 'guess'));
    for (const match of text.matchAll(SAID_BEFORE)) random.push(match);
  }
  for (const match of random)
    if (looksRandom(match[1] ?? '') && !isFileOrAddress(match[1] ?? '')) found.push(spanOf(match, 'guess'));
  return found.filter((span) => span !== undefined);
}
