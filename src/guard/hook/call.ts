// Before a tool call: judge it, save what it would destroy, and turn the verdict into something the agent can act on.

import { randomUUID } from 'node:crypto';
import type { Call } from '../../core/model/call.js';
import type { Decision, Finding } from '../../core/model/decision.js';
import type { EffectSummary, Outcome } from '../../core/model/event.js';
import { holdsSecret } from '../../core/rules/remedy.js';
import { privilegeEscalation } from '../../core/rules/safety/machine.js';
import { outsideProject } from '../../core/rules/safety/outside-project.js';
import { retryAfterRefusal } from '../../core/rules/session.js';
import { redact } from '../../core/secrets/redact.js';
import { cancelStep } from '../../state/checkpoints/index.js';
import { describeCall } from '../../state/log/write/describe.js';
import type { BeforeCall } from '../agents/events.js';
import { judge } from '../judge/index.js';
import { type CallDetails, Protection } from '../judge/protection.js';
import { hookStoreOptions, noteWaiting, standInId } from './checkpoints.js';
import type { Handled, HookContext } from './context.js';
import { withMasking } from './masking.js';
import { PROBE_SESSION } from './request.js';
import { ruleOn } from './ruling.js';
import { rememberSecretFiles } from './secret-memory.js';
import { secretsHandedOver } from './secrets.js';
import { unwatchedInput } from './watching.js';
import { lines, withoutRepeats } from './wording.js';

const CONSENT: Partial<Record<Outcome, CallDetails['consent']>> = { prompted: 'asking', approved: 'given' };

export function onCall(event: BeforeCall, context: HookContext, caller?: number): Handled {
  if (event.restated && wasLetThrough(event.callId, context)) return { entries: [] };
  const decision = judgeForAgent(withMasking(event.call, context.adapter.profile), context);
  if (context.eventContext.session !== PROBE_SESSION) rememberSecretFiles(event.call, decision.effects, context);
  const secrets = secretsHandedOver(decision.effects);
  const knowing = secrets.length > 0 ? { ...context, secrets: [...context.secrets, ...secrets] } : context;
  const { reply, entries } = settle(event, decision, knowing, caller);
  const input = reply?.stop ? undefined : unwatchedInput(event.call, decision, context);
  return { reply: input ? { ...reply, input } : reply, entries, secrets };
}

function settle(event: BeforeCall, judged: Decision, context: HookContext, caller?: number): Handled {
  const { call, callId } = event;
  const { session, agent } = context.eventContext;
  // Both rulings below must find the same approval, though the first one spends it.
  const hookRun = { id: context.requestId ?? randomUUID(), caller };
  const mayRun = (judged.verdict !== 'deny' || context.policy.mode === 'observe') && session !== PROBE_SESSION;
  const protection = mayRun ? new Protection(call, judged, context) : undefined;
  let decision = withoutSecrets(protection?.decision ?? judged, context);
  let ruling = ruleOn(event, decision, hookRun, context);

  // Nothing is saved, and so nothing makes way, for a call that will not run.
  const key = { session, callId: callId ?? standInId(call) };
  const consent =
    CONSENT[ruling.outcome] ?? (decision.findings.some(({ grantedBy }) => grantedBy) ? 'given' : undefined);
  const details = { ...key, agent, consent, secrets: context.secrets };
  const saved = ruling.outcome === 'refused' ? undefined : protection?.begin(hookStoreOptions(context), details);
  if (saved?.revised) {
    decision = withoutSecrets(saved.revised, context);
    ruling = ruleOn(event, decision, hookRun, context);
    if (ruling.outcome === 'refused') cancelStep(hookStoreOptions(context), key);
    if (ruling.outcome === 'prompted') noteWaiting(call.tool, context);
  }

  const { outcome, reply, approvalId } = ruling;
  // What the user has allowed is no way round them, and neither is another look at a masked file.
  const findings = decision.findings
    .filter(({ rule }) => !(outcome === 'approved' || ruling.masked) || rule !== retryAfterRefusal.id)
    .map((found): Finding => (ruling.masked && found.verdict !== 'pass' ? { ...found, severity: 'low' } : found));
  const entry = { ...describeCall(call, { ...decision, findings }), callId, outcome, approvalId };
  if (outcome === 'refused' || !saved) return { reply, entries: [entry] };
  const { notice, undoId, uncovered } = saved;
  const stop = reply?.stop && {
    ...reply.stop,
    reason: lines(reply.stop.reason, withoutRepeats(notice, findings)) ?? '',
  };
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
    grants: found.grants?.some((grant) => holdsSecret(grant, secrets)) ? undefined : found.grants,
  }));
  return { ...decision, findings };
}
