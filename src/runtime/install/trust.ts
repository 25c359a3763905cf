// Keeps an agent's record of the hooks that it trusts in step with Curfew's edits to them.
import { lstatSync, rmSync } from 'node:fs';
import { messageOf, UserError } from '../../base/errors.js';
import type { HookList } from '../../guard/agents/adapter.js';
import { diskFiles } from '../../state/facts/files.js';
import { runsShim } from '../../state/installation/entries.js';
import { valueAt } from './json-text.js';
import { readText, saveSettings } from './settings-file.js';

interface Edit {
  readonly file: string;
  readonly shim: string;
  /** The settings' text. */
  readonly before: string;
  readonly after: string;
  /** Curfew made the record, which goes again once it is empty. */
  readonly createdTrust?: boolean;
}

export function updateTrust({ trust }: HookList, { file, shim, before, after, createdTrust }: Edit): void {
  if (!trust) return;
  const record = trust.file(file);
  const current = readText(record) ?? '';
  let edited: string;
  try {
    edited = trust.rewritten(current, {
      file,
      before: valueAt(before, []),
      after: valueAt(after, []),
      isOwn: (handler) => runsShim(handler, shim),
      files: diskFiles(),
    });
  } catch (error) {
    throw new UserError(
      `${file} was changed, but the trust in its hooks could not be recorded in ${record}: ${messageOf(error)}. ` +
        'Review them with /hooks in the agent; until then they do not run.',
    );
  }
  if (edited === current) return;
  if (edited === '' && createdTrust && lstatSync(record).isFile()) rmSync(record);
  else saveSettings(record, edited);
}
