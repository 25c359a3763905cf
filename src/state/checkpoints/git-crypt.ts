// git-crypt always turns the same bytes into the same blob, so that blob can be worked out without running it.
import { createCipheriv, createHmac } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { attempt } from '../../base/errors.js';

/** In a key file, each key follows its field's number and its length. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: the file is binary
const KEYS = /\0\0\0\x03\0\0\0\x20(.{32})\0\0\0\x05\0\0\0\x40(.{64})/gs;
const NONCE_BYTES = 12;

/** What git would store under each key of an unlocked repository. */
export function encryptedForms(bytes: Buffer, gitDir: string): Buffer[] {
  const folder = `${gitDir}/git-crypt/keys`;
  const files = attempt(() => readdirSync(folder).map((name) => readFileSync(`${folder}/${name}`, 'latin1'))) ?? [];
  return [...files.join('').matchAll(KEYS)].map(([, aes = '', hmac = '']) => {
    const nonce = createHmac('sha1', Buffer.from(hmac, 'latin1')).update(bytes).digest().subarray(0, NONCE_BYTES);
    const cipher = createCipheriv('aes-256-ctr', Buffer.from(aes, 'latin1'), Buffer.concat([nonce, Buffer.alloc(4)]));
    return Buffer.concat([Buffer.from('\0GITCRYPT\0'), nonce, cipher.update(bytes)]);
  });
}
