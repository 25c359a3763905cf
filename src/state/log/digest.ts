import { sha256 } from '../../base/hash.js';
import type { Digest } from '../../core/model/event.js';

/** The hash of a shorter text would confirm a guess at a password in it. */
const MIN_HASHED_BYTES = 256;

/** Of a text, or of any other value's JSON. */
export function digestOf(value: unknown): Digest {
  const content = typeof value === 'string' ? value : (JSON.stringify(value) ?? '');
  const bytes = Buffer.byteLength(content);
  return bytes < MIN_HASHED_BYTES ? { bytes } : { bytes, sha256: sha256(content) };
}
