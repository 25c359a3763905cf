// The secrets whose values can be known on this machine. They are read when a call needs them, and never stored.

import { posix } from 'node:path';
import type { Environment } from '../../base/environment.js';
import { rememberedFor } from '../../base/remembered.js';
import type { Facts } from '../model/facts.js';
import { isOutputFolder, isToolFolder } from '../model/regenerable.js';
import { isSecretVariable, secretSettingsIn } from './settings.js';
import { shapesIn } from './shapes.js';
import type { SecretSpan } from './span.js';
import { isFixture, isSettingsName, MAX_SETTINGS_BYTES, secretsOfFile, TOKEN_FILES } from './stores.js';
import { looksRandom, MIN_SECRET_LENGTH } from './values.js';

export interface KnownSecret {
  readonly value: string;
  /** The variable or setting that holds it. */
  readonly name?: string;
  /** The file that it is in. */
  readonly path?: string;
}

/** A shorter value that only looks random is too often a bucket's or a commit's name. */
const MIN_GUESS_LENGTH = 20;
const MAX_DEPTH = 4;
const MAX_FOLDERS = 200;

/** The daemon gives the calls of a session the same object. */
const secretVariablesIn = rememberedFor((env: Environment): readonly KnownSecret[] =>
  Object.entries(env).flatMap(([name, value]) => {
    if (!value || !isSecretVariable(name, value)) return [];
    // Of an address, only the password is secret.
    const parts = value.includes('://') ? shapesIn(value).map(({ start, end }) => value.slice(start, end)) : [];
    return (parts.length > 0 ? parts : [value]).map((secret) => ({ value: secret, name }));
  }),
);

export function secretsInFile(path: string, facts: Facts): KnownSecret[] {
  const { text, secrets } = secretsOfFile({ resolved: true, path }, facts) ?? {};
  return text === undefined || !secrets ? [] : knownIn(text, path, secrets);
}

const knownIn = (text: string, path: string, secrets: readonly SecretSpan[] = secretSettingsIn(text)): KnownSecret[] =>
  secrets
    .filter(({ start, end, kind }) => end - start >= (kind === 'guess' ? MIN_GUESS_LENGTH : MIN_SECRET_LENGTH))
    .filter(({ start, end, kind }) => kind !== 'guess' || looksRandom(text.slice(start, end)))
    .map(({ start, end, name }) => ({ value: text.slice(start, end), name, path }));

const secretsInFolder = (folder: string, names: readonly string[], facts: Facts): KnownSecret[] =>
  names.filter(isSettingsName).flatMap((name) => secretsInFile(posix.join(folder, name), facts));

const nearby = rememberedFor((facts: Facts, cwd: string): readonly KnownSecret[] => [
  ...secretVariablesIn(facts.env),
  ...[...new Set([cwd, ...facts.projectRoots.slice(0, 1)])].flatMap((folder) =>
    secretsInFolder(folder, facts.files.list(folder), facts),
  ),
]);

/** Those of the session's variables, and of the files in the working folder and the project's root. Quick to find. */
export const secretsNear = (cwd: string, facts: Facts): readonly KnownSecret[] => nearby(facts, cwd);

const everywhere = rememberedFor((facts: Facts, cwd: string): readonly KnownSecret[] => {
  const found = [...secretsNear(cwd, facts)];
  const folders = facts.projectRoots.map((path) => ({ path, depth: 0 }));
  for (const { path, depth } of folders) {
    const names = facts.files.list(path);
    found.push(...secretsInFolder(path, names, facts));
    for (const name of depth < MAX_DEPTH ? names : []) {
      const below = `${path}/${name}`;
      // A name with an extension is rarely a folder's, and asking about each would cost most of the time.
      const isWorthALook = !/.\./.test(name) && name !== '.git' && !isToolFolder(name) && !isOutputFolder(name);
      if (
        isWorthALook &&
        folders.length < MAX_FOLDERS &&
        !isFixture(`${name}/`) &&
        facts.files.kind(below) === 'directory'
      )
        folders.push({ path: below, depth: depth + 1 });
    }
  }
  for (const path of TOKEN_FILES.map((name) => `${facts.home}/${name}`))
    found.push(...knownIn(facts.files.text(path, MAX_SETTINGS_BYTES) ?? '', path));
  return [...new Map(found.map((secret) => [`${secret.path} ${secret.value}`, secret])).values()];
});

/** Also those further down in the project, and the user's own logins. */
export const allSecrets = (cwd: string, facts: Facts): readonly KnownSecret[] => everywhere(facts, cwd);
