import { createRequire } from 'node:module';
import type { RE2JS } from 're2js';
import { messageOf } from './errors.js';

const MAX_REMEMBERED = 1000;
const compiled = new Map<string, RE2JS>();

/** A user's regular expression, ignoring case. RE2 runs in linear time, and is loaded only when one is needed. */
export function userRegex(source: string): RE2JS {
  const known = compiled.get(source);
  if (known) return known;
  const engine = (createRequire(import.meta.url)('re2js') as typeof import('re2js')).RE2JS;
  try {
    const regex = engine.compile(source, engine.CASE_INSENSITIVE);
    if (compiled.size >= MAX_REMEMBERED) compiled.clear();
    compiled.set(source, regex);
    return regex;
  } catch (error) {
    throw new Error(`bad pattern "${source}": ${messageOf(error)} (RE2 syntax: no look-around or back-references)`);
  }
}
