// Cline runs each script in its hooks folder that is named after an event.
import { profile } from '../../../core/model/agents/cline.js';
import { WRITTEN_BY_CURFEW } from '../../../state/installation/entries.js';
import type { HookCommand, HookFiles } from '../adapter.js';
import { commandLineWithDeadline } from '../command.js';
import { inUserFolder } from '../protocol.js';

/** Ends the whole run. */
export const cancellation = (reason: string) => ({ cancel: true, errorMessage: reason });

/** The ending leaves the plain name to the user's own hook. */
const nameOf = (event: string): string => `${event}.bash`;

const script = (command: HookCommand): string =>
  `#!/bin/bash -p\n# ${WRITTEN_BY_CURFEW}\n${commandLineWithDeadline(command, cancellation)}\n`;

export const settings: HookFiles = {
  file: (env) => inUserFolder(profile, env, `hooks/${nameOf('PreToolUse')}`),
  sources: (commands) => Object.fromEntries(commands.map((command) => [nameOf(command.event), script(command)])),
  offSwitches({ env, files }) {
    const file = settings.file(env);
    const link = { file, what: 'is a symbolic link, which Cline does not run', fix: 'Replace the link with a copy.' };
    return files.kind(file) === 'symlink' ? [link] : [];
  },
  caveat: 'Cline does not show "Curfew is on", and refusing an MCP tool ends its run. `curfew report` says why.',
};
