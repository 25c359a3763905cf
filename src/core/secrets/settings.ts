// Which values are secret in a variable, or in a file of settings: `.env`, INI, TOML, YAML, JSON or XML.
import { sha256 } from '../../base/hash.js';
import { namedValuesIn } from './named.js';
import { isPublicName, secrecyOf } from './names.js';
import { shapesIn } from './shapes.js';
import { joined, type SecretSpan } from './span.js';
import { isDistinctive, isPath, isPlaceholder, looksRandom, MIN_SECRET_LENGTH } from './values.js';

const ASSIGNMENT =
  /^[ \t#;\ufeff-]{0,80}(?:export[ \t]+)?["']?([\w./:@-]{1,200}?)["']?[ \t]*(?:=|:(?=\s))[ \t]*(?:"((?:[^"\\]|\\.){0,20000})"|'([^']{0,20000})'|[|>][-+]?\r?\n([ \t]+)(.*(?:\r?\n\4.*)*)|(.*?)(?=[ \t]+#|,?[ \t]*$))/dgm;
const LONG_WORD = /(?<![\w+.-])[\w+-]{16,}(?:\/[\w+]+)*=*(?![\w+-]|\.[a-z])/g;
const LONG_AND_MIXED = /^(?=.*\d)(?=.*[A-Za-z])\w{24,}$/;
const CERTIFICATE = /-----BEGIN (?:CERTIFICATE|PUBLIC KEY|[A-Z ]*PARAMETERS)[^-]*-----[^-]*/g;

/** Every call asks about the same few files. Only places are kept, and no value. */
const lately = new Map<string, readonly SecretSpan[]>();
const MAX_REMEMBERED = 200;

/** By its name, unless the value plainly is no secret. */
export function isSecretSetting(name: string, value: string): boolean {
  const secrecy = secrecyOf(name);
  if (!secrecy || isPublicName(name) || isPlaceholder(value) || isPath(value)) return false;
  return secrecy === 'certain' || (isDistinctive(value) && !/\s/.test(value));
}

const realShapesIn = (text: string): SecretSpan[] =>
  shapesIn(text).filter(({ start, end, kind }) => kind === 'key' || !isPlaceholder(text.slice(start, end)));

/** A variable that is not set here is judged by its name: the agent's shell may have it all the same. */
export function isSecretVariable(name: string, value: string | undefined): boolean {
  if (value === undefined) return !/[a-z]/.test(name) && secrecyOf(name) === 'certain' && !isPublicName(name);
  if (value.length < MIN_SECRET_LENGTH) return false;
  return isSecretSetting(name, value) || (!isPublicName(name) && realShapesIn(value).length > 0);
}

/** In order. In a file that is meant for secrets, whatever looks random is one, unless its name says otherwise. */
export function secretSettingsIn(text: string): readonly SecretSpan[] {
  const digest = sha256(text);
  const spans = lately.get(digest) ?? findSecretSettings(text);
  if (lately.size >= MAX_REMEMBERED) lately.clear();
  lately.set(digest, spans);
  return spans;
}

function findSecretSettings(text: string): SecretSpan[] {
  const settings = [...text.matchAll(ASSIGNMENT)].map(({ 1: name = '', indices }) => {
    const [start = 0, end = 0] = indices?.[5] ?? indices?.slice(2).find(Boolean) ?? [];
    return { name, start, end, value: text.slice(start, end) };
  });
  const nameAt = (at: number): string | undefined => settings.find(({ start, end }) => start <= at && at < end)?.name;
  const named = settings.filter(({ name, value }) => isSecretSetting(name, value));
  const found: SecretSpan[] = [
    ...named.map(({ name, start, end }) => ({ name, start, end, kind: 'named' as const })),
    ...namedValuesIn(text).filter(({ name = 'secret', start, end }) => isSecretSetting(name, text.slice(start, end))),
  ];
  for (const span of realShapesIn(text)) {
    const name = nameAt(span.start);
    // Keys for browsers are web tokens or Google's. Any other token is a secret even under a public name.
    if (!isPublicName(name ?? '') || !/^(eyJ|AIza)/.test(text.slice(span.start, span.end)))
      found.push({ ...span, name });
  }
  const guess = (start: number, value: string, name: string | undefined): void => {
    if (
      (looksRandom(value) || LONG_AND_MIXED.test(value)) &&
      !isPlaceholder(value) &&
      !isPublicName(name ?? '') &&
      !/^sha\d+-/.test(value)
    )
      found.push({ start, end: start + value.length, kind: 'guess', name });
  };
  for (const { name, start, value } of settings)
    if (!/[\s:{[]|\.[a-z]{2,}(\/|$)/.test(value) && !isPath(value)) guess(start, value, name);
  const withoutCertificates = text.replace(CERTIFICATE, (block) => ' '.repeat(block.length));
  for (const { 0: word, index } of withoutCertificates.matchAll(LONG_WORD)) guess(index, word, nameAt(index));
  return joined(found);
}
