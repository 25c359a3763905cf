// The events around tool calls: sessions, subagents, and calls that never ran.

import { sha256 } from '../../base/hash.js';
import { printable } from '../../base/text.js';
import type { EventDraft, JsonObject } from '../../core/model/event.js';
import { removeLeftovers } from '../../state/installation/leftovers.js';
import { readInstallation } from '../../state/installation/record.js';
import { logSizeNotices } from '../../state/log/growth.js';
import { explainedErrors } from '../../state/policy/resolve.js';
import type { EndedCall, SessionChange, SubagentLink } from '../agents/events.js';
import { lookAtProject, noteEnded } from './checkpoints.js';
import { childEventId, type Handled, type HookContext } from './context.js';
import { lines } from './wording.js';

/** A session that does not start with this line is not guarded. */
export function onSession({ phase, reason, model, task }: SessionChange, context: HookContext): Handled {
  const entries: EventDraft[] = [{ kind: 'session', phase, reason, model }];
  if (task) entries.push({ id: `task-${sha256(context.eventContext.session + task)}`, kind: 'prompt', text: task });
  const uncovered = lookAtProject(phase, context);
  if (phase === 'end') return { entries };
  removeLeftovers(context.stateDir);
  const observing = context.policy.mode === 'observe';
  const greeting = observing ? 'Curfew is on, in observe mode: it records, and blocks nothing.' : 'Curfew is on.';
  const file = context.adapter.settings.file(context.env);
  const installation = readInstallation(context.stateDir);
  const registration = installation?.registrations.find((other) => other.file === file);
  const stale =
    registration?.failClosed === observing
      ? `Its hooks were registered to fail ${observing ? 'closed' : 'open'}. Run \`curfew install-hook\` to match the mode.`
      : undefined;
  const notices = [
    ...uncovered,
    ...logSizeNotices(context.stateDir),
    ...context.notices,
    ...(context.daemon?.unserved(context) ?? []),
  ];
  return { entries, reply: { toUser: lines(greeting, stale, ...notices.map(printable)) } };
}

/** The user hears of it at every call, and the log once a session. */
export function brokenPolicy({ errors, event, eventContext }: HookContext): Handled {
  const isDue = event.kind === 'call' || (event.kind === 'session' && event.phase === 'start');
  if (errors.length === 0 || !isDue) return { entries: [] };
  const message = explainedErrors({ errors })
    .flatMap((problem) => problem.split('\n').map(printable))
    .join('\n');
  return {
    reply: { toUser: `Curfew's policy has a problem. ${message}` },
    entries: [{ id: `policy-${sha256(eventContext.session + message)}`, kind: 'fault', message }],
  };
}

/** Once for each subagent, as soon as the agent has written down where it came from. */
export function subagentLink({ event, eventContext, log }: HookContext): EventDraft[] {
  const { subagent } = event;
  if (!subagent || event.kind === 'result') return [];
  const { startedBy, type } = subagent;
  const id = startedBy ? childEventId(subagent.id) : `link-${sha256(`${eventContext.session} ${subagent.id}`)}`;
  if (log.read((reader) => reader.has(id))) return [];
  const isNested = startedBy && log.read((reader) => reader.has(childEventId(startedBy)));
  const link: SubagentLink | undefined = startedBy ? { parent: isNested ? startedBy : undefined } : subagent.link?.();
  return link ? [{ id, kind: 'subagent', phase: 'link', ...link, type: link.type ?? type }] : [];
}

/** A call that ended without a result, and that Curfew did not refuse, was refused by the agent or the user. */
export function onEnded(calls: readonly EndedCall[], context: HookContext): Handled {
  const entries = calls.flatMap((call): EventDraft[] => {
    const { callId, tool, by, message, input } = call;
    const last = context.history.lastWordOn(callId);
    if (last && (last.kind !== 'call' || last.outcome === 'refused')) return [];
    if (last) noteEnded(call, context);
    // Only a refusal's own text is kept: any other might be the output of a call whose result went unrecorded.
    const said = by === 'other' ? undefined : message;
    return [{ kind: 'refusal', callId, tool, by, message: said, input: last ? undefined : (input as JsonObject) }];
  });
  return { entries };
}
