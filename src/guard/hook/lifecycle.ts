// The events around tool calls: sessions, subagents, and calls that never ran.

import { sha256 } from '../../base/hash.js';
import { printable } from '../../base/text.js';
import type { Entry, JsonObject, SessionEvent } from '../../core/model/event.js';
import { unserved } from '../../runtime/daemon/unserved.js';
import { readInstallation } from '../../state/installation/record.js';
import type { EndedCall, SubagentLink } from '../agents/events.js';
import { childEventId, type Handled, type Scene } from './scene.js';
import { lines } from './wording.js';

/** A session that does not start with this line is not guarded. */
export function onSession({ phase, reason, model }: SessionEvent, scene: Scene): Handled {
  const entries: Entry[] = [{ kind: 'session', phase, reason, model }];
  if (phase === 'end') return { entries };
  const observing = scene.policy.mode === 'observe';
  const greeting = observing ? 'Curfew is on, in observe mode: it records, and blocks nothing.' : 'Curfew is on.';
  const file = scene.adapter.settings.file(scene.env);
  const installation = readInstallation(scene.stateDir);
  const registration = installation?.registrations.find((other) => other.file === file);
  const stale =
    registration?.failClosed === observing
      ? `Its hooks were registered to fail ${observing ? 'closed' : 'open'}. Run \`curfew install-hook\` to match the mode.`
      : undefined;
  const notices = [
    ...scene.notices,
    ...(installation?.daemon ? unserved(scene.stateDir, scene.policy, scene.env) : []),
  ];
  return { entries, reply: { toUser: lines(greeting, stale, ...notices.map(printable)) } };
}

/** The user hears of it at every call, and the log once a session. */
export function brokenPolicy({ problems, event, context }: Scene): Handled {
  const isDue = event.kind === 'call' || (event.kind === 'session' && event.phase === 'start');
  if (problems.length === 0 || !isDue) return { entries: [] };
  const message = problems.flatMap((problem) => problem.split('\n').map(printable)).join('\n');
  return {
    reply: { toUser: `Curfew's policy has a problem. ${message}` },
    entries: [{ id: `policy-${sha256(context.session + message)}`, kind: 'fault', message }],
  };
}

/** Once for each subagent, as soon as the agent has written down where it came from. */
export function subagentLink({ event, context, log }: Scene): Entry[] {
  const { subagent } = event;
  if (!subagent || event.kind === 'result') return [];
  const { startedBy, type } = subagent;
  const id = startedBy ? childEventId(subagent.id) : `link-${sha256(`${context.session} ${subagent.id}`)}`;
  if (log.read((reader) => reader.has(id))) return [];
  const isNested = startedBy && log.read((reader) => reader.has(childEventId(startedBy)));
  const link: SubagentLink | undefined = startedBy ? { parent: isNested ? startedBy : undefined } : subagent.link?.();
  return link ? [{ id, kind: 'subagent', phase: 'link', ...link, type: link.type ?? type }] : [];
}

/** A call that ended without a result, and that Curfew did not refuse, was refused by the agent or the user. */
export function onEnded(calls: readonly EndedCall[], { history }: Scene): Handled {
  const entries = calls.flatMap(({ callId, tool, by, message, input }): Entry[] => {
    const last = history.lastWordOn(callId);
    if (last && (last.kind !== 'call' || last.outcome === 'refused')) return [];
    // Only a refusal's own text is kept: any other might be the output of a call whose result went unrecorded.
    const said = by === 'other' ? undefined : message;
    return [{ kind: 'refusal', callId, tool, by, message: said, input: last ? undefined : (input as JsonObject) }];
  });
  return { entries };
}
