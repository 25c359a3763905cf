// Masks the secrets in what a call has printed, before the model reads it.
import { resolve } from 'node:path';
import { isThisMachine } from '../../base/addresses.js';
import { isFields } from '../../base/fields.js';
import { effectsOf } from '../../core/effects/index.js';
import type { Profile } from '../../core/model/agents/profile.js';
import type { Call } from '../../core/model/call.js';
import type { Effect } from '../../core/model/effect.js';
import type { Facts } from '../../core/model/facts.js';
import { display } from '../../core/places/names.js';
import { secretsNear } from '../../core/secrets/around.js';
import { knownLeaksIn } from '../../core/secrets/leaks.js';
import { likelySecretsIn, MASK } from '../../core/secrets/mask.js';
import { secretSettingsIn } from '../../core/secrets/settings.js';
import { certainly } from '../../core/secrets/shapes.js';
import { joined, replaced, type SecretSpan } from '../../core/secrets/span.js';
import { isFixture, isSecretFile, MAX_SETTINGS_BYTES } from '../../core/secrets/stores.js';
import type { AfterCall } from '../agents/events.js';
import type { HookContext } from './context.js';

/** How grep and its kin start a line: `path:`, `path:12:` or `path-12-`. */
const FILE_PREFIX = /^([^:\n]{1,1000}?)(?::(?:\d+:)?|-\d+-)/;
/** Most lines of a search name a file, and few name such a one. */
const LINE_OF_SETTINGS =
  /^([^:\n]{0,1000}?(?:\.env|\.dev\.vars|secret|credential)[^:\n]{0,100}?)(?::(?:\d+:)?|-\d+-)(.*)/gm;
const MAX_DEPTH = 8;

export function withMasking(call: Call, { masks, showsEdits }: Profile): Call {
  const isCommand = call.actions.some(({ kind }) => kind === 'shell');
  return { ...call, showsEdits, masking: (isCommand ? masks?.commands : masks?.tools) ?? 'never' };
}

/** The output in the same shape. Undefined if nothing needs masking. */
export function maskedOutput(event: AfterCall, context: HookContext): { output: unknown; count: number } | undefined {
  const printout = new Printout(event, context);
  let count = 0;
  const mask = (value: unknown, depth: number): unknown => {
    if (typeof value === 'string') {
      const spans = printout.secretsIn(value);
      count += spans.length;
      return spans.length > 0 ? replaced(value, spans, MASK) : value;
    }
    if (depth > MAX_DEPTH) return value;
    if (Array.isArray(value)) return value.map((item) => mask(item, depth + 1));
    if (!isFields(value) || value.type === 'image' || value.type === 'audio') return value;
    return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, mask(item, depth + 1)]));
  };
  const output = mask(event.output, 0);
  return count > 0 && !printout.wasAllowed() ? { output, count } : undefined;
}

/** One call's output. The call is analysed again only once something in it looks like a secret. */
class Printout {
  private analysed: readonly Effect[] | undefined;
  private readonly call: Call;
  private readonly facts: Facts;

  constructor(
    private readonly event: AfterCall,
    private readonly context: HookContext,
  ) {
    this.call = withMasking(event.call, context.adapter.profile);
    this.facts = context.facts;
  }

  secretsIn(text: string): Pick<SecretSpan, 'start' | 'end'>[] {
    if (text.length < 8) return [];
    return joined([
      ...knownLeaksIn(text, secretsNear(this.call.cwd, this.facts), this.facts),
      ...this.hitsInSecretFiles(text),
      ...likelySecretsIn(text).filter((span) => !this.isAgentsBusiness(text, span)),
    ]);
  }

  /** It was judged for showing a secret, and let through. The files may have changed since, so the record decides. */
  wasAllowed(): boolean {
    const judged = this.context.history.lastWordOn(this.event.callId);
    return (judged?.kind === 'call' ? judged.effects : this.effects).some(({ kind }) => kind === 'reveal');
  }

  private get effects(): readonly Effect[] {
    this.analysed ??= effectsOf(this.call, this.facts);
    return this.analysed;
  }

  private hitsInSecretFiles(text: string): SecretSpan[] {
    if (
      !this.call.actions.some(
        (action) => action.kind === 'search' || (action.kind === 'shell' && /grep|rg|a[gc]/.test(action.command)),
      )
    )
      return [];
    return [...text.matchAll(LINE_OF_SETTINGS)].flatMap(({ 0: whole, 1: name = '', 2: line = '', index }) => {
      const path = resolve(this.call.cwd, name);
      if (this.facts.files.kind(path) !== 'file' || !isSecretFile({ resolved: true, path }, this.facts)) return [];
      const offset = index + whole.length - line.length;
      return secretSettingsIn(line).map((span) => ({ ...span, start: span.start + offset, end: span.end + offset }));
    });
  }

  /** A value that the agent gave itself, a fixture, or a login that a server on this machine has just made. */
  private isAgentsBusiness(text: string, span: SecretSpan): boolean {
    const value = text.slice(span.start, span.end);
    if (JSON.stringify(this.call.input).includes(value) || this.facts.session?.secrets?.wasTyped(value)) return true;
    const read = this.effects.flatMap((effect) =>
      effect.kind === 'read' && effect.target.resolved ? effect.target.path : [],
    );
    const isInFixture = (path: string): boolean =>
      isFixture(display({ resolved: true, path }, this.facts)) &&
      Boolean(this.facts.files.text(path, MAX_SETTINGS_BYTES)?.includes(value));
    if ([...read, ...this.filesNamedBefore(text, span.start)].some(isInFixture)) return true;
    const hosts = this.effects.flatMap((effect) => (effect.kind === 'connect' ? effect.endpoint.host : []));
    return read.length === 0 && hosts.length > 0 && hosts.every(isThisMachine) && !certainly(text, span);
  }

  /** By a search at the start of the line, or by the heading of a diff. */
  private filesNamedBefore(text: string, at: number): string[] {
    const line = text.slice(text.lastIndexOf('\n', at) + 1, at).slice(0, 1100);
    const heading = text.lastIndexOf('+++ b/', at);
    const inDiff = heading < 0 ? undefined : /^\+\+\+ b\/(.*)/.exec(text.slice(heading, heading + 1000))?.[1];
    return [FILE_PREFIX.exec(line)?.[1], inDiff].flatMap((name) => (name ? resolve(this.call.cwd, name) : []));
  }
}
