// An agent's own file tools have no standard error to be told on, and get only an errno. Its hook adds the reason.
import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { attempt } from '../../../base/errors.js';
import { fieldsIn } from '../../../base/fields.js';
import type { Action } from '../../../core/model/call.js';
import type { HookOutput, HookRequest } from '../../../guard/hook/index.js';
import { senderOf } from '../../../guard/hook/sender.js';
import { diskFiles } from '../../../state/facts/files.js';
import { explain, objected } from '../observation.js';
import { type Places, placeOf } from '../view/view.js';

const ACTS: Partial<Record<Action['kind'], 'read' | 'write' | 'delete'>> = {
  read: 'read',
  list: 'read',
  search: 'read',
  write: 'write',
  delete: 'delete',
};

/** `output` is the hook's own answer, which stands if it says anything. */
export function withExplanation(output: HookOutput, request: HookRequest, places: Places): HookOutput {
  const loaded = request.pinned?.policy;
  const payload = fieldsIn(request.payload);
  const sender = senderOf(request, payload);
  if (!payload || !sender || sender.isCopy || loaded?.policy.mode !== 'enforce') return output;
  const { adapter, event } = sender;
  if (!adapter.gates.includes(event) || !isDeepStrictEqual(output, adapter.answer(event, {}))) return output;
  const files = diskFiles();
  const happening = attempt(() => adapter.translate(event, payload, request.env, files));
  if (happening?.kind !== 'call') return output;

  const refusals = happening.call.actions.flatMap((action) => {
    const act = ACTS[action.kind];
    if (!act || !('path' in action)) return [];
    const target = files.realPath(resolve(happening.call.cwd, action.path));
    const { access, objection, unwritable = objection } = placeOf(places, target);
    const why = act === 'read' ? access === 'none' && objection : access !== 'write' && unwritable;
    return why ? [objected({ act, target }, why, loaded.policy)] : [];
  });
  if (refusals.length === 0) return output;
  return adapter.answer(event, { toAgent: refusals.map((refusal) => `Curfew ${explain(refusal)}`).join('\n') });
}
