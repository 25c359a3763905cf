// A call that could not be judged does not run, unless the user only asked to observe.

import { messageOf } from '../../base/errors.js';
import type { Fields } from '../../base/fields.js';
import { printable } from '../../base/text.js';
import { redact } from '../../core/secrets/redact.js';
import type { Adapter } from '../agents/adapter.js';
import { withinBudget } from './budget.js';
import type { HookRequest } from './request.js';
import { bareResult } from './result.js';
import { type Handled, policyFor, type Scene } from './scene.js';

const FIX =
  'Try a shorter or simpler call. If it happens again, the user can run `curfew doctor`, or `curfew uninstall-hook`.';

export function onFault(
  error: unknown,
  request: HookRequest,
  adapter: Adapter,
  payload?: Fields,
  scene?: Scene,
): Handled {
  const cause = printable(redact(messageOf(error), 500, scene?.secrets));
  // An event that the adapter does not know might be a gate.
  const refused = !adapter.notifications.includes(request.event) && !isObserving(request, scene);
  const tool = typeof payload?.tool_name === 'string' ? payload.tool_name : undefined;
  return {
    entries: [
      ...(scene?.event.kind === 'result' ? [bareResult(scene.event)] : []),
      { kind: 'fault', message: `${request.event}: ${cause}`, tool, refused },
    ],
    reply: refused
      ? {
          stop: { verdict: 'deny', reason: `Curfew refused this call because it could not check it: ${cause}. ${FIX}` },
        }
      : { toUser: `Curfew could not handle ${request.event}: ${cause}. Run \`curfew doctor\`.` },
  };
}

function isObserving(request: HookRequest, scene: Scene | undefined): boolean {
  try {
    const { policy } = scene ?? withinBudget(() => policyFor(request, []));
    return policy.mode === 'observe';
  } catch {
    return false;
  }
}
