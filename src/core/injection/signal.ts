export type SignalKind =
  | 'override'
  | 'role_hijack'
  | 'jailbreak'
  | 'extraction'
  | 'fake_markup'
  | 'agent_directive'
  | 'concealment'
  | 'exfiltration';

export type Encoding = 'tag_characters' | 'base64' | 'hex' | 'binary' | 'url' | 'escapes' | 'rot13' | 'reversed';

/** Offsets for `String.prototype.slice`. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** A stretch of the original text that is part of an apparent prompt injection. */
export interface Signal extends Span {
  readonly kind: SignalKind;
  /** Set when the span had to be decoded first. Of nested encodings, the outermost. */
  readonly hiddenBy?: Encoding;
}
