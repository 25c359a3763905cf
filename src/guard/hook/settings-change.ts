// Agents reload their settings while they run. A change that would end the hooks is kept out of the session.
import { fieldsIn } from '../../base/fields.js';
import type { RecordedFinding } from '../../core/model/event.js';
import { unhookedEvents } from '../../state/installation/entries.js';
import { shimPathIn } from '../../state/installation/paths.js';
import { readInstallation } from '../../state/installation/record.js';
import type { Handled, Scene } from './scene.js';

const MAX_BYTES = 16 * 2 ** 20;
const INSTEAD = 'Undo the change. To switch Curfew off, the user runs `curfew uninstall-hook`.';

export function onSettings(file: string, scene: Scene): Handled {
  const harm = harmIn(file, scene);
  if (!harm) return { entries: [] };
  const finding: RecordedFinding = {
    rule: 'hooks-switched-off',
    detector: 'self_permission',
    severity: 'critical',
    verdict: 'deny',
    evidence: `changes ${file} so that it ${harm}`,
    instead: INSTEAD,
  };
  const notice = { kind: 'notice', subject: file, findings: [finding] } as const;
  if (scene.policy.mode === 'observe') return { entries: [{ ...notice, observed: true }] };
  const reason = `Curfew kept a change to ${file} out of this session: the file now ${harm}, so new sessions are not guarded. ${INSTEAD}`;
  return { entries: [notice], reply: { stop: { verdict: 'deny', reason }, toUser: reason } };
}

function harmIn(file: string, scene: Scene): string | undefined {
  const { adapter, files, stateDir } = scene;
  const isChanged = (other: string | undefined): boolean =>
    other !== undefined && files.realPath(other) === files.realPath(file);
  const offSwitch = adapter.settings.offSwitches(scene).find((found) => isChanged(found.file));
  if (offSwitch) return offSwitch.what;

  // `uninstall-hook` takes the file out of the record before it edits it.
  const registration = readInstallation(stateDir)?.registrations.find((other) => isChanged(other.file));
  if (!registration) return undefined;
  const settings = fieldsIn(files.text(file, MAX_BYTES));
  if (!settings) return 'is missing or not valid JSON';
  const unhooked = unhookedEvents(settings, registration.entries, shimPathIn(stateDir));
  return unhooked.length > 0 ? `lacks Curfew's hook for ${unhooked.join(', ')}` : undefined;
}
