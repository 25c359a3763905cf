// Git does not always store a file's own bytes: it converts line endings, git-crypt encrypts, and Git LFS leaves a pointer.
import { existsSync, readFileSync } from 'node:fs';
import { attempt } from '../../base/errors.js';
import { MB } from '../../base/units.js';
import { encryptedForms } from './git-crypt.js';
import type { Repository } from './git-state.js';
import type { Store } from './store.js';
import { type FileVersion, idOfBytes, idOfFile, RAW } from './version.js';

const MAX_CONVERTED_BYTES = 4 * MB;

/** Whether git would store a saved version as this blob. Other filters are programs, which Curfew never runs. */
export function isStoredAs(store: Store, version: FileVersion, blob: string, repository?: Repository): boolean {
  const { content, size } = version;
  if (content === blob) return true;
  const file = store.contents.pathOf(content);
  const isSmall = size <= MAX_CONVERTED_BYTES;
  const bytes = isSmall ? (store.contents.inline(content) ?? attempt(() => readFileSync(file))) : undefined;
  const isBlob = (text: string): boolean => idOfBytes(Buffer.from(text, 'latin1'), blob) === blob;
  if (bytes?.includes('\r\n') && isBlob(bytes.toString('latin1').replaceAll('\r\n', '\n'))) return true;
  const encrypted = bytes && repository ? encryptedForms(Buffer.from(bytes), repository.gitDir) : [];
  if (encrypted.some((form) => idOfBytes(form, blob) === blob)) return true;
  if (!repository || !existsSync(`${repository.commonDir}/lfs`)) return false;
  const sha256 = (bytes ? idOfBytes(bytes, RAW) : attempt(() => idOfFile(file, RAW)))?.slice(RAW.length);
  return isBlob(`version https://git-lfs.github.com/spec/v1\noid sha256:${sha256}\nsize ${size}\n`);
}
