// An export's last line. It shows that nothing was cut off, and its signature shows which log the export came from.
import { createPrivateKey, createPublicKey, type KeyObject, sign, verify } from 'node:crypto';
import { chainedLine, matchesItsHash, ORIGIN } from '../chain.js';
import type { ChainCheck } from '../chain-check.js';
import type { LogKey } from '../head.js';

/** PKCS #8 for an Ed25519 key, up to its 32 secret bytes. */
const ED25519_PREFIX = '302e020100300506032b657004220420';

export interface Seal {
  readonly kind: 'seal';
  /** Set when the export is of one session. */
  readonly session?: string;
  readonly events: number;
  /** The last event's hash. */
  readonly prev: string;
  /** What was wrong with the store when it was exported. */
  readonly damage: readonly string[];
  readonly publicKey: string;
  readonly signature: string;
}

const privateKeyOf = (key: LogKey): KeyObject =>
  createPrivateKey({ key: Buffer.from(ED25519_PREFIX + key.sign('export', ''), 'hex'), format: 'der', type: 'pkcs8' });

export const publicKeyOf = (key: LogKey): string =>
  String(createPublicKey(privateKeyOf(key)).export({ format: 'jwk' }).x);

const signedText = ({ session, events, prev, damage }: Omit<Seal, 'publicKey' | 'signature'>): Buffer =>
  Buffer.from(JSON.stringify([session ?? null, events, prev, damage]));

export function sealLine(key: LogKey, chain: ChainCheck, damage: readonly string[], session?: string): string {
  const seal = { kind: 'seal', session, events: chain.events, prev: chain.last?.hash ?? ORIGIN, damage } as const;
  const signature = sign(null, signedText(seal), privateKeyOf(key)).toString('base64url');
  return chainedLine({ ...seal, publicKey: publicKeyOf(key), signature }).line;
}

/** Events have their `seq` in this place. */
export const looksLikeSeal = (line: string): boolean => /^\{"hash":"\w{64}","v":\d+,"kind":"seal"/.test(line);

/** Undefined unless the line is whole, and signed by the key that it names. */
export function readSeal(line: string): Seal | undefined {
  try {
    const seal: Seal = JSON.parse(line);
    const key = createPublicKey({ key: { kty: 'OKP', crv: 'Ed25519', x: seal.publicKey }, format: 'jwk' });
    return matchesItsHash(line) && verify(null, signedText(seal), key, Buffer.from(seal.signature, 'base64url'))
      ? seal
      : undefined;
  } catch {
    return undefined;
  }
}
