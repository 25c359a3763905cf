// Everything that a file holds, as text to search: an archive is opened, and so are the archives in it.
import { readFileSync } from 'node:fs';
import { attempt } from '../../base/errors.js';
import { onDisk } from '../../base/file-names.js';
import { assertSafeToOpen } from '../../base/locked-files.js';
import { entryAt, MAX_HASHED_BYTES } from './walk.js';

const MAX_BYTES = MAX_HASHED_BYTES;
const MAX_DEPTH = 2;
const GZIP = Buffer.from([0x1f, 0x8b]);
const ZIP_ENTRY = Buffer.from('PK\x03\x04', 'latin1');
const DEFLATED = 8;

/** Undefined if it is no regular file, or is too large. */
export function unpacked(path: string): string | undefined {
  const entry = entryAt(path);
  if (entry?.kind !== 'file' || entry.size > MAX_BYTES) return undefined;
  return attempt(() => textOf(readFileSync(onDisk(assertSafeToOpen(path))), 0));
}

function textOf(bytes: Buffer, depth: number): string {
  const startsWith = (magic: Buffer): boolean => depth < MAX_DEPTH && magic.equals(bytes.subarray(0, magic.length));
  if (!startsWith(GZIP) && !startsWith(ZIP_ENTRY)) return bytes.toString();
  // Loaded here because few calls meet an archive.
  const { gunzipSync, inflateRawSync } = process.getBuiltinModule('node:zlib');
  const inside = (open: () => Buffer): string => attempt(() => textOf(open(), depth + 1)) ?? '';
  if (startsWith(GZIP)) return inside(() => gunzipSync(bytes, { maxOutputLength: MAX_BYTES }));
  // Entries that are stored as they are can be read in place.
  let text = bytes.toString();
  for (
    let at = 0;
    at >= 0 && at + 30 < bytes.length && text.length < MAX_BYTES;
    at = bytes.indexOf(ZIP_ENTRY, at + 4)
  ) {
    const data = bytes.subarray(at + 30 + bytes.readUInt16LE(at + 26) + bytes.readUInt16LE(at + 28));
    if (bytes.readUInt16LE(at + 8) === DEFLATED)
      text += `\n${inside(() => inflateRawSync(data, { maxOutputLength: MAX_BYTES }))}`;
  }
  return text;
}
