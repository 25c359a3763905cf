import { dirname, join, resolve } from 'node:path';
import { parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { dig, type Fields, isFields } from '../../base/fields.js';
import { homeOf } from '../../base/state.js';
import type { Profile } from '../../core/model/agents/profile.js';
import type { FileFacts } from '../../core/model/files.js';
import type { AgentLocation, OffSwitch } from './adapter.js';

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

/** For an agent that loads the nearest `.env` file, from the starting folder upwards and then from the home folder. */
export function dotenvSwitches({ folder, offInDotenv }: Profile, { env, startDir, files }: AgentLocation): OffSwitch[] {
  const above = startDir.split('/').map((_, up) => resolve(startDir, '../'.repeat(up)));
  const file = [...above, homeOf(env)]
    .flatMap((place) => [join(place, folder, '.env'), join(place, '.env')])
    .find((path) => files.kind(path));
  const line = file && offInDotenv?.exec(textOf(file, files))?.[0];
  return line ? [{ file, what: `sets ${/\w+/.exec(line)}` }] : [];
}

/** Those of the named variables that are switched on. */
export const switchedOn = (names: readonly string[], variables: unknown): string[] =>
  names.filter((name) => /^(1|true|yes|on)$/i.test(String(dig(variables, name))));
