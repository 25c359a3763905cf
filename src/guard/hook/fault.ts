// A call that could not be judged does not run, unless the user only asked to observe.

import { messageOf } from '../../base/errors.js';
import type { Fields } from '../../base/fields.js';
import { printable } from '../../base/text.js';
import { redact } from '../../core/secrets/redact.js';
import type { Adapter } from '../agents/adapter.js';
import { withinBudget } from './budget.js';
import { type Handled, type HookContext, hookPolicy } from './context.js';
import type { HookRequest } from './request.js';
import { bareResult } from './result.js';

const FIX =
  'Try a shorter or simpler call. If it happens again, the user can run `curfew doctor`, or `curfew uninstall-hook`.';

export function onFault(
  error: unknown,
  request: HookRequest,
  adapter: Adapter,
  payload?: Fields,
  context?: HookContext,
): Handled {
  const cause = printable(redact(messageOf(error), 500, context?.secrets));
  // An event that the adapter does not know might be a gate.
  const refused = !adapter.notifications.includes(request.event) && !isObserving(request, context);
  const tool = typeof payload?.tool_name === 'string' ? payload.tool_name : undefined;
  return {
    entries: [
      ...(context?.event.kind === 'result' ? [bareResult(context.event)] : []),
      { kind: 'fault', message: `${request.event}: ${cause}`, tool, refused },
    ],
    reply: refused
      ? {
          stop: { verdict: 'deny', reason: `Curfew refused this call because it could not check it: ${cause}. ${FIX}` },
        }
      : { toUser: `Curfew could not handle ${request.event}: ${cause}. Run \`curfew doctor\`.` },
  };
}

function isObserving(request: HookRequest, context: HookContext | undefined): boolean {
  try {
    const { policy } = context ?? withinBudget(() => hookPolicy(request));
    return policy.mode === 'observe';
  } catch {
    return false;
  }
}
