// Agents reload their settings while they run. A change that would end the hooks is kept out of the session.

import { fieldsIn } from '../../base/fields.js';
import { raise } from '../../core/rules/raise.js';
import { hooksSwitchedOff } from '../../core/rules/raised.js';
import { unhookedEvents } from '../../state/installation/entries.js';
import { shimPathIn } from '../../state/installation/paths.js';
import { readInstallation } from '../../state/installation/record.js';
import { recordedFinding } from '../../state/log/write/describe.js';
import type { Handled, HookContext } from './context.js';

const MAX_BYTES = 16 * 2 ** 20;
const INSTEAD = 'Undo the change. To switch Curfew off, the user runs `curfew uninstall-hook`.';

export function onSettings(file: string, context: HookContext): Handled {
  const harm = harmIn(file, context);
  if (!harm) return { entries: [] };
  const match = { evidence: `changes ${file} so that it ${harm}`, instead: INSTEAD };
  const finding = recordedFinding(raise(hooksSwitchedOff, match, context.policy));
  const notice = { kind: 'notice', subject: file, findings: [finding] } as const;
  if (finding.verdict === 'pass') return { entries: [notice] };
  if (context.policy.mode === 'observe') return { entries: [{ ...notice, observed: true }] };
  const reason = `Curfew kept a change to ${file} out of this session: the file now ${harm}, so new sessions are not guarded. ${INSTEAD}`;
  return { entries: [notice], reply: { stop: { verdict: 'deny', reason }, toUser: reason } };
}

function harmIn(file: string, context: HookContext): string | undefined {
  const { adapter, files, stateDir } = context;
  const isChanged = (other: string | undefined): boolean =>
    other !== undefined && files.realPath(other) === files.realPath(file);
  const offSwitch = adapter.settings.offSwitches(context).find((found) => isChanged(found.file));
  if (offSwitch) return offSwitch.what;

  // `uninstall-hook` takes the file out of the record before it edits it.
  const registration = readInstallation(stateDir)?.registrations.find((other) => isChanged(other.file));
  if (!registration) return undefined;
  const settings = fieldsIn(files.text(file, MAX_BYTES));
  if (!settings) return 'is missing or not valid JSON';
  const unhooked = unhookedEvents(settings, registration.entries, shimPathIn(stateDir));
  return unhooked.length > 0 ? `lacks Curfew's hook for ${unhooked.join(', ')}` : undefined;
}
