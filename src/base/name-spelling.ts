// A file's name is bytes, which need not be UTF-8. Such a name is spelled here with one private-use character for each
// byte above 127, so that it survives JSON and SQLite and still leads to its file.
import { isUtf8 } from 'node:buffer';

const OFFSET = 0xef00;
export const ESCAPED = /[\uef80-\uefff]/;
export const SUSPECT = /[\uef80-\uefff\ufffd]/;

export function nameOf(bytes: Buffer): string {
  const text = bytes.toString();
  if (isUtf8(bytes) && !ESCAPED.test(text)) return text;
  return bytes.toString('latin1').replace(/[\x80-\xff]/g, (byte) => String.fromCharCode(OFFSET + byte.charCodeAt(0)));
}

/** Takes a path, or any list of them that is joined with NULs and tabs. */
export function pathOf(bytes: Buffer): string {
  const text = bytes.toString();
  if (!SUSPECT.test(text)) return text;
  return bytes.toString('latin1').replace(/[^/\0\t]+/g, (name) => nameOf(Buffer.from(name, 'latin1')));
}

export function bytesOf(path: string): Buffer {
  const parts = path.split(/([\uef80-\uefff])/);
  return Buffer.concat(parts.map((part, at) => (at % 2 ? Buffer.of(part.charCodeAt(0) - OFFSET) : Buffer.from(part))));
}
