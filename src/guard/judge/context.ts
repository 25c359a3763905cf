// What every door needs before it can judge: the policy in force, and the facts.

import { dirname } from 'node:path';
import { RUNNING_BUNDLES } from '../../base/bundles.js';
import type { Facts } from '../../core/model/facts.js';
import type { Policy } from '../../core/model/policy.js';
import { diskFiles } from '../../state/facts/files.js';
import { type FactsOptions, machineFacts } from '../../state/facts/index.js';
import { type LoadedPolicy, type PolicyRequest, resolvePolicy } from '../../state/policy/resolve.js';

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
