// Runs a call between two checkpoints, as the hooks do around an agent's.

import { randomUUID } from 'node:crypto';
import type { Call } from '../../core/model/call.js';
import type { Decision } from '../../core/model/decision.js';
import type { EventDraft, Outcome } from '../../core/model/event.js';
import { secretsNear } from '../../core/secrets/around.js';
import { secretsIn } from '../../core/secrets/redact.js';
import { cancelStep, endStep } from '../../state/checkpoints/index.js';
import { type StoreOptions, storeOptionsOf } from '../../state/checkpoints/store.js';
import { describeCall } from '../../state/log/write/describe.js';
import { secretsHandedOver } from '../hook/secrets.js';
import { aftermathOf } from '../judge/aftermath.js';
import type { JudgeContext } from '../judge/context.js';
import { judge } from '../judge/index.js';
import { LOOKING_MS, Protection } from '../judge/protection.js';
import { watcherFor } from './shared.js';
import type { Judgement, Protected, ProtectOptions } from './types.js';

/** The guard's side of things. */
interface Host extends Pick<ProtectOptions, 'onAsk'> {
  readonly session: string;
  context(): JudgeContext;
  record(events: readonly EventDraft[], secrets: readonly string[]): void;
  warn(message: string): void;
}

export function judgementOf(decision: Decision, { policy }: JudgeContext): Judgement {
  const reasons = decision.findings
    .filter(({ verdict }) => verdict !== 'pass')
    .map(({ evidence, instead }) => `This call ${evidence}. ${instead}`);
  return { ...decision, safe: decision.verdict === 'pass', reason: reasons.join('\n'), mode: policy.mode };
}

/** Values to redact wherever they stand, also with no name beside them. */
export const secretsOf = ({ cwd, input }: Call, { effects }: Decision, { facts }: JudgeContext): string[] => [
  ...secretsIn(input),
  ...secretsNear(cwd, facts).map(({ value }) => value),
  ...secretsHandedOver(effects),
];

async function caughtUp(context: JudgeContext): Promise<StoreOptions> {
  const watcher = watcherFor(context.facts.stateDir);
  await watcher.catchUp();
  return storeOptionsOf(context, { watcher, deadline: performance.now() + LOOKING_MS });
}

async function outcomeOf(judgement: Judgement, { onAsk }: Host): Promise<Outcome> {
  if (judgement.safe) return 'passed';
  if (judgement.mode === 'observe') return 'observed';
  return judgement.verdict === 'ask' && (await onAsk?.(judgement)) === true ? 'approved' : 'refused';
}

export async function protect<Result>(call: Call, run: () => Result, host: Host): Promise<Protected<Awaited<Result>>> {
  const key = { session: host.session, callId: randomUUID() };
  const { callId } = key;
  const context = host.context();
  const protection = new Protection(call, judge(call, context), context);
  let { decision } = protection;
  const secrets = secretsOf(call, decision, context);
  let outcome = await outcomeOf(judgementOf(decision, context), host);
  // The checkpoint comes after the answer, so that it holds what the user wrote meanwhile.
  const begin = async () =>
    protection.begin(await caughtUp(context), {
      ...key,
      secrets,
      consent: outcome === 'approved' ? 'given' : undefined,
    });

  let saved = outcome === 'refused' ? undefined : await begin();
  if (saved?.revised) {
    cancelStep(await caughtUp(context), key);
    decision = saved.revised;
    outcome = await outcomeOf(judgementOf(decision, context), host);
    saved = outcome === 'refused' ? undefined : await begin();
  }
  const judgement = judgementOf(decision, context);
  host.record(
    [{ ...describeCall(call, decision), callId, outcome, undoId: saved?.undoId, uncovered: saved?.uncovered }],
    secrets,
  );
  if (!saved) return { ...judgement, ran: false };

  const [ending] = await Promise.allSettled([(async () => run())()]);
  const { event, warning } = aftermathOf(endStep(await caughtUp(context), key), context);
  const result = { kind: 'result', callId, tool: call.tool, ok: ending.status === 'fulfilled' } as const;
  host.record(event ? [result, { ...event, callId, tool: call.tool }] : [result], secrets);
  if (ending.status === 'fulfilled')
    return { ...judgement, ran: true, result: ending.value as Awaited<Result>, undoId: event?.undoId, warning };
  // There is no result to carry it.
  if (warning) host.warn(warning);
  throw ending.reason;
}
