// What is remembered about a project's secrets across sessions, as keyed hashes.
import { attempt } from '../../../base/errors.js';
import type { SecretMemory } from '../../../core/model/secret.js';
import { looksRandom } from '../../../core/secrets/values.js';
import { LogKey } from '../head.js';
import { HashedValues } from './session-secrets.js';

/** A hash can only be compared with a whole value, so these are the ways in which one stands in a file. */
const WORDS = [/[\w+/~-]{8,200}(?:\.[\w+/~-]{8,200})*={0,2}(?!\w)/g, /(?<=[='"])[^\s'"]{8,200}/g];

export class ProjectSecrets implements SecretMemory {
  private readonly secret: HashedValues;
  private readonly typed: HashedValues;
  private readKey: LogKey | undefined;

  constructor(
    private readonly logPath: string,
    project: string,
  ) {
    this.secret = new HashedValues(logPath, `secrets of ${project}`);
    this.typed = new HashedValues(logPath, `typed in ${project}`);
  }

  formerIn(text: string, present: readonly { readonly value: string }[]): string[] {
    const key = this.secret.isEmpty ? undefined : this.key;
    if (!key) return [];
    const values = new Set(present.map(({ value }) => value));
    if ([...values].filter((value) => this.secret.has(value, key)).length >= this.secret.size) return [];
    const words = new Set(WORDS.flatMap((pattern) => text.match(pattern) ?? []));
    return [...words].filter((word) => !values.has(word) && looksRandom(word) && this.secret.has(word, key));
  }

  wasTyped(value: string): boolean {
    const key = this.typed.isEmpty ? undefined : this.key;
    return key !== undefined && this.typed.has(value, key) && !this.secret.has(value, key);
  }

  remember(values: readonly string[], key: LogKey): void {
    this.secret.add(values.filter(looksRandom), key);
  }

  rememberTyped(values: readonly string[], key: LogKey): void {
    this.typed.add(values, key);
  }

  private get key(): LogKey | undefined {
    this.readKey ??= attempt(() => LogKey.read(this.logPath));
    return this.readKey;
  }
}
