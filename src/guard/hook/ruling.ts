// From a verdict to what becomes of the call: the user may have allowed it already, be asked now, or be asked later.

import { attempt, messageOf } from '../../base/errors.js';
import type { Decision, Finding } from '../../core/model/decision.js';
import type { Outcome } from '../../core/model/event.js';
import { isHarmlessToRepeat, stakesOf } from '../../core/rules/approval-scope.js';
import { mayApprove } from '../../core/rules/grants.js';
import { objections } from '../../core/rules/objections.js';
import { isDetour } from '../../core/rules/safety/secrets.js';
import {
  noteQuestion,
  requestApproval,
  type StoppedCall,
  unsettled,
  useApproval,
} from '../../state/approvals/index.js';
import type { BeforeCall, Reply } from '../agents/events.js';
import { programBehind } from './caller.js';
import type { HookContext } from './context.js';
import { notifyDesktop } from './desktop.js';
import { maskedFiles } from './masked-files.js';
import { PROBE_SESSION } from './request.js';
import { awaitingApproval, maskedInstead, question, refusal, stopNotice } from './wording.js';

/** Beyond this many objections, an approval is for the exact call. */
const MAX_TOLD_APART = 50;

interface Ruling {
  readonly outcome: Outcome;
  readonly reply?: Reply;
  readonly approvalId?: string;
  /** The agent was given the files that it asked to see, with their secrets masked. */
  readonly masked?: boolean;
}

interface HookRun {
  readonly id: string;
  /** The process that ran the hook. */
  readonly caller?: number;
}

export function ruleOn(event: BeforeCall, decision: Decision, hookRun: HookRun, context: HookContext): Ruling {
  const { policy, stateDir, history } = context;
  const isProbe = context.eventContext.session === PROBE_SESSION;
  if (decision.verdict === 'pass') return { outcome: 'passed' };
  if (policy.mode === 'observe')
    return { outcome: 'observed', reply: isProbe ? { toUser: 'Curfew is observing.' } : undefined };
  if (isProbe || !decision.findings.every(mayApprove)) return refused(decision.findings, stopNotice(decision.findings));

  const all = stoppedCall(event, decision, hookRun, context);
  const hasRun = (callId: string): boolean => history.lastWordOn(callId)?.kind === 'result';
  // Approvals that cannot be read allow nothing, and the hold below says what is wrong.
  const { open, settledBy } = attempt(() => unsettled(stateDir, all, hasRun)) ?? { open: all.objections };
  const stopped = { ...all, objections: open };
  const approvalId = open.length === 0 ? settledBy : attempt(() => useApproval(stateDir, stopped, hookRun.id));
  if (approvalId) return { outcome: 'approved', approvalId };

  const stillOpen = new Set(open.map(({ finding }) => finding));
  const findings = decision.findings.filter((finding) => finding.verdict === 'pass' || stillOpen.has(finding));
  const files = maskedFiles(findings, event.call.cwd, context.facts);
  if (files) return showMasked(files, stopped, context);
  const canPrompt = event.asking === 'prompted' || (event.asking === 'skipped' && policy.unattended === 'prompt');
  if (!canPrompt || findings.some(({ verdict }) => verdict === 'deny')) return hold(stopped, findings, context);
  const request = attempt(() => noteQuestion(stateDir, stopped, event.callId));
  const stop = { verdict: 'ask', reason: question(findings, request) } as const;
  return { outcome: 'prompted', approvalId: request?.id, reply: { stop } };
}

function stoppedCall(
  { call }: BeforeCall,
  { findings, effects }: Decision,
  { caller }: HookRun,
  context: HookContext,
): StoppedCall {
  const { facts, policy, adapter, env, eventContext, secrets } = context;
  const weighing = { call, effects, facts, policy };
  const stops = objections(findings);
  const weighed = (finding: Finding): Finding =>
    stops.length > MAX_TOLD_APART ? { ...finding, effect: undefined } : finding;
  return {
    call,
    secrets,
    asker: { ...eventContext, pid: adapter.enclosing?.(env).pid, caller: programBehind(caller) },
    objections: stops.map((finding) => ({
      finding,
      stakes: stakesOf(weighed(finding), weighing),
      harmlessToRepeat: isHarmlessToRepeat(weighed(finding), weighing),
    })),
  };
}

const refused = (findings: readonly Finding[], toUser: string): Ruling => ({
  outcome: 'refused',
  reply: { stop: { verdict: 'deny', reason: refusal(findings) }, toUser },
});

/** Nobody is interrupted: the agent has what it needs, and the user can still allow the rest. */
function showMasked(files: string, stopped: StoppedCall, { stateDir }: HookContext): Ruling {
  const request = attempt(() => requestApproval(stateDir, stopped, { masked: true }))?.request;
  const stop = { verdict: 'deny', reason: maskedInstead(files, request) } as const;
  return { outcome: 'refused', approvalId: request?.id, masked: true, reply: { stop } };
}

function hold(stopped: StoppedCall, findings: readonly Finding[], context: HookContext): Ruling {
  try {
    const { request, isNew } = requestApproval(context.stateDir, stopped);
    const isHeld = request.verdict === 'ask';
    if (isHeld && isNew) notifyDesktop(request, context);
    // The agent is not invited to plead against a denial.
    const reason = isHeld ? awaitingApproval(findings, request) : refusal(findings);
    // The agent is told another way to the same end, so there is nothing for the user to decide.
    const toUser = objections(findings).every(isDetour) ? undefined : stopNotice(findings, request);
    const reply = { stop: { verdict: 'deny', reason }, toUser } as const;
    return { outcome: 'refused', approvalId: request.id, reply };
  } catch (error) {
    const cause = messageOf(error);
    return refused(
      findings,
      `Curfew could not keep a refused call for \`curfew approve\`: ${cause}. Run \`curfew doctor\`.`,
    );
  }
}
