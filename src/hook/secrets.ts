// The secrets whose values can be known on this machine, so that they are recognised with no name beside them.
import { join } from 'node:path';
import { secretSpans } from '../audit/secret-spans.js';
import type { Environment, Facts } from '../model/facts.js';
import { isSecretFile, isSecretVariable } from '../places/secrets.js';

const MAX_FILE_BYTES = 2 ** 20;

/** The values of secret variables, and the secrets in the project's own `.env` files. */
export function secretsAround(cwd: string, facts: Facts): string[] {
  const texts = [...new Set([cwd, ...facts.projectRoots.slice(0, 1)])]
    .flatMap((folder) =>
      facts.files
        .list(folder)
        .filter((name) => name.startsWith('.env'))
        .map((name) => join(folder, name)),
    )
    .filter((path) => isSecretFile({ resolved: true, path }, facts))
    .map((path) => facts.files.text(path, MAX_FILE_BYTES) ?? '');
  return [
    ...secretVariablesIn(facts.env),
    ...texts.flatMap((text) => secretSpans(text).map(({ start, end }) => text.slice(start, end))),
  ];
}

/** The daemon gives the calls of a session the same object. */
const secretVariables = new WeakMap<Environment, readonly string[]>();

function secretVariablesIn(env: Environment): readonly string[] {
  const values =
    secretVariables.get(env) ??
    Object.entries(env).flatMap(([name, value]) => (value && isSecretVariable(name, value) ? value : []));
  secretVariables.set(env, values);
  return values;
}
