// What every door does with a call: find the policy, build the facts, decide, and ask the plugins.

import { dirname } from 'node:path';
import { RUNNING_BUNDLES } from '../../base/bundles.js';
import type { Call } from '../../core/model/call.js';
import type { Decision } from '../../core/model/decision.js';
import type { Facts } from '../../core/model/facts.js';
import type { Policy } from '../../core/model/policy.js';
import { type DecideOptions, decide } from '../../core/rules/decide.js';
import { withFindings } from '../../core/rules/raise.js';
import { diskFiles } from '../../state/facts/files.js';
import { type FactsOptions, machineFacts } from '../../state/facts/index.js';
import { type LoadedPolicy, type PolicyRequest, resolvePolicy } from '../../state/policy/resolve.js';
import { askPlugins } from './plugins.js';

export interface JudgeContext {
  readonly policy: Policy;
  readonly facts: Facts;
}

/** The installed package; of a checkout only what runs, so that an agent can still work on the source. */
const OWN_CODE = RUNNING_BUNDLES?.includes('/node_modules/') ? dirname(RUNNING_BUNDLES) : RUNNING_BUNDLES;

/** The policy and the facts of this moment. Facts remember what they have seen, so make a context for each call. */
export function judgeContext(
  request: PolicyRequest & FactsOptions,
  findPolicy: (request: PolicyRequest) => LoadedPolicy = resolvePolicy,
): JudgeContext & LoadedPolicy {
  const { files = diskFiles() } = request;
  const loaded = findPolicy({ ...request, files });
  const ownPaths = [loaded.files, OWN_CODE ?? [], request.ownPaths ?? []].flat();
  return { ...loaded, facts: machineFacts({ ...request, files, ownPaths, projectRoots: loaded.projectRoots }) };
}

export function judge(call: Call, { policy, facts }: JudgeContext, options?: DecideOptions): Decision {
  const decision = decide(call, facts, policy, options);
  if (policy.plugins.length === 0) return decision;
  const event = { ...call, effects: decision.effects, verdict: decision.verdict };
  return withFindings(decision, askPlugins(event, policy, facts.env));
}
