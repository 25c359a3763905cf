// Claude Code watches the files that it has edited or printed, and shows the model the lines around each later change.
// No hook sees that, so nothing there can be masked. These keep it from watching a file with a secret.
import { resolve } from 'node:path';
import type { Fields } from '../../base/fields.js';
import type { Call } from '../../core/model/call.js';
import type { Decision } from '../../core/model/decision.js';
import type { Target } from '../../core/model/target.js';
import { display } from '../../core/places/names.js';
import { holdsMaskedValue } from '../../core/secrets/mask.js';
import { isSecretFile } from '../../core/secrets/stores.js';
import type { HookContext } from './context.js';

const MAX_SEARCHED = 5;

/** A command may show none of a file's secrets, or show them masked, and still start the watch. */
export function unwatchedInput(
  call: Call,
  { effects }: Decision,
  { adapter, policy, facts }: HookContext,
): Fields | undefined {
  const input = policy.mode === 'enforce' ? adapter.unwatched?.(call) : undefined;
  if (!input) return undefined;
  const read = effects.flatMap((effect) => (effect.kind === 'read' ? effect.target : []));
  const holdsOne = (target: Target): boolean => target.resolved && holdsMaskedValue(target.path, call, facts);
  return read.some((target) => isSecretFile(target, facts)) || read.slice(0, MAX_SEARCHED).some(holdsOne)
    ? input
    : undefined;
}

/** Reading a file ends the watch that an edit began, so the edit itself need not be stopped. */
export function adviceAfterEdit(call: Call, { adapter, facts }: HookContext): string | undefined {
  const edit = adapter.profile.showsEdits ? call.actions.find((action) => action.kind === 'write') : undefined;
  if (edit?.how !== 'edit') return undefined;
  const path = resolve(call.cwd, edit.path);
  if (!holdsMaskedValue(path, call, facts)) return undefined;
  return `${display({ resolved: true, path }, facts)} holds a secret. When you have finished editing it, and before you run anything, use the Read tool on it once (limit: 1 is enough). Otherwise its next change would show you the secret unmasked.`;
}
