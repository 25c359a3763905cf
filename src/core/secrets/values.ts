// Tells from a value alone whether it can be a secret.
import { words } from '../model/tables.js';

export const MIN_SECRET_LENGTH = 8;

const FILL_IN =
  /example|sample|placeholder|change[-_ ]?(?:me|this|it)|replace|your[-_ ]?[a-z]{2}|[-_ ]here$|dummy|fake|redacted|masked|^todo|^insert|x{4}|\*{3}|\.{3}|…|0{12}|^<.*>$|^\[.*\]$/i;
/** It says where the secret is, or holds it under a key that is elsewhere. */
const REFERENCE =
  /^(?:\$[({]|\$[A-Z_][A-Z\d_]*$|\$[a-z_]+$|\{\{|\{\w*\}$|%\w+%$|%\(?\w+\)?s$|#\{|ENC\[|encrypted:|!\w+ |(?:op|vault|secretref|ref\+\w+):|arn:|process\.env|os\.environ|env\()/;
const SWITCH = /^(?:true|false|null|nil|none|undefined|yes|no|on|off|[\d.]{1,5}|[[{|>][-\]}]?)$/i;
const STOCK_WORDS = new Set(
  words(`a admin api app db default dev development do for guest in jwt key local localhost minio minioadmin mongo my mysql not
    only pass passwd password postgres prod production real redis root secret session sk some string test testing the
    token unused use user value ci`),
);
const FOR_TESTS = /(?:^|[-_ ])(?:dev|development|test|testing|local)(?:[-_ ]|$)/i;
const RUNS = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^A-Za-z\d]/g;
const MAX_WEIGHED = 200;

export const isReference = (value: string): boolean => REFERENCE.test(value);

/** Nothing that anyone could log in with: `your-key-here`, `${TOKEN}`, `test-secret`, `postgres`. */
export function isPlaceholder(value: string): boolean {
  const start = value.slice(0, MAX_WEIGHED);
  if (start.trim() === '' || FILL_IN.test(start) || REFERENCE.test(start) || SWITCH.test(start)) return true;
  const isStock = (word: string): boolean => STOCK_WORDS.has(word) || (/^\d{1,4}$/.test(word) && FOR_TESTS.test(start));
  return start
    .toLowerCase()
    .split(/[-_ ]+/)
    .every(isStock);
}

/** People write long runs of one kind of character, and generators do not. */
export function looksRandom(value: string): boolean {
  return value
    .slice(0, MAX_WEIGHED)
    .split(/[-_./:,=\s]/)
    .some((part) => {
      if (part.length < MIN_SECRET_LENGTH || !/[A-Za-z]/.test(part)) return false;
      if (/^(?=.*\d)[\da-f]{12,}$/i.test(part)) return true;
      const runLength = part.length / (part.match(RUNS)?.length ?? 1);
      return /\d/.test(part) ? runLength <= (part.length < 20 ? 2.5 : 3.3) : part.length >= 16 && runLength <= 2.7;
    });
}

/** A password such as `postgres` is also a word that text has other reasons to hold, and a path is evidence. */
export const isDistinctive = (value: string): boolean =>
  value.length >= MIN_SECRET_LENGTH && !isPath(value) && (/\d/.test(value) || /[a-z][A-Z]/.test(value));

/** Base64 can start with a slash too. */
export const isPath = (value: string): boolean =>
  /^(?:~|\.{1,2})\/|^\/(?:[a-z][\w.-]*|Users|Library|Volumes)(?:\/|$)/.test(value) && !/[+=]/.test(value);
