// A result with no decision before it means that the agent is not running the hook that can stop a call.
// This holds for any release of any agent, whatever made it skip the hook.
import { attempt } from '../../base/errors.js';
import { sha256 } from '../../base/hash.js';
import { printable } from '../../base/text.js';
import { noteUnjudged } from '../../state/installation/unjudged.js';
import type { AfterCall } from '../agents/events.js';
import type { Handled, HookContext } from './context.js';

/** The user hears of it after every such call, and the log once a session. Some agents show the user nothing. */
export function unjudgedCall(event: AfterCall, context: HookContext): Handled {
  if (wasJudged(event, context)) return { entries: [] };
  const { adapter, eventContext, stateDir } = context;
  const { session } = eventContext;
  attempt(() => noteUnjudged(stateDir, adapter.name, session));
  const cause = `${adapter.title} ran ${printable(event.call.tool)} without asking Curfew first`;
  const warning = `Curfew is NOT guarding this session: ${cause}. Run \`curfew doctor\`, then start a new session.`;
  return {
    reply: { toUser: warning, toAgent: `Tell the user this now: ${warning}` },
    entries: [
      { id: `unjudged-${sha256(session)}`, kind: 'fault', message: `${cause}, so the session was not guarded.` },
    ],
  };
}

/** A log that cannot be read, or that has lost events, is reported as such and proves nothing here. */
function wasJudged({ callId, call }: AfterCall, { log, eventContext: { session } }: HookContext): boolean {
  const tool = `"tool":${JSON.stringify(call.tool)}`;
  const subject = callId === undefined ? tool : `"callId":${JSON.stringify(callId)}`;
  const found = log.read(
    (reader) =>
      reader.latest(session, ['call'], 1, subject).length > 0 || reader.latest(session, ['fault'], 1, tool).length > 0,
  );
  return found ?? true;
}
