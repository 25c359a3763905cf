// After a tool call: note what the agent made, and look at what it is about to read.

import type { EventDraft } from '../../core/model/event.js';
import { afterCall } from '../../state/checkpoints/index.js';
import { digestOf } from '../../state/log/digest.js';
import type { AfterCall } from '../agents/events.js';
import { standInId } from './call-id.js';
import type { Handled, HookContext } from './context.js';
import { injectionWarning } from './injection.js';
import { MASK, maskSecrets } from './masking.js';
import { lines } from './wording.js';

const MASKED = `Curfew replaced secrets in this output with ${MASK}. The originals are unchanged; never write that text to a file.`;

/** That the call ran, which the log must say even if looking at its result fails. */
export const bareResult = ({ call, callId, ok }: AfterCall) =>
  ({ kind: 'result', callId, tool: call.tool, ok }) as const;

export function onResult(event: AfterCall, { stateDir, eventContext, policy, facts }: HookContext): Handled {
  const { call, callId, output, durationMs, started } = event;
  const enforcing = policy.mode === 'enforce';
  afterCall({ stateDir, session: eventContext.session, callId: callId ?? standInId(call), durationMs });
  const warning = injectionWarning(event.shown, `the result of ${call.tool}`, policy);
  const masking = enforcing && event.replaceable ? maskSecrets(output, call, facts) : undefined;

  const findings = warning && [warning.finding];
  const entries: EventDraft[] = [{ ...bareResult(event), output: digestOf(output), findings, masked: masking?.count }];
  if (started) {
    const { id, ...link } = started;
    entries.push({ kind: 'subagent', phase: 'link', ...link, agent: id, parent: eventContext.agent });
  }
  const reply = {
    output: masking?.output,
    toAgent: lines(warning?.toAgent, masking && MASKED),
    toUser: warning?.toUser,
  };
  return enforcing ? { entries, reply } : { entries };
}

/** A background task's output reaches the agent with no tool call around it. */
export function onBackgroundOutput(text: string, { policy }: HookContext): Handled {
  const subject = "a background task's output";
  const warning = injectionWarning(text, subject, policy);
  if (!warning) return { entries: [] };
  const { finding, ...reply } = warning;
  const entries = [{ kind: 'notice', subject, findings: [finding], observed: true }] as const;
  return policy.mode === 'enforce' ? { entries, reply } : { entries };
}
