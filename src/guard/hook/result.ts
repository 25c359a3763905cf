// After a tool call: see what it changed, and look at what it is about to read.

import type { EventDraft } from '../../core/model/event.js';
import { MASK } from '../../core/secrets/mask.js';
import { digestOf } from '../../state/log/digest.js';
import type { AfterCall } from '../agents/events.js';
import { lookAfterCall } from './checkpoints.js';
import type { Handled, HookContext } from './context.js';
import { injectionWarning } from './injection.js';
import { maskedOutput } from './masking.js';
import { unjudgedCall } from './unjudged.js';
import { adviceAfterEdit } from './watching.js';
import { lines } from './wording.js';

const MASKED = `Curfew replaced secrets in this output with ${MASK}. The originals are unchanged; never write that text to a file. To use such a value, pass it on through a shell variable or a pipe.`;

/** The warning itself names no owner, since the user reads it too. */
const WHOSE_LOSS = "That was the user's work.";

/** That the call ran, which the log must say even if looking at its result fails. */
export const bareResult = ({ call, callId, ok }: AfterCall) =>
  ({ kind: 'result', callId, tool: call.tool, ok }) as const;

export function onResult(event: AfterCall, context: HookContext): Handled {
  const { eventContext, policy } = context;
  const { call, output, started } = event;
  const enforcing = policy.mode === 'enforce';
  const unjudged = unjudgedCall(event, context);
  const changes = lookAfterCall(event, context);
  const warning = injectionWarning(event.shown, `the result of ${call.tool}`, policy);
  const masking = enforcing && event.replaceable ? maskedOutput(event, context) : undefined;
  const advice = enforcing && event.ok ? adviceAfterEdit(call, context) : undefined;

  const findings = warning && [warning.finding];
  const entries: EventDraft[] = [
    { ...bareResult(event), output: digestOf(output), findings, masked: masking?.count },
    ...changes.entries,
    ...unjudged.entries,
  ];
  if (started) {
    const { id, ...link } = started;
    entries.push({ kind: 'subagent', phase: 'link', ...link, agent: id, parent: eventContext.agent });
  }
  const reply = {
    output: masking?.output,
    toAgent: lines(
      unjudged.reply?.toAgent,
      changes.warning,
      changes.warning && WHOSE_LOSS,
      warning?.toAgent,
      masking && MASKED,
      advice,
    ),
    toUser: lines(unjudged.reply?.toUser, changes.warning, warning?.toUser),
  };
  return enforcing
    ? { entries, reply }
    : { entries, reply: { toUser: lines(unjudged.reply?.toUser, changes.warning) } };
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
