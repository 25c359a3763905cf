// Notes, as keyed hashes, the secrets that a project has had and those that the agent made up for it.

import { basename } from 'node:path';
import { attempt } from '../../base/errors.js';
import type { Action, Call } from '../../core/model/call.js';
import type { Effect } from '../../core/model/effect.js';
import { allSecrets, secretsInFile, secretsNear } from '../../core/secrets/around.js';
import { secretsIn } from '../../core/secrets/redact.js';
import { secretSettingsIn } from '../../core/secrets/settings.js';
import { certainly, shapesIn } from '../../core/secrets/shapes.js';
import { isSettingsName } from '../../core/secrets/stores.js';
import { logPathIn } from '../../state/log/files.js';
import type { LogKey } from '../../state/log/head.js';
import type { ProjectSecrets } from '../../state/log/write/project-secrets.js';
import type { HookContext } from './context.js';
import { keyOf } from './secrets.js';

/** A shorter one is as likely a password for a test account, which belongs in the test. */
const MIN_SAID_LENGTH = 16;

/** So that a value is still known once its file has been moved or changed, or if only the user's prompt had it. */
export function rememberSecrets(context: HookContext): void {
  const { event, facts } = context;
  const said = event.kind === 'prompt' ? secretsIn(event.text).filter((value) => value.length >= MIN_SAID_LENGTH) : [];
  const values = [...secretsNear(event.cwd, facts).flatMap(({ value, path }) => (path ? value : [])), ...said];
  if (values.length > 0) remembering(context, (memory, key) => memory.remember(values, key));
}

/** The same for the secret files that a call touches. What it spells out for one is the agent's own invention. */
export function rememberSecretFiles({ actions, cwd }: Call, effects: readonly Effect[], context: HookContext): void {
  const { facts } = context;
  const touched = effects.flatMap((effect) => {
    const isOnFile = effect.kind === 'read' || effect.kind === 'write' || effect.kind === 'delete';
    const path = isOnFile && !effect.remote && effect.target.resolved ? effect.target.path : undefined;
    return path && isSettingsName(basename(path)) ? { path, isWritten: effect.kind === 'write' } : [];
  });
  if (touched.length === 0) return;
  const held = touched.flatMap(({ path }) => secretsInFile(path, facts)).map(({ value }) => value);
  const spelled = touched.some(({ isWritten }) => isWritten) ? actions.flatMap(valuesSpelledIn) : [];
  const typed = spelled.filter((value) => !allSecrets(cwd, facts).some((known) => known.value === value));
  if (held.length + typed.length === 0) return;
  remembering(context, (memory, key) => {
    memory.remember(held, key);
    memory.rememberTyped(typed, key);
  });
}

function valuesSpelledIn(action: Action): string[] {
  const text =
    action.kind === 'write'
      ? (action.content ?? '')
      : action.kind === 'shell'
        ? action.command.replaceAll('\\n', '\n')
        : '';
  // A token of a real service is never made up, wherever the agent got it.
  return secretSettingsIn(text)
    .map(({ start, end }) => text.slice(start, end))
    .filter((value) => !shapesIn(value).some((span) => certainly(value, span)));
}

/** A full or read-only disk must not change a verdict. Recording the event tells the user about it. */
function remembering(
  { history, stateDir, log }: HookContext,
  write: (memory: ProjectSecrets, key: LogKey) => void,
): void {
  attempt(() => {
    const key = keyOf(logPathIn(stateDir), log);
    if (key) write(history.secrets, key);
  });
}
