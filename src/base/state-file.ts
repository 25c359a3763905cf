// The small JSON files in the state folder. Each names its format's version, so that a later release's is never misread.
import { mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { type WriteOptions, writeAtomically } from './atomic-write.js';
import { codeOf, UserError } from './errors.js';
import { fieldsIn } from './fields.js';

const VERSION = 1;

export function refuseNewerFormat(found: unknown, known: number, what: string): void {
  if (Number(found) > known)
    throw new UserError(
      `${what} was written by a newer Curfew, in format ${found}; this one knows format ${known}. Upgrade Curfew.`,
    );
}

/** Undefined if the file is missing or damaged. One that may not be read is an error, not a missing one. */
export function readStateFile<Content extends object>(path: string): Content | undefined {
  let text: string;
  try {
    text = readFileSync(path, 'utf8');
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
    throw error;
  }
  // 0.1.0 also called the version `v`, or `format` with the rest under `content`.
  const { version, v, format, ...fields } = fieldsIn(text) ?? {};
  const found = version ?? v ?? format;
  if (found === undefined) return undefined;
  refuseNewerFormat(found, VERSION, path);
  return (format === undefined ? fields : fields.content) as Content;
}

export const stateFileText = (content: object): string => `${JSON.stringify({ version: VERSION, ...content })}\n`;

export function writeStateFile(path: string, content: object, options?: WriteOptions): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeAtomically(path, stateFileText(content), options);
}
