// Recognises a secret that a session named earlier. Only keyed hashes are kept, in a file apart from the log, so that
// they reach no export or sink, and every process that judges the session's calls knows the same ones.

import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt } from '../../../base/errors.js';
import { sha256 } from '../../../base/hash.js';
import type { Json } from '../../../core/model/event.js';
import { redactJson } from '../../../core/secrets/redact.js';
import { isDistinctive } from '../../../core/secrets/values.js';
import { secretsPathOf } from '../files.js';
import type { LogKey } from '../head.js';

/** A hash can only be compared with a whole value, so these are the ways in which one stands in a text. */
const WORDS = [
  /(?<=['"])[^'"\n]+(?=['"])/g,
  /[^\s'"`]+/g,
  /(?<=[=:]|\s-[a-zA-Z])[^\s'"`]+/g,
  /[^\s'"`;&|(),<>]+/g,
  /[\w-]+/g,
  /[^\W_]+/g,
];

/** Without the digit, `token = accessToken` in a source file would hide that name for the rest of the session. */
export const isWorthRemembering = (value: string): boolean => /\d/.test(value) && isDistinctive(value);

/** Punctuation at either end may be the secret's, or the sentence's. */
const spellingsOf = (values: readonly string[]): string[] =>
  [...new Set(values.flatMap((value) => [value, /[^\W_].*[^\W_]/s.exec(value)?.[0] ?? '']))].filter(isWorthRemembering);

function textsIn(value: Json | undefined): string[] {
  if (typeof value === 'string') return [value];
  return value && typeof value === 'object' ? Object.entries(value).flat().flatMap(textsIn) : [];
}

const fileNameOf = (session: string): string => `${sha256(session)}.v1`;

/** A set of values that can be asked about, and not listed. */
export class HashedValues {
  private readonly path: string;
  private loaded: Set<string> | undefined;

  constructor(
    logPath: string,
    private readonly owner: string,
  ) {
    this.path = join(secretsPathOf(logPath), fileNameOf(owner));
  }

  get size(): number {
    return this.hashes.size;
  }

  get isEmpty(): boolean {
    return this.size === 0;
  }

  has(value: string, key: LogKey): boolean {
    return this.hashes.has(this.hash(value, key));
  }

  add(values: readonly string[], key: LogKey): void {
    const added = [...new Set(values.map((value) => this.hash(value, key)))].filter((hash) => !this.hashes.has(hash));
    if (added.length === 0) return;
    mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
    // The newline comes first, so that a line which a full disk cut short spoils no other.
    appendFileSync(this.path, `\n${added.join('\n')}`, { mode: 0o600 });
    for (const hash of added) this.hashes.add(hash);
  }

  private get hashes(): Set<string> {
    this.loaded ??= new Set(existsSync(this.path) ? attempt(() => readFileSync(this.path, 'utf8').match(/.+/g)) : []);
    return this.loaded;
  }

  private hash(value: string, key: LogKey): string {
    return key.sign('secret', `${this.owner}\0${value}`).slice(0, 32);
  }
}

export class SessionSecrets extends HashedValues {
  /** The remembered secrets that would be left in the log's copy of `value`. */
  foundIn(value: unknown, key: LogKey): string[] {
    const words = textsIn(redactJson(value)).flatMap((text) => WORDS.flatMap((pattern) => text.match(pattern) ?? []));
    return spellingsOf(words.filter((word) => /\d/.test(word))).filter((word) => this.has(word, key));
  }

  remember(values: readonly string[], key: LogKey): void {
    this.add(spellingsOf(values), key);
  }
}

/** For the sessions that were pruned. A file that changed after `since` may be of one that is only now beginning. */
export function forgetSecretsExcept(logPath: string, sessions: readonly string[], since: number): void {
  const folder = secretsPathOf(logPath);
  const kept = new Set(sessions.map(fileNameOf));
  for (const name of existsSync(folder) ? readdirSync(folder) : [])
    if (!kept.has(name) && statSync(join(folder, name)).mtimeMs < since) rmSync(join(folder, name));
}
