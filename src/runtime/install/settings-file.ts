// Reads, edits and saves an agent's settings file.
import { mkdirSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import type { JSONPath } from 'jsonc-parser';
import { writeAtomically } from '../../base/atomic-write.js';
import { codeOf, messageOf, UserError } from '../../base/errors.js';
import { isFields } from '../../base/fields.js';
import { MB } from '../../base/units.js';
import { diskFiles } from '../../state/facts/files.js';
import { handlersIn, hookListsIn, runsShim } from '../../state/installation/entries.js';
import type { Registration } from '../../state/installation/record.js';
import { syntaxErrorIn, valueAt, withAdded, withRemoved } from './json-text.js';

const MAX_MB = 16;

const unusable = (file: string, cause: string): UserError =>
  new UserError(`Cannot use ${file}: ${cause}. It was left as it is; fix it and try again.`);

/** Undefined if the file is missing. */
export function readText(file: string): string | undefined {
  try {
    const stats = statSync(file);
    if (!stats.isFile()) throw new Error('it is not a regular file');
    if (stats.size > MAX_MB * MB) throw new Error(`it is larger than ${MAX_MB} MB`);
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(file));
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw unusable(file, error instanceof TypeError ? 'it is not saved as UTF-8' : messageOf(error));
  }
}

/** Undefined if the file is missing or blank. Throws, naming the place, if the agent could not read it either. */
export function readSettings(file: string, allowsComments: boolean): string | undefined {
  const text = readText(file);
  if (!text?.trim()) return undefined;
  const problem = syntaxErrorIn(text, allowsComments) ?? shapeErrorIn(valueAt(text, []));
  if (problem) throw unusable(file, problem);
  return text;
}

function shapeErrorIn(settings: unknown): string | undefined {
  if (!isFields(settings)) return 'it must hold a JSON object';
  return settings.hooks === undefined || isFields(settings.hooks) ? undefined : '"hooks" must be an object';
}

/** Writes through a symlink, as into a dotfiles repository, and keeps the file's mode. */
export function saveSettings(file: string, text: string): void {
  try {
    const real = diskFiles().realPath(file);
    mkdirSync(dirname(real), { recursive: true });
    writeAtomically(real, text, statSync(real, { throwIfNoEntry: false }));
  } catch (error) {
    throw new UserError(`Cannot write ${file}: ${messageOf(error)}. It was left as it is.`);
  }
}

export function withHooks(text: string, { entries, file }: Pick<Registration, 'entries' | 'file'>): string {
  let edited = valueAt(text, ['hooks']) ? text : withAdded(text, [], {}, 'hooks');
  for (const [event, entry] of Object.entries(entries)) {
    const list = valueAt(edited, ['hooks', event]);
    if (list !== undefined && !Array.isArray(list))
      throw new UserError(`Cannot use ${file}: "hooks.${event}" must be a list. It was left as it is.`);
    edited = list ? withAdded(edited, ['hooks', event], entry) : withAdded(edited, ['hooks'], [entry], event);
  }
  return edited;
}

/** Also removes what that leaves empty, unless it is among what was `found` there at install. */
export function withoutHooks(text: string, shim: string, found: readonly string[]): string {
  let edited = text;
  for (let path = ownPath(edited, shim); path; path = ownPath(edited, shim)) {
    edited = withRemoved(edited, path);
    for (const parent of [path.slice(0, 2), path.slice(0, 1)]) {
      const isEmpty = Object.keys(valueAt(edited, parent) ?? {}).length === 0;
      if (isEmpty && !found.includes(String(parent.at(-1)))) edited = withRemoved(edited, parent);
    }
  }
  return edited;
}

/** The first of Curfew's entries, or just its handler where the user has put others in the same group. */
function ownPath(text: string, shim: string): JSONPath | undefined {
  for (const [event, entries] of hookListsIn(valueAt(text, []))) {
    for (const [index, entry] of entries.entries()) {
      const handlers = handlersIn(entry) ?? [entry];
      const own = handlers.findIndex((handler) => runsShim(handler, shim));
      if (own >= 0) return handlers.length === 1 ? ['hooks', event, index] : ['hooks', event, index, 'hooks', own];
    }
  }
  return undefined;
}

/** Names `hooks` and its lists, as `withoutHooks` takes them. */
export const containersIn = (text: string): string[] =>
  valueAt(text, ['hooks']) ? ['hooks', ...hookListsIn(valueAt(text, [])).map(([event]) => event)] : [];
