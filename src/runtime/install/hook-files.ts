// Hooks an agent through scripts or a plugin that are wholly Curfew's, in a folder that also holds the user's.
import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt, UserError } from '../../base/errors.js';
import type { HookFiles } from '../../guard/agents/adapter.js';
import { diskFiles } from '../../state/facts/files.js';
import { WRITTEN_BY_CURFEW } from '../../state/installation/entries.js';
import { readText, saveSettings } from './settings-file.js';
import { hookCommands, type Inspection, type Plan, type Wiring } from './wiring.js';

const isOwn = (text: string | undefined): boolean =>
  text?.split('\n', 2).some((line) => line.includes(WRITTEN_BY_CURFEW)) ?? false;

/** Each of Curfew's files, as it should be and as it is. */
const sourcesFor = (settings: HookFiles, wiring: Wiring) =>
  Object.entries(settings.sources(hookCommands(wiring))).map(([name, wanted]) => {
    const path = join(dirname(wiring.file), name);
    return { path, wanted, current: readText(path) };
  });

/** Curfew's files in the folder of `file`, whichever version wrote them. */
export const ownFilesBeside = (file: string): string[] =>
  diskFiles()
    .list(dirname(file))
    .map((name) => join(dirname(file), name))
    .filter((path) => isOwn(attempt(() => readText(path))));

export function planFiles(settings: HookFiles, wiring: Wiring): Plan {
  const sources = sourcesFor(settings, wiring);
  const taken = sources.find(({ current }) => current?.trim() && !isOwn(current));
  if (taken)
    throw new UserError(
      `Cannot use ${taken.path}: Curfew did not write it. It was left as it is; rename it and try again.`,
    );
  const ownFiles = sources.map(({ path }) => path);
  const outdated = sources.filter(({ current, wanted }) => current !== wanted);
  const leftOver = ownFilesBeside(wiring.file).filter((path) => !ownFiles.includes(path));
  return {
    record: { entries: {}, found: [], ownFiles },
    apply() {
      for (const { path, wanted } of outdated) saveSettings(path, wanted);
      for (const path of leftOver) rmSync(path);
      return outdated.length + leftOver.length > 0;
    },
  };
}

export function inspectFiles(settings: HookFiles, wiring: Wiring): Inspection {
  const wrong = sourcesFor(settings, wiring).find(({ current, wanted }) => current !== wanted);
  if (!wrong) return {};
  if (wrong.current !== undefined) return { fault: `${wrong.path} was changed, or is from another version of Curfew.` };
  return { fault: `${wrong.path === wiring.file ? 'Not guarded: ' : ''}${wrong.path} is missing.` };
}
