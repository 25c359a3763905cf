// The values that say where a command is pointed. They may hold passwords, so only hosts and names leave this folder.

import { posix } from 'node:path';
import { rememberedFor } from '../../../base/remembered.js';
import type { FileFacts } from '../../model/files.js';
import { fill, holesIn, isFromSecretFile } from '../../shell/holes.js';
import type { Invocation } from '../program.js';

const MAX_BYTES = 256 * 1024;
const ASSIGNMENT = /^\ufeff?[ \t]*(?:export[ \t]+)?([A-Za-z_]\w*)[ \t]*=[ \t]*["']?([^\s"']*)/gm;

/** Looks at a file without that being a read by the call. */
export function peek(call: Invocation, path: string): string | undefined {
  const target = call.target(path.replace(/^~(?=\/)/, () => call.facts.home));
  return target.resolved ? call.facts.files.text(target.path, MAX_BYTES) : undefined;
}

/** The variables of an env file in the working folder, or else in the project's root. */
export function envFile(call: Invocation, path: string): ReadonlyMap<string, string> {
  const [root = '.'] = call.facts.projectRoots;
  const text = peek(call, path) ?? (/^[~/]/.test(path) ? undefined : peek(call, posix.join(root, path)));
  return new Map([...(text ?? '').matchAll(ASSIGNMENT)].map(([, name = '', value = '']) => [name, value]));
}

/** The env files that the call has loaded so far. */
export const loadedFiles = (call: Invocation): string[] => holesIn(call.env('__') ?? '').map(({ label }) => label);

/** Set for a command whose variables come from a service, to the production settings chosen there: `doppler run -c prd`. */
export const CHOSEN_SETTINGS = '__SETTINGS';

/** The names of whatever has given the command its variables. */
export const settingsSources = (call: Invocation): string[] => [...loadedFiles(call), call.env(CHOSEN_SETTINGS) ?? ''];

/** Puts back the values that analysis keeps hidden. A variable that nothing sets is looked for in `.env`. */
export function withValues(call: Invocation, text: string): string {
  return fill(text, ({ kind, label }) => {
    // As in `psql $(grep DATABASE_URL .env | cut -d= -f2)`.
    if (isFromSecretFile({ kind })) return envFile(call, label).get('DATABASE_URL');
    const name = /^\$\{?(\w+)\}?$/.exec(label)?.[1];
    if (name === undefined || call.remote !== undefined) return undefined;
    const inFile = (file: string): string | undefined => envFile(call, file).get(name);
    return loadedFiles(call).map(inFile).find(Boolean) ?? call.facts.env[name] ?? inFile('.env');
  });
}

export function variable(call: Invocation, name: string): string | undefined {
  const value = call.env(name);
  return value ? withValues(call, value) : undefined;
}

const selections = rememberedFor((_files: FileFacts) => new Map<string, string>());

/** What earlier steps of the call have chosen, as `kubectl config use-context` does. Each call has its own `files`. */
export const selected = ({ facts }: Invocation): Map<string, string> => selections(facts.files);
