// The door between agents and the engine: one payload in, one reply out, whatever goes wrong in between.

import { join } from 'node:path';
import { type Fields, fieldsIn } from '../../base/fields.js';
import { noteLockedFiles } from '../../base/locked-files.js';
import type { EventDraft } from '../../core/model/event.js';
import { diskFiles } from '../../state/facts/files.js';
import { daemonFile } from '../../state/installation/daemon-files.js';
import { NO_SESSION } from '../../state/log/derived.js';
import { logPathIn } from '../../state/log/files.js';
import { LogWriter } from '../../state/log/write/writer.js';
import type { Adapter, HookOutput } from '../agents/adapter.js';
import type { Reply } from '../agents/events.js';
import { withinBudget } from './budget.js';
import { onCall } from './call.js';
import { noteWaiting } from './checkpoints.js';
import { type Handled, type HookContext, hookContextOf } from './context.js';
import { onFault } from './fault.js';
import { brokenPolicy, onEnded, onSession, subagentLink } from './lifecycle.js';
import { onPrompt, onPromptLeftWaiting } from './prompt.js';
import { type HookRequest, MAX_PAYLOAD_BYTES, PROBE_SESSION } from './request.js';
import { onBackgroundOutput, onResult } from './result.js';
import { rememberSecrets } from './secret-memory.js';
import { senderOf } from './sender.js';
import { onSettings } from './settings-change.js';
import { takeTurn } from './twins.js';
import { lines } from './wording.js';

export type { HookOutput, HookRequest };

/** Never throws, and reads neither this process's environment nor its folder. A resident caller can keep `log` open. */
export function handleHook(request: HookRequest, log?: LogWriter): HookOutput {
  const payload = parse(request.payload);
  const sender = senderOf(request, typeof payload === 'string' ? undefined : payload);
  if (!sender) {
    const stderr = `This Curfew does not know the agent "${request.agent}". The user can run \`curfew install-hook\`.\n`;
    return { stdout: '', stderr, exitCode: 2 };
  }
  const { adapter, event, isCopy } = sender;
  if (isCopy) return adapter.answer(event, {});
  const logPath = logPathIn(request.stateDir);
  const databases = [logPath, join(request.stateDir, 'undo/index.db')].flatMap((path) => [path, `${path}-shm`]);
  noteLockedFiles([...databases, daemonFile(request.stateDir, 'daemon.lock')]);
  const writer = log ?? new LogWriter(logPath);
  const turn = typeof payload === 'string' ? undefined : takeTurn({ ...request, event }, adapter, payload);
  try {
    return respond({ ...request, event, id: turn?.id ?? request.id }, payload, adapter, writer, turn !== undefined);
  } finally {
    turn?.lock?.close();
    if (!log) writer.close();
  }
}

function respond(
  request: HookRequest,
  parsed: Fields | string,
  adapter: Adapter,
  log: LogWriter,
  hasTwin: boolean,
): HookOutput {
  const payload = typeof parsed === 'string' ? undefined : parsed;
  let context: HookContext | undefined;
  let handled: Handled;
  try {
    handled = withinBudget(() => {
      const files = diskFiles();
      if (!payload) throw new Error(String(parsed));
      const event = adapter.translate(request.event, payload, request.env, files);
      context = event && hookContextOf(request, adapter, event, log, files);
      return context ? handle(context, request) : { entries: [] };
    });
  } catch (error) {
    handled = onFault(error, request, adapter, payload, context);
  }

  const named = request.pinned?.session ?? payload?.session_id;
  const eventContext = context?.eventContext ?? {
    session: typeof named === 'string' ? named : NO_SESSION,
    client: adapter.name,
  };
  const events =
    eventContext.session === PROBE_SESSION
      ? []
      : identified(handled.entries, request.id).map((entry) => ({ ...eventContext, ...entry }));
  // The second of two hooks stops and masks as the first did, but does not say it all again.
  const isSecond = hasTwin && events.length > 0 && events.every(({ id = '' }) => log.read((reader) => reader.has(id)));
  const said = isSecond ? { stop: handled.reply?.stop, output: handled.reply?.output } : handled.reply;
  const unlogged =
    events.length > 0 ? log.record(events, [...(context?.secrets ?? []), ...(handled.secrets ?? [])]) : undefined;
  const reply: Reply = { ...said, toUser: lines(said?.toUser, unlogged) };
  const output = adapter.answer(request.event, reply, payload);
  if (context?.policy.logLevel !== 'debug') return output;
  return { ...output, stderr: `${output.stderr}curfew: ${request.event} ${JSON.stringify(reply.stop ?? 'pass')}\n` };
}

/** The log takes each id once, so a run that is repeated adds only what is new. */
function identified(entries: readonly EventDraft[], id: string | undefined): readonly EventDraft[] {
  if (id === undefined) return entries;
  const counts = new Map<string, number>();
  return entries.map((entry) => {
    if (entry.id) return entry;
    const count = counts.get(entry.kind) ?? 0;
    counts.set(entry.kind, count + 1);
    return { ...entry, id: `${id}-${entry.kind}${count || ''}` };
  });
}

/** The payload's fields, or what is wrong with it. */
function parse(payload: string | undefined): Fields | string {
  if (payload === undefined || Buffer.byteLength(payload) > MAX_PAYLOAD_BYTES)
    return `the payload is larger than ${MAX_PAYLOAD_BYTES / 2 ** 20} MB`;
  // The parser's own message would quote the payload, secrets and all.
  const fields = fieldsIn(payload.replace(/^\uFEFF/, ''));
  return fields ?? (payload.trim() === '' ? 'the payload is empty' : 'the payload is not a JSON object');
}

function handle(context: HookContext, request: HookRequest): Handled {
  const { reply, entries, secrets } = dispatch(context, request);
  const broken = brokenPolicy(context);
  const news = context.eventContext.session === PROBE_SESSION ? undefined : context.daemon?.watchLimits(context);
  return {
    reply: { ...reply, toAgent: lines(reply?.toAgent, news), toUser: lines(reply?.toUser, broken.reply?.toUser, news) },
    entries: [...subagentLink(context), ...entries, ...broken.entries],
    secrets,
  };
}

function dispatch(context: HookContext, { caller }: HookRequest): Handled {
  const { event } = context;
  switch (event.kind) {
    case 'call':
      return onCall(event, context, caller);
    case 'result':
      return onResult(event, context);
    case 'background':
      return onBackgroundOutput(event.text, context);
    case 'ended':
      return onEnded(event.calls, context);
    case 'session':
      return onSession(event, context);
    case 'settings':
      return onSettings(event.file, context);
    case 'prompt':
      rememberSecrets(context);
      return onPrompt(event, context, caller);
    case 'permission':
      if (event.waiting) return onPromptLeftWaiting(context);
      noteWaiting(event.tool, context);
      return { entries: [{ kind: 'permission', tool: event.tool }] };
    case 'subagent':
      return { entries: [{ kind: 'subagent', phase: event.phase, type: event.subagent?.type }] };
  }
}
