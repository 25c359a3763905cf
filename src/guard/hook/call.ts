// Before a tool call: judge it, save what it would destroy, and turn the verdict into something the agent can act on.

import { messageOf } from '../../base/errors.js';
import type { Call } from '../../core/model/call.js';
import type { Decision, Finding } from '../../core/model/decision.js';
import type { EffectSummary, Outcome } from '../../core/model/event.js';
import { privilegeEscalation } from '../../core/rules/safety/machine.js';
import { outsideProject } from '../../core/rules/safety/outside-project.js';
import { redact } from '../../core/secrets/redact.js';
import { requestApproval, useApproval } from '../../state/approvals/index.js';
import { beforeCall, callRefused, type Precautions } from '../../state/checkpoints/index.js';
import { describeCall } from '../../state/log/write/describe.js';
import type { BeforeCall, Reply } from '../agents/events.js';
import { judge } from '../judge/index.js';
import { standInId } from './call-id.js';
import type { Handled, HookContext } from './context.js';
import { PROBE_SESSION } from './request.js';
import { approvalHint, awaitingApproval, lines, question, refusal } from './wording.js';

interface Ruling {
  readonly outcome: Outcome;
  readonly reply?: Reply;
  readonly approvalId?: string;
}

export function onCall(event: BeforeCall, context: HookContext): Handled {
  const { call, callId } = event;
  if (event.restated && wasLetThrough(callId, context)) return { entries: [] };
  const precautions = withoutSecrets(takePrecautions(event, judgeForAgent(call, context), context), context);
  const { outcome, reply, approvalId } = ruleOn(event, precautions, context);
  const { decision, undoId, notice } = precautions;
  const entry = { ...describeCall(call, decision), callId, outcome, approvalId };
  if (outcome !== 'refused')
    return { reply: reply ?? { toUser: notice, toAgent: notice }, entries: [{ ...entry, undoId }] };
  callRefused({ stateDir: context.stateDir, undoId });
  return { reply, entries: [entry] };
}

/** The shell call was judged for the same patch, and may have spent an approval on it. */
function wasLetThrough(callId: string | undefined, { history }: HookContext): boolean {
  const earlier = history.lastWordOn(callId);
  const isPatch = ({ kind, target }: EffectSummary): boolean => kind === 'run' && /^apply_?patch$/.test(target);
  return earlier?.kind === 'call' && earlier.outcome !== 'refused' && earlier.effects.some(isPatch);
}

function judgeForAgent(call: Call, context: HookContext): Decision {
  const decision = judge(call, context);
  const weighed = (finding: Finding): Finding =>
    isWaivable(finding) && finding.effect && context.adapter.allows?.(finding.effect, call, context)
      ? { ...finding, severity: 'info' }
      : finding;
  return { ...decision, findings: decision.findings.map(weighed) };
}

/** The agent's own allow rules can say that leaving the project or escalating is expected, and nothing more. */
const isWaivable = ({ rule }: Finding): boolean => rule === outsideProject.id || rule === privilegeEscalation.id;

function takePrecautions(
  { call, callId = standInId(call) }: BeforeCall,
  decision: Decision,
  context: HookContext,
): Precautions {
  const { stateDir, facts, policy, eventContext, secrets } = context;
  const mayRun = decision.verdict !== 'deny' || policy.mode === 'observe';
  if (!mayRun || eventContext.session === PROBE_SESSION) return { decision };
  return beforeCall({ stateDir, session: eventContext.session, callId, call, decision, facts, policy, secrets });
}

/** Evidence quotes a value apart from the name that showed it to be a secret. */
function withoutSecrets({ decision, notice, undoId }: Precautions, { secrets }: HookContext): Precautions {
  const findings = decision.findings.map((found) => ({
    ...found,
    evidence: redact(found.evidence, undefined, secrets),
  }));
  return { decision: { ...decision, findings }, notice: notice && redact(notice, undefined, secrets), undoId };
}

function ruleOn({ call, asking }: BeforeCall, { decision, notice }: Precautions, context: HookContext): Ruling {
  const { verdict, findings } = decision;
  const { policy, stateDir } = context;
  if (verdict === 'pass') return { outcome: 'passed' };
  if (policy.mode === 'observe') {
    const isProbe = context.eventContext.session === PROBE_SESSION;
    return { outcome: 'observed', reply: isProbe ? { toUser: 'Curfew is observing.' } : undefined };
  }
  if (verdict === 'deny') return { outcome: 'refused', reply: { stop: { verdict, reason: refusal(findings) } } };

  const approvalId = useApproval(stateDir, call, findings, context.requestId);
  if (approvalId) return { outcome: 'approved', approvalId };
  if (asking === 'prompted' || (asking === 'skipped' && policy.unattended === 'prompt'))
    return { outcome: 'prompted', reply: { stop: { verdict, reason: lines(question(findings), notice) ?? '' } } };
  return holdForApproval(call, findings, context);
}

function holdForApproval(
  call: Call,
  findings: readonly Finding[],
  { stateDir, adapter, env, eventContext, secrets }: HookContext,
): Ruling {
  try {
    const asker = { ...eventContext, pid: adapter.enclosing?.(env).pid };
    const id = requestApproval(stateDir, call, findings, asker, secrets);
    const stop = { verdict: 'deny', reason: awaitingApproval(findings, id) } as const;
    return { outcome: 'refused', approvalId: id, reply: { stop, toUser: approvalHint(findings, id) } };
  } catch (error) {
    const toUser = `Curfew could not keep a refused call for \`curfew approve\`: ${messageOf(error)}. Run \`curfew doctor\`.`;
    return { outcome: 'refused', reply: { stop: { verdict: 'deny', reason: refusal(findings) }, toUser } };
  }
}
