// A signed policy is still YAML: its first line is a comment that signs the serial number and the rest.
import { createPublicKey, type KeyObject, sign, verify } from 'node:crypto';

const HEADER = /^# curfew-signature v(\d+) serial=(\d{1,15}) ([\w-]+)\n/;
const KEY_PREFIX = 'ed25519:';

/** Git and editors may change these on the way, and they do not change the meaning. */
const normalised = (bytes: Uint8Array): string => new TextDecoder().decode(bytes).replaceAll('\r\n', '\n');

const message = (serial: number, body: string): Buffer => Buffer.from(`curfew policy v1\n${serial}\n${body}`);

export function parsePublicKey(text: string): KeyObject {
  if (!/^ed25519:[\w-]{43}$/.test(text)) throw new Error('public_key must be as `curfew policy sign` printed it');
  return createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x: text.slice(KEY_PREFIX.length) } });
}

export const publicKeyOf = (key: KeyObject): string => KEY_PREFIX + createPublicKey(key).export({ format: 'jwk' }).x;

/** The serial is the time in seconds, or one more than the file's last if that is higher. */
export function signPolicy(bytes: Uint8Array, key: KeyObject): { text: string; serial: number } {
  const text = normalised(bytes);
  const serial = Math.max(Math.floor(Date.now() / 1000), Number(HEADER.exec(text)?.[2] ?? 0) + 1);
  const body = text.replace(HEADER, '');
  const signature = sign(null, message(serial, body), key).toString('base64url');
  return { text: `# curfew-signature v1 serial=${serial} ${signature}\n${body}`, serial };
}

/** Throws unless the key signed this very text. */
export function verifiedSerial(bytes: Uint8Array, publicKey: string): number {
  const text = normalised(bytes);
  const [header, version, serial, signature = ''] = HEADER.exec(text) ?? [];
  if (!header) throw new Error('it is not signed');
  if (version !== '1') throw new Error('it was signed by a newer Curfew; upgrade this one');
  const signed = message(Number(serial), text.slice(header.length));
  if (!verify(null, signed, parsePublicKey(publicKey), Buffer.from(signature, 'base64url')))
    throw new Error('its signature does not match the pinned public key');
  return Number(serial);
}
