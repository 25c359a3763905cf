// The policy as a command that the user typed sees it.
import { join, resolve } from 'node:path';
import { UserError } from '../../base/errors.js';
import type { Environment } from '../../base/state.js';
import { homeOf, stateDirOf } from '../../base/state.js';
import { printable } from '../../base/text.js';
import type { Policy } from '../../core/model/policy.js';
import { diskFiles } from '../facts/files.js';
import { projectRootsOf } from '../facts/project.js';
import { PROJECT_POLICY } from './layer.js';
import { type LoadedPolicy, loadPolicy } from './load.js';

export interface Where {
  readonly cwd?: string;
  /** The value of `--config`. */
  readonly config?: string;
  readonly env?: Environment;
  readonly refresh?: boolean;
}

function rootsAt(cwd: string, env: Environment): string[] {
  const files = diskFiles();
  return projectRootsOf(cwd, files.realPath(homeOf(env)), files);
}

export function projectPolicyFile(): string {
  const [root] = rootsAt(process.cwd(), process.env);
  if (!root) throw new UserError('This folder is not a project. Change to one, then try again.');
  return join(root, PROJECT_POLICY);
}

export const loadPolicyAt = ({ cwd = '.', config, env = process.env, refresh }: Where = {}): LoadedPolicy =>
  loadPolicy({ stateDir: stateDirOf(env), policyFile: config, projectRoots: rootsAt(resolve(cwd), env), env, refresh });

/** What the hooks would use. Problems go to standard error. */
export function policyInForce(where?: Where): Policy {
  const { policy, problems } = loadPolicyAt(where);
  for (const line of problems.flatMap((problem) => problem.split('\n'))) console.error(printable(line));
  return policy;
}

/** The policy exactly as the files now say it: a broken file is an error, and no earlier version stands in. */
export function requirePolicy(where?: Where): LoadedPolicy {
  const loaded = loadPolicyAt(where);
  if (loaded.faults.length > 0) throw new UserError(loaded.faults.join('\n'));
  return loaded;
}
