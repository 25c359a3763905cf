// Hides secrets that a command printed by accident. Text from an ordinary file is never touched: the agent might
// write it back, mask and all.
import { basename, resolve } from 'node:path';
import { isFields } from '../../base/fields.js';
import { effectsOf } from '../../core/effects/index.js';
import type { Call } from '../../core/model/call.js';
import type { Effect } from '../../core/model/effect.js';
import type { Facts } from '../../core/model/facts.js';
import { type SecretSpan, secretSpans } from '../../core/secrets/spans.js';
import { isSecretFile } from '../../core/secrets/stores.js';
import { secretsAround } from './secrets.js';

export const MASK = '[masked by Curfew]';

const MIN_LENGTH = 8;
const MAX_FILE_BYTES = 2 ** 20;
/** The ways in which git prints what files hold. */
const GIT_CONTENT = /^(diff|show|log|blame|grep|cat-file|format-patch|stash|range-diff)$/;
/** How grep and its kin start a line: `path:`, `path:12:` or `path-12-`. */
const FILE_PREFIX = /^([^:\n]{1,1000}?)(?::|-\d+-)/;

/** `output` is a text, or an object of texts such as `stdout`. Undefined if nothing needs masking. */
export function maskSecrets(output: unknown, call: Call, facts: Facts): { output: unknown; count: number } | undefined {
  const known = new Set(secretsAround(call.cwd, facts).filter(isDistinctive));
  let printout: Printout | undefined;
  let count = 0;
  const mask = (text: unknown): unknown => {
    if (typeof text !== 'string') return text;
    let masked = '';
    let at = 0;
    for (const span of candidates(text, known)) {
      if (span.start < at) continue;
      printout ??= new Printout(effectsOf(call, facts), call.cwd, facts, known);
      if (!printout.isAccident(text, span)) continue;
      masked += text.slice(at, span.start) + MASK;
      at = span.end;
      count++;
    }
    return masked + text.slice(at);
  };
  const masked = isFields(output)
    ? Object.fromEntries(Object.entries(output).map(([name, value]) => [name, mask(value)]))
    : mask(output);
  return count > 0 ? { output: masked, count } : undefined;
}

/** A password such as `postgres` is also a word that output has other reasons to hold. */
const isDistinctive = (value: string): boolean =>
  value.length >= MIN_LENGTH && (/\d/.test(value) || value.length >= 24);

function candidates(text: string, known: ReadonlySet<string>): SecretSpan[] {
  const spans = secretSpans(text);
  for (const value of known) {
    for (let start = text.indexOf(value); start >= 0; start = text.indexOf(value, start + value.length))
      spans.push({ start, end: start + value.length, kind: 'token' });
  }
  return spans.sort((a, b) => a.start - b.start || b.end - a.end);
}

/** What a command's effects say about where its output came from. */
class Printout {
  /** It was judged for showing a secret, and let through. */
  private readonly intended: boolean;
  /** It may print files whose text cannot be looked up here. */
  private readonly showsUnknownFiles: boolean;
  private readonly showsHistory: boolean;
  private readonly namedTexts: readonly string[];

  constructor(
    effects: readonly Effect[],
    private readonly cwd: string,
    private readonly facts: Facts,
    private readonly known: ReadonlySet<string>,
  ) {
    const reads = effects.flatMap((effect) => (effect.kind === 'read' && effect.takes === 'content' ? [effect] : []));
    const named = reads.flatMap(({ target, recursive }) =>
      target.resolved && !recursive && !isSecretFile(target, facts) ? [target.path] : [],
    );
    this.intended = effects.some(({ kind }) => kind === 'reveal');
    this.showsHistory = effects.some(
      (effect) => effect.kind === 'run' && effect.program === 'git' && effect.args.some((arg) => GIT_CONTENT.test(arg)),
    );
    this.showsUnknownFiles =
      reads.some(({ target, recursive }) => recursive || !target.resolved) ||
      named.some((path) => facts.files.kind(path) && facts.files.text(path, MAX_FILE_BYTES) === undefined);
    this.namedTexts = named.filter((path) => !/\.(log|out)$/.test(basename(path))).map((path) => this.textOf(path));
  }

  isAccident(text: string, { start, end, kind }: SecretSpan): boolean {
    const value = text.slice(start, end);
    if (this.intended || this.namedTexts.some((content) => content.includes(value))) return false;
    const source = this.fileBefore(text, start);
    if (source && isSecretFile({ resolved: true, path: source }, this.facts)) return true;
    if (this.showsHistory || (source && this.textOf(source).includes(value))) return false;
    return this.known.has(value) || (kind !== 'named' && !this.showsUnknownFiles);
  }

  private fileBefore(text: string, at: number): string | undefined {
    const near = text.slice(Math.max(0, at - 4000), at);
    const [, name] = FILE_PREFIX.exec(near.slice(near.lastIndexOf('\n') + 1)) ?? [];
    const path = name && resolve(this.cwd, name);
    return path && this.facts.files.kind(path) ? path : undefined;
  }

  private textOf(path: string): string {
    return this.facts.files.text(path, MAX_FILE_BYTES) ?? '';
  }
}
