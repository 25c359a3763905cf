// The checkpoints around the events that a hook hears of.

import { resolve } from 'node:path';
import { sha256 } from '../../base/hash.js';
import { printable } from '../../base/text.js';
import type { Call } from '../../core/model/call.js';
import type { EventDraft } from '../../core/model/event.js';
import { isScannable } from '../../core/places/zones.js';
import { abandonSteps, cancelStep, checkpointProject, endStep, markWaiting } from '../../state/checkpoints/index.js';
import { mayHaveWritten } from '../../state/checkpoints/scope.js';
import { type StoreOptions, storeOptionsOf } from '../../state/checkpoints/store.js';
import type { AfterCall, EndedCall } from '../agents/events.js';
import { aftermathOf } from '../judge/aftermath.js';
import { LOOKING_MS } from '../judge/protection.js';
import type { HookContext } from './context.js';
import { PROBE_SESSION } from './request.js';

export const hookStoreOptions = (context: HookContext): StoreOptions =>
  storeOptionsOf(context, { watcher: context.watcher, deadline: context.started + LOOKING_MS });

/** Tells apart the parallel calls of an agent that gives them no ids. Their other fields may change on the way. */
export function standInId({ tool, cwd, actions }: Call): string {
  const subjects = actions.map((action) =>
    action.kind === 'shell' ? action.command : 'path' in action ? resolve(cwd, action.path) : '',
  );
  return sha256([tool, ...subjects].join('\0'));
}

/** What the call changed, for the log, and the warning if that was a loss. */
export function lookAfterCall(
  { call, callId, durationMs }: AfterCall,
  context: HookContext,
): { entries: EventDraft[]; warning?: string } {
  if (!mayHaveWritten(call)) return { entries: [] };
  const key = { session: context.eventContext.session, callId: callId ?? standInId(call) };
  const { event, warning } = aftermathOf(endStep(hookStoreOptions(context), key, { durationMs }), context);
  return { entries: event ? [{ ...event, callId, tool: call.tool }] : [], warning };
}

/** Returns what to tell the user. Whatever the main agent had open is over by now. */
export function lookAtProject(moment: 'start' | 'prompt' | 'end', context: HookContext): string[] {
  const { eventContext, facts } = context;
  const { session, agent } = eventContext;
  if (session === PROBE_SESSION || agent !== undefined) return [];
  const options = hookStoreOptions(context);
  if (moment !== 'start')
    abandonSteps(options, (step) => step.session === session && (moment === 'end' || !step.details.agent));
  if (moment === 'end') return [];
  const root = facts.projectRoots.slice(0, 1).find((folder) => isScannable(folder, facts));
  return checkpointProject(options, root, session, moment).map(printable);
}

export function noteWaiting(tool: string, context: HookContext): void {
  markWaiting(hookStoreOptions(context), context.eventContext.session, tool);
}

/** For a call that ended without a result. Unless someone refused it, it may have run in part. */
export function noteEnded({ callId, by }: EndedCall, context: HookContext): void {
  const { session } = context.eventContext;
  if (callId === undefined) return;
  if (by === 'other')
    abandonSteps(hookStoreOptions(context), (step) => step.session === session && step.callId === callId);
  else cancelStep(hookStoreOptions(context), { session, callId });
}
