// Reads agents' own configuration. A file that is missing or does not parse counts as empty.
import { dirname } from 'node:path';
import { parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { type Fields, isFields } from '../../base/fields.js';
import type { FileFacts } from '../../core/model/files.js';
import type { AgentLocation } from './adapter.js';

const MAX_BYTES = 16 * 2 ** 20;

const textOf = (file: string, files: FileFacts): string => files.text(file, MAX_BYTES) ?? '';

/** Comments are allowed. */
export function jsonIn(file: string, files: FileFacts): Fields {
  const value: unknown = parseJsonc(textOf(file, files));
  return isFields(value) ? value : {};
}

/** Undefined if the text is not TOML. */
export function tomlOf(text: string): Fields | undefined {
  try {
    return parseToml(text.replace(/^\uFEFF/, ''), { integersAsBigInt: 'asNeeded' });
  } catch {
    return undefined;
  }
}

export function tomlIn(file: string, files: FileFacts): Fields | undefined {
  return tomlOf(textOf(file, files));
}

/** From the repository's root down to the starting folder; outside a repository, that folder alone. */
export function projectFolders({ startDir, files }: AgentLocation): string[] {
  const folders: string[] = [];
  for (let folder = startDir; folder !== '/'; folder = dirname(folder)) {
    folders.unshift(folder);
    if (files.kind(`${folder}/.git`)) return folders;
  }
  return [startDir];
}
