// Before a tool call: judge it, save what it would destroy, and turn the verdict into something the agent can act on.

import { randomUUID } from 'node:crypto';
import { messageOf } from '../../base/errors.js';
import type { Call } from '../../core/model/call.js';
import type { Decision, Finding } from '../../core/model/decision.js';
import type { EffectSummary, Outcome } from '../../core/model/event.js';
import { withFindings } from '../../core/rules/raise.js';
import { privilegeEscalation } from '../../core/rules/safety/machine.js';
import { outsideProject } from '../../core/rules/safety/outside-project.js';
import { redact } from '../../core/secrets/redact.js';
import { requestApproval, useApproval } from '../../state/approvals/index.js';
import { cancelStep } from '../../state/checkpoints/index.js';
import { describeCall } from '../../state/log/write/describe.js';
import type { BeforeCall, Reply } from '../agents/events.js';
import { judge } from '../judge/index.js';
import { type CallDetails, Protection } from '../judge/protection.js';
import { noteWaiting, standInId, storeOptionsOf } from './checkpoints.js';
import type { Handled, HookContext } from './context.js';
import { PROBE_SESSION } from './request.js';
import { approvalHint, awaitingApproval, lines, question, refusal } from './wording.js';

interface Ruling {
  readonly outcome: Outcome;
  readonly reply?: Reply;
  readonly approvalId?: string;
}

const CONSENT: Partial<Record<Outcome, CallDetails['consent']>> = { prompted: 'asking', approved: 'given' };

export function onCall(event: BeforeCall, context: HookContext): Handled {
  const { call, callId } = event;
  const { session, agent } = context.eventContext;
  if (event.restated && wasLetThrough(callId, context)) return { entries: [] };
  // Both rulings below must find the same approval, though the first one spends it.
  const spender = context.requestId ?? randomUUID();
  let decision = judgeForAgent(call, context);
  const mayRun = (decision.verdict !== 'deny' || context.policy.mode === 'observe') && session !== PROBE_SESSION;
  const protection = mayRun ? new Protection(call, decision, context) : undefined;
  const foreseen = protection?.foreseen() ?? [];
  decision = withoutSecrets(withFindings(decision, foreseen), context);
  let ruling = ruleOn(event, decision, spender, context);

  // Nothing is saved, and so nothing makes way, for a call that will not run.
  const key = { session, callId: callId ?? standInId(call) };
  const details = { ...key, agent, consent: CONSENT[ruling.outcome], secrets: context.secrets };
  const saved = ruling.outcome === 'refused' ? undefined : protection?.begin(storeOptionsOf(context), details);
  if (saved && saved.findings.length > 0 && foreseen.length === 0) {
    decision = withoutSecrets(withFindings(decision, saved.findings), context);
    ruling = ruleOn(event, decision, spender, context);
    if (ruling.outcome === 'refused') cancelStep(storeOptionsOf(context), key);
    if (ruling.outcome === 'prompted') noteWaiting(call.tool, context);
  }

  const { outcome, reply, approvalId } = ruling;
  const entry = { ...describeCall(call, decision), callId, outcome, approvalId };
  if (outcome === 'refused' || !saved) return { reply, entries: [entry] };
  const { notice, undoId, uncovered } = saved;
  const stop = reply?.stop && { ...reply.stop, reason: lines(reply.stop.reason, notice) ?? '' };
  return { reply: stop ? { stop } : { toUser: notice, toAgent: notice }, entries: [{ ...entry, undoId, uncovered }] };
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

/** Evidence quotes a value apart from the name that showed it to be a secret. */
function withoutSecrets(decision: Decision, { secrets }: HookContext): Decision {
  const findings = decision.findings.map((found) => ({
    ...found,
    evidence: redact(found.evidence, undefined, secrets),
  }));
  return { ...decision, findings };
}

function ruleOn(
  { call, asking }: BeforeCall,
  { verdict, findings }: Decision,
  spender: string,
  context: HookContext,
): Ruling {
  const { policy, stateDir } = context;
  if (verdict === 'pass') return { outcome: 'passed' };
  if (policy.mode === 'observe') {
    const isProbe = context.eventContext.session === PROBE_SESSION;
    return { outcome: 'observed', reply: isProbe ? { toUser: 'Curfew is observing.' } : undefined };
  }
  if (verdict === 'deny') return { outcome: 'refused', reply: { stop: { verdict, reason: refusal(findings) } } };

  const approvalId = useApproval(stateDir, call, findings, spender);
  if (approvalId) return { outcome: 'approved', approvalId };
  if (asking === 'prompted' || (asking === 'skipped' && policy.unattended === 'prompt'))
    return { outcome: 'prompted', reply: { stop: { verdict, reason: question(findings) } } };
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
