import { isKnown } from '../../../shell/holes.js';
import { patchActions } from '../../patch.js';
import type { Invocation, ProgramTable } from '../../program.js';

/** Codex's editing tool is also a program, which takes the patch as its argument or its input. */
function applyPatch(call: Invocation): void {
  const patch = call.filled(call.args[0] ?? call.piped ?? '');
  const actions = patchActions(patch);
  if (actions.length === 0 && !isKnown(patch))
    call.emit({ kind: 'unknown', what: 'applies a patch that cannot be resolved', mayDestroy: true });
  for (const action of actions) {
    if (action.kind === 'write') call.write(action.path, action.content, { how: action.how }, action.replaces);
    else if (action.kind === 'delete') call.remove(action.path);
    else call.run(['mv', '-T', '--', action.from, action.to]);
  }
}

export const patches: ProgramTable = { 'apply_patch applypatch': applyPatch };
